import { Unreachable } from '@beckon/shared/client/errors';
import { aPane, aQuestion, until } from '@beckon/shared/ui/test-support';
import { expect } from 'chai';
import { deleteDB, openDB } from 'idb';
import { PaneConversation } from '../pane-conversation.ts';
import { PaneLog } from '../pane-log.ts';
import { BUDGET_BYTES, evict, expire, keepOnly, RECENT_LINES, usedBytes } from './budget.ts';
import { CONVERSATION_BYTES, loadConversation } from './conversations.ts';
import { allowCaching, CACHE_NAME, changeCache, clearCache, readCache, wipeCache } from './db.ts';
import { FetchAhead } from './fetch-ahead.ts';
import { fetchRecent } from './fetch-recent.ts';
import { headOf, stretchOf } from './log-head.ts';
import { loadLines, loadLog, saveLog } from './logs.ts';
import { searchCache } from './search.ts';
import { emptyCache, numbered, StandInLog } from './test-support.ts';

function save(uid, relay, from = relay.first, to = relay.end, asOf = Date.now()) {
  return saveLog(uid, headOf(relay.page(), asOf), [stretchOf(relay.page(from, to))]);
}

async function linesOf(uid) {
  const found = await loadLines(uid, { from: 0, to: Number.POSITIVE_INFINITY });
  return found?.stretches.flatMap(({ lines }) => lines) ?? [];
}

const countPieces = () => readCache((transaction) => transaction.objectStore('lines').count());

/** A transcript that pages as the relay's does. */
function transcript(texts) {
  const relay = { id: 'c', texts, queries: [], reachable: true };
  const read = async (query) => {
    if (!relay.reachable) throw new Unreachable('The relay cannot be reached.');
    relay.queries.push(query);
    const all = relay.texts.map((text, position) => ({ id: `e${position}`, position, kind: 'user', text }));
    const after = query.conversation_id === relay.id ? query.after : undefined;
    const entries = all.slice(after ?? 0).filter(({ text }) => text.includes(query.q));
    const rest = { earlier: null, cursor: all.length, more: false, truncated: false, facts: {} };
    return { state: 'found', conversation_id: relay.id, entries, ...rest };
  };
  return Object.assign(relay, { read, open: () => new PaneConversation('pane', read) });
}

const textsOf = ({ entries }) => entries.map(({ text }) => text);

describe('the cache', () => {
  beforeEach(emptyCache);

  it('holds each line once, however writes overlap or race', async () => {
    const relay = new StandInLog(1000);
    const spans = Array.from({ length: 40 }, (_, n) => [(n * 275) % 1000, ((n * 275) % 1000) + 25 + n * 3]);
    await Promise.all(spans.map(([from, to]) => save('pane', relay, from, Math.min(to, 1000))));
    expect(await linesOf('pane')).to.deep.equal(numbered(0, 1000));
    expect(await countPieces()).to.equal((await loadLog('pane')).pieces.length);
  });

  it('is not set back by a late write, of this log or of a former one', async () => {
    await save('pane', new StandInLog(20));
    await save('pane', new StandInLog(10));
    await save('pane', Object.assign(new StandInLog(30), { id: 'former' }), 0, 30, Date.now() - 1000);
    expect((await loadLog('pane')).head).to.include({ log_id: 'log', end: 20 });
    expect(await linesOf('pane')).to.deep.equal(numbered(0, 20));
  });

  it('drops what the relay has dropped: lines, panes, and logs past its age', async () => {
    const relay = new StandInLog(500);
    await Promise.all([
      save('pane', relay),
      save('gone', relay),
      save('old', relay, 0, 500, Date.now() - 9e6),
    ]);
    await save('pane', Object.assign(relay, { first: 250 }), 500);
    await keepOnly(new Set(['pane', 'old']));
    await expire(8e6);
    expect(await linesOf('pane')).to.deep.equal(numbered(250, 500));
    expect([await loadLog('gone'), await loadLog('old')]).to.deep.equal([undefined, undefined]);
    expect(await countPieces()).to.equal(2);
  });

  it('evicts older history, then the oldest logs, and conversations last', async () => {
    await transcript(['hello']).open().sync();
    await save('old', new StandInLog(3000), 0, 3000, Date.now() - 1000);
    await save('new', new StandInLog(3000));
    const evictTo = async (bytes) => {
      await changeCache((transaction) => evict(transaction, bytes));
      expect(await usedBytes()).to.be.at.most(bytes);
      const counts = [(await linesOf('old')).length, (await linesOf('new')).length];
      return [...counts, Boolean(await loadConversation('pane'))];
    };
    expect(await evictTo((await usedBytes()) - 1)).to.deep.equal([2800, 3000, true]);
    expect(await evictTo(25_000)).to.deep.equal([RECENT_LINES, RECENT_LINES, true]);
    expect(await evictTo(15_000)).to.deep.equal([0, RECENT_LINES, true]);
    expect(await evictTo(1000)).to.deep.equal([0, 0, true]);
    expect(await evictTo(0)).to.deep.equal([0, 0, false]);
  });

  it('stays within its budget', async () => {
    const relay = Object.assign(new StandInLog(6000), { textOf: () => 'x'.repeat(BUDGET_BYTES / 5000) });
    const { pieces } = await save('pane', relay).then(() => loadLog('pane'));
    expect(await usedBytes()).to.be.within(BUDGET_BYTES / 2, BUDGET_BYTES);
    expect(pieces.at(-1).to).to.equal(6000);
  });

  it('takes no write after a wipe, not even one that began before it', async () => {
    const relay = new StandInLog(2000);
    await Promise.all([save('early', relay), wipeCache(), save('racing', relay)]);
    await save('late', relay);
    await transcript(['hello']).open().sync();
    expect([await usedBytes(), await countPieces()]).to.deep.equal([0, 0]);
    await allowCaching();
    await clearCache();
    await save('pane', relay);
    expect(await linesOf('pane')).to.have.length(2000);
  });

  it('lets go for a newer version, and the log is then read from the relay alone', async () => {
    const relay = new StandInLog(10);
    await save('pane', relay);
    (await openDB(CACHE_NAME, 99)).close();
    expect([await usedBytes(), await save('pane', relay)]).to.deep.equal([undefined, undefined]);
    const log = new PaneLog('pane', relay.read);
    log.take(relay.page());
    await until(() => log.held.size === 10);
    await log.save();
    expect(log.error).to.equal('');
    const { matches } = await searchCache({ text: 'line 7', uids: ['pane'], unsaved: log.inMemory() });
    expect(matches).to.have.length(1);
    await deleteDB(CACHE_NAME);
  });

  it('is searched newest first, in any case, without colour and up to a limit', async () => {
    const relay = Object.assign(new StandInLog(5000), { textOf: (n) => `\x1b[31mLine\x1b[0m ${n}.` });
    await Promise.all([save('pane', relay), save('unlisted', relay)]);
    const search = (text) => searchCache({ text, uids: ['pane'] });
    expect((await search('lINE 42.')).matches).to.deep.equal([{ uid: 'pane', line: 42, text: 'Line 42.' }]);
    expect((await search('$')).matches).to.deep.equal([{ uid: 'pane', line: 5000, text: '$' }]);
    const { matches, more } = await search('line');
    expect([matches.length, matches[0].line, more]).to.deep.equal([200, 4999, true]);
  });
});

