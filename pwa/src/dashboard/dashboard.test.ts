import { aPane, aQuestion, findAll, mount, nextFrame, textOf, until } from '@beckon/shared/ui/test-support';
import { expect } from 'chai';
import { NO_FILTERS } from '../data/dashboard-choices.ts';
import { live } from '../data/index.ts';
import { arrange } from './arrange.ts';
import './bk-dashboard.ts';
import type { Dashboard } from './bk-dashboard.ts';
import { ScreenFeed } from './screen-feed.ts';

const named = (make, uid, fields = {}) => make({ uid, session: uid, ...fields });
const confirm = (uid, fields = {}) =>
  named(aQuestion, uid, { input_type: 'confirm', prompt_id: `${uid}-1`, ...fields });

describe("the dashboard's order", () => {
  const panes = [
    named(aPane, 'shell', { agent: null, source: 'box' }),
    named(aPane, 'muted', { muted: true }),
    named(aPane, 'web-10', { status: 'running' }),
    named(aPane, 'web-9', { detail: 'complete' }),
    named(aPane, 'closed', { status: 'exited' }),
    named(aPane, 'maybe', { detail: 'possibly_waiting' }),
    confirm('newer', { since: '2026-01-01T11:00:00.000Z' }),
    confirm('older', { muted: true }),
  ];
  const arranged = (wishes) => {
    const plain = {
      filters: NO_FILTERS,
      search: '',
      groupBy: '',
      isPinned: () => false,
      wavedScreenOf: () => undefined,
    };
    const { groups, hidden, spared } = arrange(panes, { ...plain, ...wishes });
    return [...groups.map(({ title, panes }) => `${title}: ${panes.map(({ uid }) => uid)}`), hidden, spared];
  };
  const asking = ['Questions: older,newer', 'Possibly waiting: maybe'];

  it('has questions first, then pins, agents, other programs and muted panes', () => {
    const isPinned = (uid) => uid === 'closed';
    expect(arranged({ isPinned })).to.deep.equal([
      ...asking,
      'Pinned: closed',
      'Panes: web-9,web-10,shell,muted',
      0,
      0,
    ]);
  });

  it('groups the rest', () => {
    expect(arranged({ groupBy: 'host' }).slice(2, -2)).to.deep.equal([
      'box: shell',
      'This server: web-9,web-10,muted',
    ]);
    expect(arranged({ groupBy: 'status' }).slice(2, -2)).to.deep.equal([
      'Your turn: web-9',
      'Working: web-10',
      'Idle: shell,muted',
    ]);
  });

  it('lets no filter hide a question, and counts what it hides', () => {
    expect(arranged({ filters: { ...NO_FILTERS, agent: 'No agent' } })).to.deep.equal([
      ...asking,
      'Panes: shell',
      3,
      3,
    ]);
    expect(arranged({ search: 'WEB-9 login' })).to.deep.equal([...asking, 'Panes: web-9', 3, 3]);
    expect(arranged({ filters: { ...NO_FILTERS, status: 'Closed' } })).to.deep.equal([
      ...asking,
      'Panes: closed',
      4,
      3,
    ]);
  });
});

describe("the tiles' screens", () => {
  it('are watched once scrolling rests, and painted as they were last', async () => {
    const watchers = new Map();
    const started = [];
    const feed = new ScreenFeed((uid, watcher) => {
      started.push(uid);
      watchers.set(uid, watcher);
      return () => watchers.delete(uid);
    });
    const painted = [];
    const [passed, shown] = ['passed', 'shown'].map((uid) => ({
      uid,
      paint: (screen) => painted.push(...screen),
    }));
    feed.setInView(passed, true);
    feed.setInView(shown, true);
    feed.setInView(passed, false);
    await until(() => watchers.size);
    for (const line of ['one', 'two']) watchers.get('shown')({ screen: [line] });
    await until(() => painted.length);
    expect([started, painted]).to.deep.equal([['shown'], ['two']]);
    feed.setInView(shown, false);
    await until(() => watchers.size === 0);
  });
});

describe('the dashboard', () => {
  let view: Dashboard;
  const tile = (uid) => findAll(view, 'bk-tile').find(({ pane }) => pane.uid === uid);
  const armed = () => findAll(view, 'bk-tile[armed]').map(({ pane }) => pane.uid);

  async function show(...panes) {
    live.panes.clear();
    for (const pane of panes) live.panes.set(pane.uid, pane);
    view.requestUpdate();
    await view.updateComplete;
    await nextFrame();
  }

  async function press(key, target = document.body) {
    target.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true, composed: true }));
    await nextFrame();
  }

  beforeEach(async () => {
    view = await mount('bk-dashboard', {});
  });

  it('keeps the selection on its question as others come, and drops it with that question', async () => {
    await show(confirm('b'), confirm('c'));
    expect(armed()).to.deep.equal([]);
    await press('j');
    await show(confirm('a'), confirm('b'), confirm('c'));
    expect(armed()).to.deep.equal(['b']);
    await show(confirm('a'), named(aPane, 'b'), confirm('c'));
    expect(armed()).to.deep.equal([]);
    await press('j');
    expect(armed()).to.deep.equal(['a']);
  });

  it('keeps the focus in a field whose tile moves', async () => {
    await show(named(aPane, 'a'), named(aPane, 'b'), named(aPane, 'c'));
    await tile('c').write();
    const [field] = findAll(tile('c'), 'textarea');
    await show(named(aPane, 'a'), named(aPane, 'b'), confirm('c'));
    expect(findAll(view, 'bk-tile')[0]).to.equal(tile('c'));
    expect(field.matches(':focus')).to.equal(true);
  });

  it('takes no command from typing that goes on after its field has gone', async () => {
    await show(named(aQuestion, 'a'), confirm('b'));
    await press('x', findAll(tile('a'), '.field')[0]);
    await show(confirm('b'));
    await press('j');
    expect(armed()).to.deep.equal([]);
    await press('Escape');
    await press('j');
    expect(armed()).to.deep.equal(['b']);
  });

  it('moves no tile while the mouse is down', async () => {
    await show(confirm('b', { prompt: 'First?' }));
    tile('b').dispatchEvent(new PointerEvent('pointerdown', { composed: true }));
    await show(confirm('a', { prompt: 'Second?' }), confirm('b', { prompt: 'First?' }));
    expect(textOf(view)).not.to.contain('Second?');
    dispatchEvent(new PointerEvent('pointerup'));
    await until(() => tile('a'));
  });
});
