import { expect } from 'chai';
import { aPane, aQuestion } from '../test-support.ts';
import { inboxOf } from './inbox.ts';

const uids = (panes) => panes.map(({ uid }) => uid);
const noneWaved = () => undefined;

describe('the inbox', () => {
  it('has the oldest question first', () => {
    const panes = [aQuestion({ uid: 'new', since: '2026-01-01T11:00:00.000Z' }), aQuestion({ uid: 'old' })];
    expect(uids(inboxOf(panes, noneWaved).questions)).to.deep.equal(['old', 'new']);
  });

  it("hides a muted pane's turn and work, and never its question or error", () => {
    const panes = [
      aQuestion({ uid: 'asks' }),
      aPane({ uid: 'failed', status: 'error' }),
      aPane({ uid: 'done', detail: 'complete' }),
      aPane({ uid: 'busy', status: 'running' }),
    ].map((pane) => ({ ...pane, muted: true }));
    expect(uids(Object.values(inboxOf(panes, noneWaved)).flat())).to.deep.equal(['asks', 'failed']);
  });

  it('hides what is not a question only until its screen changes', () => {
    const pane = aPane({ status: 'running', detail: 'possibly_waiting' });
    expect(inboxOf([pane], () => pane.screen_id).possibly).to.have.length(0);
    expect(inboxOf([pane], () => 'an earlier screen').possibly).to.have.length(1);
  });
});