describe('a cached conversation', () => {
  beforeEach(emptyCache);

  it('shows and is filtered offline, and then catches up by its cursor', async () => {
    const relay = transcript(['Apples', 'pears']);
    await relay.open().sync();
    relay.texts.push('more apples');
    const conversation = Object.assign(relay.open(), { offline: true });
    await conversation.search('apples');
    expect([textsOf(conversation), conversation.searchedHere]).to.deep.equal([['Apples'], true]);
    await conversation.search('');
    expect([textsOf(conversation), conversation.current]).to.deep.equal([['Apples', 'pears'], false]);

    conversation.offline = false;
    await conversation.sync();
    expect(textsOf(conversation)).to.deep.equal(relay.texts);
    expect(relay.queries.map(({ after }) => after)).to.deep.equal([undefined, 2]);

    relay.reachable = false;
    await conversation.search('pears');
    expect([textsOf(conversation), conversation.searchedHere]).to.deep.equal([['pears'], true]);
  });

  it("gives way to the pane's next one, and remembers that it did", async () => {
    const relay = transcript(['old']);
    await relay.open().sync();
    await Object.assign(relay, { id: 'next', texts: ['new'] })
      .open()
      .sync();
    const cached = await loadConversation('pane');
    expect([textsOf(cached), cached.renewed]).to.deep.equal([['new'], true]);
  });

  it('keeps only its end when it is large, and knows where that starts', async () => {
    const long = 'x'.repeat(CONVERSATION_BYTES * 0.4);
    await transcript([long, long, long, 'last']).open().sync();
    const { entries, earlier } = await loadConversation('pane');
    expect([entries.map(({ position }) => position), earlier]).to.deep.equal([[1, 2, 3], 1]);
  });
});

describe('fetching ahead', () => {
  beforeEach(emptyCache);

  it('goes on from the cursor, skips to the end when far behind, and asks nothing twice', async () => {
    const relay = new StandInLog(10);
    const reader = { output: relay.read, conversation: transcript(['hello']).read };
    for (const end of [10, 10, 20, 9000]) {
      relay.end = end;
      await fetchRecent(aPane({ uid: 'pane' }), `state ${end}`, reader);
    }
    expect(relay.requests.map(({ from }) => from)).to.deep.equal([undefined, 10, 20, undefined]);
    expect(await linesOf('pane')).to.deep.equal([...numbered(0, 1020), ...numbered(8000, 9000)]);
    expect(textsOf(await loadConversation('pane'))).to.deep.equal(['hello']);
  });

  it('takes agents and questions one at a time, and a working agent only after a pause', async () => {
    const panes = [
      aPane({ uid: 'idle' }),
      aPane({ uid: 'working', status: 'running' }),
      aPane({ uid: 'shell', agent: null }),
      aQuestion({ uid: 'asking', agent: null }),
    ];
    const events = [];
    const ahead = new FetchAhead({
      panes: () => panes,
      mayFetch: () => true,
      pauses: { settleMs: 0, restingMs: 0, workingMs: 3_600_000 },
      async fetch({ uid, status }) {
        events.push(`${uid} ${status}`);
        await usedBytes();
        events.push('done');
      },
    });
    ahead.consider();
    await until(() => events.length === 6);
    expect(events.join()).to.equal('asking waiting_input,done,idle idle,done,working running,done');

    const change = async (index, fields, count) => {
      Object.assign(panes[index], fields);
      ahead.consider();
      await until(() => events.length === count);
    };
    await change(1, { screen_id: 'later' }, 6);
    await change(0, { screen_id: 'later' }, 8);
    await change(1, { status: 'idle' }, 10);
    expect(events.slice(6).join()).to.equal('idle idle,done,working idle,done');
  });
});
