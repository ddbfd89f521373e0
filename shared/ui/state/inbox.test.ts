import { expect } from 'chai';
import { beaconOf } from '../beacon.ts';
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

  it('tells a detached session from a tmux server that is out of reach', () => {
    const [suspended, lost] = ['terminal', 'local'].map((source) =>
      aPane({ uid: source, source, status: 'detached' }),
    );
    const { detached, errors } = inboxOf([suspended, lost], noneWaved);
    expect([uids(detached), uids(errors)]).to.deep.equal([['terminal'], ['local']]);
    expect([beaconOf([suspended], true).tone, beaconOf([lost], true).tone]).to.deep.equal(['well', 'error']);
  });

  it('has a session that finished under "Your turn" until that is seen', () => {
    const ended = aPane({ source: 'terminal', status: 'exited', exit_code: 0 });
    expect(inboxOf([{ ...ended, detail: 'complete' }], noneWaved).yourTurn).to.have.length(1);
    expect(Object.values(inboxOf([ended], noneWaved)).flat()).to.have.length(0);
  });

  it('hides what is not a question only until its screen changes', () => {
    const pane = aPane({ status: 'running', detail: 'possibly_waiting' });
    expect(inboxOf([pane], () => pane.screen_id).possibly).to.have.length(0);
    expect(inboxOf([pane], () => 'an earlier screen').possibly).to.have.length(1);
  });
});
