import { Refused, Unreachable } from '@beckon/shared/client/errors';
import { add } from '@beckon/shared/outbox/changes';
import { composeKeys } from '@beckon/shared/outbox/compose';
import { Dispatcher } from '@beckon/shared/outbox/dispatcher';
import { expect } from 'chai';
import { aPane, aQuestion, findAll, mount, textOf, until } from '../../../shared/ui/test-support.ts';
import { OUTBOX } from './storage.ts';
import '../components/bk-notices.ts';
import { Drafts } from '@beckon/shared/ui/state/drafts';
import { Replies } from '@beckon/shared/ui/state/replies';
import { drafts, replies } from './index.ts';

const TEXT = 'use the other branch';
/** Each stands for a tab, and would write later what it could not store. */
const pages = [replies];
const holding = (draft) => aPane({ draft });
const states = (sent) => sent.all().map(({ fate }) => fate.state);

function pageWith(client) {
  const link = { client: () => client, isLinked: () => true, isDown: () => false };
  return new Replies({
    ...OUTBOX,
    dispatcher: (store) => new Dispatcher({ store, ...link }),
    drafts,
    report() {},
  });
}

/** Replies to a relay that ends each with the next of `outcomes`, and is out of reach once they are used up. */
function ending(...outcomes) {
  const down = () => Promise.reject(new Unreachable('down'));
  const send = async () => (outcomes.length > 0 ? { state: outcomes.shift() } : down());
  const client = { send, pane: down, outcome: down, until: () => client };
  pages.push(pageWith(client));
  return pages.at(-1);
}

const filed = (sent) => until(() => sent.all().every((entry) => entry.filed === entry.fate.state));

async function partlySent(...later) {
  const sent = ending('incomplete', ...later);
  drafts.writeAnswer(aQuestion(), { text: TEXT });
  await sent.answer(aQuestion(), { type: 'text', value: TEXT });
  await filed(sent);
  return sent;
}

afterEach(async () => {
  for (const { store } of pages.toReversed()) await store.change((entries) => entries.clear());
  drafts.clear();
  localStorage.clear();
});

describe('a reply whose text stands in the pane', () => {
  it('is told from text typed at the desk', async () => {
    const sent = await partlySent();
    const origins = [TEXT, 'use the', 'mine'].map((draft) => sent.draftOrigin(holding(draft)));
    expect(origins).to.deep.equal(['unfinished', 'unfinished', 'desk']);
  });

  it('leaves no notice and no draft once all of it has gone through', async () => {
    const sent = await partlySent('confirmed', 'confirmed');
    await sent.message(holding('use the'), 'use the', { send_draft: true });
    await filed(sent);
    expect(drafts.list()).to.have.length(1);
    await sent.message(holding(TEXT), 'use the\nother branch', { send_draft: true });
    await filed(sent);
    expect([states(sent), drafts.list()]).to.deep.equal([['confirmed', 'confirmed'], []]);
  });

  it('is remembered as delivered while it stands', async () => {
    const sent = ending('delivered');
    await sent.message(aPane(), TEXT);
    await filed(sent);
    sent.prune(new Map([['pane-1', holding(TEXT)]]));
    await sent.store.refresh();
    expect(sent.draftOrigin(holding(TEXT))).to.equal('delivered');
  });

  it('has a notice that folds to one line', async () => {
    await partlySent();
    await replies.store.refresh();
    const notices = await mount('bk-notices', { folded: true });
    const [line] = findAll(notices, 'summary');
    expect([textOf(line), notices.offsetHeight]).to.deep.equal(['Partly sent', 44]);
    line.click();
    expect(notices.offsetHeight).to.be.above(100);
  });
});

describe("a multi-select's ticks", () => {
  it('outlive the page, and make no notice once the question has gone', () => {
    const pane = aQuestion({ input_type: 'choice', multi: true, options: ['A', 'B', 'C'] });
    drafts.writeAnswer(pane, { text: '', ticked: [1, 3] });
    expect([new Drafts().answer(pane).ticked, drafts.stranded(new Map())]).to.deep.equal([[1, 3], []]);
  });
});

describe('a key on a slow link', () => {
  it('is not called lost while its request may still arrive', async () => {
    const notFound = new Refused({ error: { code: 'not_found', message: '' } });
    const client = { outcome: () => Promise.reject(notFound), until: () => client };
    const sent = pageWith(client);
    const pressed = (ago) => ({
      ...composeKeys(aPane(), 'web', { screen_id: 's' }).entry,
      tried: true,
      writtenAt: Date.now() - ago,
    });
    await sent.change((entries) => [5000, 60_000].map((ago) => add(entries, pressed(ago))));
    expect(states(sent)).to.deep.equal(['sending', 'refused']);
  });
});

describe('a message that the browser will not store', () => {
  const { put } = IDBObjectStore.prototype;
  afterEach(() => Object.assign(IDBObjectStore.prototype, { put }));

  async function writtenWhileFull(sent) {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException('Full', 'QuotaExceededError');
    };
    drafts.writeMessage(aPane(), TEXT);
    await sent.message(aPane(), TEXT);
  }

  it('is sent all the same', async () => {
    const sent = ending('confirmed');
    await writtenWhileFull(sent);
    expect([states(sent), drafts.list()]).to.deep.equal([['confirmed'], []]);
  });

  it('stays a draft until there is room for it', async () => {
    const sent = ending();
    await writtenWhileFull(sent);
    expect([states(sent), sent.holdsDraftOf('pane-1'), drafts.message('pane-1')]).to.deep.equal([
      ['queued'],
      true,
      TEXT,
    ]);

    IDBObjectStore.prototype.put = put;
    await sent.store.refresh();
    await replies.store.refresh();
    expect([states(replies), drafts.list()]).to.deep.equal([['queued'], []]);
  });
});
