import { expect } from 'chai';
import { joinDistinct, labelOf, placeOf } from './pane-words.ts';
import { aPane } from './test-support.ts';

describe('the names of a pane', () => {
  it('prefer the agent to its runtime, and the folder to a number', () => {
    const pane = aPane({ session: '1', window: 'node', command: 'node', agent: 'codex', branch: null });
    expect([labelOf(pane), placeOf(pane)]).to.deep.equal(['web-app · codex', 'tmux 1:0']);
    expect(labelOf({ ...pane, cwd: '/src/codex' })).to.equal('codex');
  });

  it('do not take a repository that is named by a number for a tmux session', () => {
    const pane = aPane({
      source: 'terminal',
      session: '2048',
      cwd: '/src/2048/app',
      window: 'claude',
      agent: 'claude',
      branch: null,
    });
    expect([labelOf(pane), placeOf(pane)]).to.deep.equal(['2048 · claude', 'terminal · app']);
  });

  it('say no word twice', () => {
    expect(joinDistinct(['claude', 'Claude', null, 'Working…', 'main'], ['Working'])).to.equal(
      'claude · main',
    );
  });
});
