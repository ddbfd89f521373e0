import { readFileSync } from 'node:fs';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { TTY } from '../../test/printed.ts';
import { BUILT_IN_ADAPTERS } from '../detect/agents/built-in.ts';
import { detect } from '../detect/detect.ts';
import { Transcript } from '../terminal/transcript.ts';
import { MAX_LINE_LENGTH } from './json-lines.ts';
import { JsonMode } from './json-mode.ts';
import { Signals } from './signals.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const recorded = (name) =>
  readFileSync(new URL(`../../test/events/${name}.jsonl`, import.meta.url), 'utf8').split(/(?<=\n)/);
const line = (event) => `${JSON.stringify(event)}\n`;
const says = (text) => line({ type: 'item.completed', item: { id: '1', type: 'agent_message', text } });
const DONE = line({ type: 'turn.completed', usage: {} });
const SHELL = { command: 'bash', job: 'shell', tty: TTY.raw };

function pane(program = 'run.sh') {
  const signals = new Signals({}, new JsonMode(() => BUILT_IN_ADAPTERS));
  const transcript = new Transcript(80, 24);
  const look = ({ command = program, job = 'job', tty = TTY.busy } = {}) => {
    const observation = { screen: transcript.screen(), title: '', command, tty };
    const reading = detect(observation);
    signals.see(reading, observation, job);
    return signals.rank(reading, observation);
  };
  const print = (output, { piece = 7, isHeard = true } = {}) => {
    const bytes = Buffer.from(output.replaceAll('\n', '\r\n'));
    for (let at = 0; at < bytes.length; at += piece) {
      const text = transcript.decode(bytes.subarray(at, at + piece));
      if (isHeard) signals.hear(text, false);
      transcript.write(text);
    }
  };
  const after = (output, setting) => {
    print(output);
    return look(setting);
  };
  return { signals, look, print, after };
}

