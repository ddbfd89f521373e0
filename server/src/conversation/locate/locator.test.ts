import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, openSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { claudeLine as line, scratchHome, write } from '../../../test/transcripts.ts';
import { LOCAL_DISK } from '../disk.ts';
import { pendingCalls } from '../pending.ts';
import { Locator } from './locator.ts';
import { startTicksOf } from './process.ts';

const GREETING = 'Hello! How can I **help** you with this project today?';
const SHOWN = ['● Hello! How can I help you with', '  this project today?'];

/** A real process in a scratch home, in a pane whose screen the test sets. */
async function aPane({ agent = 'claude', env = (_) => ({}), holds = (_) => [] } = {}) {
  const home = scratchHome();
  const cwd = join(home, 'work');
  mkdirSync(cwd);
  const stdio = ['ignore', 'ignore', 'ignore', ...holds(home).map((path) => openSync(path, 'r'))];
  const child = spawn('sleep', ['60'], { cwd, stdio, env: { ...process.env, HOME: home, ...env(home) } });
  onTestFinished(() => void child.kill());
  await once(child, 'spawn');

  const session = { agent, pid: child.pid, cwd };
  const pane = { uid: 'u1', cwd, status: 'idle', composer: true };
  const output = { screen: [], lines: [] };
  const core = { panes: { get: () => pane, session: () => session }, logs: { read: () => output } };
  const locator = new Locator(core, 'u1');
  const start = (content, root = join(home, '.claude')) => {
    const id = randomUUID();
    const path = write(join(root, 'projects', cwd.replace(/\W|_/g, '-'), `${id}.jsonl`), content);
    return { id, path };
  };
  const showing = async (screen, state = {}) => {
    output.screen = screen;
    Object.assign(pane, state);
    const location = await locator.locate();
    return location.sessionId ?? location;
  };
  const announce = async (sessionId, root = join(home, '.claude'), procStart?) => {
    const status = {
      sessionId,
      status: 'idle',
      procStart: procStart ?? (await startTicksOf(LOCAL_DISK, child.pid)),
    };
    write(join(root, `sessions/${child.pid}.json`), JSON.stringify(status));
  };
  return { home, cwd, core, session, start, showing, announce };
}

const chat = (prompt) => line.user(prompt) + line.says(GREETING);

test("Claude Code's own word decides, in the folder that its environment names", async () => {
  const { home, start, showing, announce } = await aPane({
    env: (home) => ({ CLAUDE_CONFIG_DIR: `${home}/job` }),
  });
  const [mine] = [1, 2].map(() => start(chat('the same words'), `${home}/job`));
  await announce(mine.id, `${home}/job`);
  expect(await showing([])).toBe(mine.id);
  await announce(randomUUID(), `${home}/job`);
  expect(await showing(['❯ the same words', ...SHOWN])).toBe('none');
});

test('the word of a dead process with the same id does not', async () => {
  const { start, showing, announce } = await aPane();
  await announce(start(chat('long ago')).id, undefined, '1');
  expect(await showing([])).toBe('none');
});

test("the only transcript in the folder is not a fresh pane's, whatever its draft or header say", async () => {
  const { cwd, start, showing } = await aPane();
  start(line.user('please fix the login form') + line.says(cwd));
  expect(await showing([`Welcome! ${cwd}`])).toBe('none');
  expect(await showing(['❯ please fix the login form'], { draft: 'please fix the login form' })).toBe('none');
});

test("a transcript that quotes the agent's own wording is not taken for the pane's", async () => {
  const { session, start, showing } = await aPane();
  const wording = 'Would you like to run the following command?';
  const quoter = start(line.says(`The dialog says:\n${wording}\nThat is all there is to it.`));
  expect(await showing([wording])).toBe('none');

  appendFileSync(quoter.path, line.says(wording));
  const mine = start(chat('fix the login'));
  session.lastMessage = 'fix the login';
  expect(await showing(['❯ fix the login', ...SHOWN, wording])).toBe(mine.id);
});