describe.each(['claude', 'codex', 'gemini', 'opencode'])('%s', (agent) => {
  test.for([agent, 'run.sh'])('a turn under %s shows its tool, and ends with its last words', (program) => {
    const { after, signals } = pane(program);
    const lines = recorded(`${agent}-tool`);
    const readings = lines.map((text) => after(text));
    expect(readings.pop()).toMatchObject({ agent, status: 'idle', summary: 'Done with that.' });
    expect(readings[0]).toMatchObject({ detail: 'thinking', summary: 'Thinking…' });
    expect(readings.find(({ detail }) => detail === 'tool').summary).toContain('touch marker.txt');
    for (const reading of readings) expect(reading).toMatchObject({ agent, status: 'running' });
    expect(lines[0]).toMatch(new RegExp(`"(session_id|thread_id|sessionID)":"${signals.sessionId}"`));
  });

  test('a failed turn is an error in plain words', () => {
    const { status, summary } = pane().after(recorded(`${agent}-error`).join(''));
    expect([status, summary]).toEqual(['error', expect.stringMatching(/^[^{]*The request was not valid/)]);
  });

  test('a log that is printed in a shell leaves nothing behind', () => {
    for (const lines of [recorded(`${agent}-error`), recorded(`${agent}-tool`).slice(0, 3)]) {
      const { after } = pane();
      after('me@box:~$ cat log', SHELL);
      after(`\n\x1b[?2004l\r${lines.join('')}`, { command: 'cat' });
      expect(after('me@box:~$ ', SHELL)).toMatchObject({ agent: null, status: 'idle' });
    }
    expect(pane('tail').after(recorded(`${agent}-tool`).join('')).agent).toBeNull();
  });
});

test("a real run's outcome stays at the shell's prompt until the next command", () => {
  const { after, look } = pane('codex');
  look();
  expect(after(says('All green.') + DONE, { command: 'bash', job: 'shell' }).summary).toBe('All green.');
  after('me@box:~$ ', SHELL);
  vi.advanceTimersByTime(60_000);
  expect(look(SHELL)).toMatchObject({ agent: 'codex', status: 'idle', hasExited: true });
  expect(after('ls\nme@box:~$ ', SHELL).agent).toBeNull();
});

test.for(['', says('On it')])(
  'events that arrive after their agent has gone still count, after %j',
  (first) => {
    const { after, look } = pane('codex');
    after(first);
    look({ command: 'bash', job: 'shell' });
    expect(after(`${says('All green.')}${DONE}me@box:~$ `, SHELL)).toMatchObject({
      agent: 'codex',
      summary: 'All green.',
    });
  },
);

test('half an event is no prompt, though the shell already has the terminal', () => {
  const { after } = pane('codex');
  after(says('All green.'));
  after(DONE.trimEnd(), SHELL);
  expect(after('\nme@box:~$ ', SHELL)).toMatchObject({ agent: 'codex', summary: 'All green.' });
});

test('an agent that died within an event leaves nothing at the prompt behind it', () => {
  const { after, look, signals } = pane('codex');
  after(says('On it'));
  after('{"type":"item.me@box:~$ ', SHELL);
  vi.advanceTimersByTime(signals.dueAt - Date.now());
  expect(look(SHELL).agent).toBeNull();
});

test('an agent that was stopped midway leaves nothing at the prompt', () => {
  const { after } = pane('codex');
  after(says('On it'));
  expect(after('^C\nme@box:~$ ', SHELL).agent).toBeNull();
});

test('a script that goes on after its agent is read as itself again', () => {
  const { after, look } = pane();
  after(says('Working on it'));
  vi.advanceTimersByTime(1000);
  look();
  after(DONE);
  after('Deploying\n');
  vi.advanceTimersByTime(2000);
  expect(look()).toMatchObject({ agent: null, status: 'running', summary: 'Deploying' });
});

test('nothing in an event is a question, and a question after one is not missed', () => {
  const { after } = pane('codex');
  const asking = says('[INPUT_REQUIRED]\nTYPE: confirm\nMESSAGE: Deploy? [y/N] ');
  const cut = asking.indexOf('[y/N] ') + 6;
  for (const output of [says('Hello'), asking.slice(0, cut), asking.slice(cut)]) {
    expect(after(output, { tty: TTY.line })).toMatchObject({ status: 'running', detail: 'thinking' });
  }
  expect(after('Push to origin? [y/N] ', { tty: TTY.line }).question?.prompt).toContain('Push to origin?');
});

test('a question that starts with a brace is not missed', () => {
  const { after } = pane();
  after(says('Hello') + DONE);
  expect(after('{main} Push to origin? [y/N] ', { tty: TTY.line }).status).toBe('waiting_input');
});

test('words that come in pieces are joined, and a key among them is masked', () => {
  const { after, signals } = pane();
  const piece = (content) =>
    line({ type: 'message', timestamp: 't', role: 'assistant', content, delta: true });
  const pieces = ['First.\n\nThe key is sk-', 'ant-k3yk3yk3y', 'k3yk3yk3yk3y', 'k3y\x1b[2J.'].map(piece);
  expect(after(pieces.join('')).summary).toMatch(/^The key is sk-ant-•{24}\ufffd\[2J\.$/);
  expect(JSON.stringify(signals.json.run)).not.toContain('k3y');
});

test('an overlong line is passed over, and the next is read', () => {
  const { print, look, after } = pane();
  print(says('Before') + says('x'.repeat(MAX_LINE_LENGTH)), { piece: 65_536 });
  expect(look().summary).toBe('Before');
  expect(after(says('After')).summary).toBe('After');
});

test.for([
  '{"type":"error","message":"lint failed"}\n',
  '{"type":"result","status":"success"}\n',
  '{"level":30,"msg":"listening"}\n',
  '{"type":"turn.started"\n',
  'log: {"type":"turn.started"}\n',
])("another program's %s is no event", (output) => {
  expect(pane().after(output).agent).toBeNull();
});

test('events that were printed before the pane was watched are read from its screen', () => {
  const { print, look, signals } = pane();
  print(recorded('codex-tool').slice(0, 3).join(''), { isHeard: false });
  signals.missedOutput();
  expect(look()).toMatchObject({ agent: 'codex', detail: 'tool' });
});