test('two that look alike are unsure until they differ, and then stay apart', async () => {
  const { start, showing } = await aPane();
  const [mine, other] = [start(chat('hi')), start(chat('hi'))];
  expect(await showing(['❯ hi', ...SHOWN])).toBe('unsure');

  appendFileSync(mine.path, chat('fix the login'));
  appendFileSync(other.path, chat('write the docs'));
  expect(await showing(['❯ fix the login', ...SHOWN])).toBe(mine.id);
  expect(await showing(SHOWN)).toBe(mine.id);
  expect(await showing(['a dialog'], { status: 'waiting_input', composer: false })).toBe(mine.id);
});

test('a fork is unsure until it differs, and the newer words on a screen win', async () => {
  const { start, showing } = await aPane();
  const first = start(chat('fix the login'));
  const screen = ['❯ fix the login', ...SHOWN];
  expect(await showing(screen)).toBe(first.id);
  const fork = start(chat('fix the login'));
  expect(await showing(screen)).toBe('unsure');
  appendFileSync(fork.path, line.user('another way'));
  expect(await showing([...screen, '❯ another way'])).toBe(fork.id);

  const cleared = start(chat('something new'));
  expect(await showing([...screen, '❯ another way', '❯ something new', ...SHOWN])).toBe(cleared.id);
  expect(await showing(['Welcome'])).toBe('none');
});

test('an old transcript counts when it is resumed, and gives way to its like of today', async () => {
  const { start, showing } = await aPane();
  const old = start(chat('fix the login'));
  utimesSync(old.path, 1000, 1000);
  expect(await showing(['❯ fix the login', ...SHOWN])).toBe(old.id);
  const today = start(chat('fix the login'));
  expect(await showing(['❯ fix the login', ...SHOWN])).toBe(today.id);
});

test('a hook settles a tie, but not against the screen, and names no file of its own choosing', async () => {
  const { home, session, start, showing } = await aPane();
  const [one, other] = [start(chat('fix the login')), start(chat('write the docs'))];
  session.sessionId = one.id;
  expect(await showing(SHOWN)).toBe(one.id);
  expect(await showing(['❯ write the docs', ...SHOWN])).toBe(other.id);

  session.transcriptPath = write(join(home, `${one.id}.jsonl`), chat('private'));
  session.sessionId = `../../../${one.id}`;
  expect(await showing([])).toBe('none');
});

test("the rollout that Codex has open is its own, and a subagent's is not", async () => {
  const ids = [randomUUID(), randomUUID(), randomUUID()];
  const rollout = (home, id, source) => {
    const lines = [
      { type: 'session_meta', payload: { cwd: `${home}/work`, source } },
      { type: 'event_msg', payload: { type: 'user_message', message: GREETING } },
    ];
    const content = lines.map((record) => `${JSON.stringify(record)}\n`).join('');
    return write(join(home, `.codex/sessions/2026/12/25/rollout-1-${id}.jsonl`), content);
  };
  const holds = (home) => [rollout(home, ids[0], 'cli'), rollout(home, ids[1], { subagent: 'review' })];
  const { home, showing } = await aPane({ agent: 'codex', holds });
  rollout(home, ids[2], 'cli');
  expect(await showing(SHOWN)).toBe(ids[0]);
});

test('pending calls are those of this turn that have no result, and never a part of one', async () => {
  const { core, start, announce } = await aPane();
  const bash = (id, command) => line.calls(id, 'Bash', { command, description: 'Why' });
  const turn = line.user('go on') + bash('b', 'ls') + line.result('b', '') + bash('c', 'make\nmake install');
  const { id, path } = start(bash('a', 'abandoned') + turn);
  await announce(id);
  expect(await pendingCalls(core, 'u1')).toEqual([
    { name: 'Bash', text: 'make\nmake install', notes: ['Why'] },
  ]);
  appendFileSync(path, bash('d', 'echo; '.repeat(20_000)));
  expect(await pendingCalls(core, 'u1')).toEqual([]);
});
