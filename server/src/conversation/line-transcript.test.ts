import { execFileSync } from 'node:child_process';
import { appendFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { claudeLine as line, scratchHome, write } from '../../test/transcripts.ts';
import { readClaude } from './agents/claude-reader.ts';
import { readCodex } from './agents/codex-reader.ts';
import { readGemini } from './agents/gemini-reader.ts';
import { MAX_OUTPUT, MAX_TEXT } from './clip.ts';
import { History, MAX_ENTRIES } from './history.ts';
import { LineTranscript, MAX_LINE_BYTES } from './line-transcript.ts';
import { pageOf } from './page.ts';

function transcriptOf(content, mostBytes?) {
  const path = write(join(scratchHome(), 'transcript.jsonl'), content);
  const transcript = new LineTranscript(path, readClaude, mostBytes);
  const read = async (query = {}) => {
    await transcript.refresh();
    return pageOf(transcript.history, { limit: 500, ...query });
  };
  const texts = async (query = {}) => (await read(query)).entries.map(({ text }) => text);
  return { path, transcript, read, texts };
}

test('a half-written line waits for its end, even within a letter', async () => {
  const bytes = Buffer.from(line.says('日本語'));
  const cut = bytes.indexOf('本') + 1;
  const { path, read, texts } = transcriptOf(line.user('first'));
  appendFileSync(path, bytes.subarray(0, cut));
  const { cursor } = await read();
  expect(await texts()).toEqual(['first']);
  appendFileSync(path, bytes.subarray(cut));
  expect(await texts({ after: cursor })).toEqual(['日本語']);
});

test('lines that are broken, unknown or for the model are passed over', async () => {
  const noise = ['{"type":\n', 'null\n', '\n', '{"type":"hologram"}\n', line.user('x', { isMeta: true })];
  const subagent = line.user('a brief', { isSidechain: true });
  const reminded = line.user('<system-reminder>\nhush\n</system-reminder>\nkept');
  expect(await transcriptOf([...noise, subagent, reminded].join('')).texts()).toEqual(['kept']);
});

test('no record of any shape throws', () => {
  const keys =
    'type payload message content item output input arguments toolCalls args usage id $set attachment';
  const types =
    'user assistant gemini response_item event_msg tool_use tool_result function_call token_count';
  const { record } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 5 },
      fc.constantFrom(...types.split(' ')),
      fc.jsonValue(),
      tie('record'),
      fc.array(tie('record'), { maxLength: 2 }),
    ),
    record: fc.dictionary(fc.constantFrom(...keys.split(' ')), tie('value'), { maxKeys: 5 }),
  }));
  for (const reader of [readClaude, readCodex, readGemini]) {
    const take = reader(new History());
    expect(() => fc.sample(record, 300).forEach(take)).not.toThrow();
  }
});

test('a result changes its call, and ids and cursors outlast the reader', async () => {
  const { path, read } = transcriptOf(line.user('go') + line.calls('c1', 'Bash', { command: 'ls' }));
  const first = await read();
  appendFileSync(path, line.result('c1', '\x1b[31ma.txt\x1b[0m'));

  const again = new LineTranscript(path, readClaude);
  await again.refresh();
  const [, call] = first.entries;
  expect(call.tool.state).toBe('pending');
  expect(pageOf(again.history, { after: first.cursor, limit: 9 }).entries).toEqual([
    { ...call, tool: { ...call.tool, state: 'done', output: 'a.txt' } },
  ]);
});

test('a second prompt in the same place marks a rewind', async () => {
  const prompts = ['one', 'two'].map((text) => line.user(text, { parentUuid: 'p' }));
  expect(await transcriptOf(prompts.join('')).texts()).toEqual([
    'one',
    'Went back to an earlier message',
    'two',
  ]);
});

test('secrets are masked in every field, also where a limit cuts one, and cannot be searched for', async () => {
  const key = `ghp_${'A1b2'.repeat(9)}`;
  const long = `${'x '.repeat(MAX_TEXT / 2 - 10)}${key}`;
  const output = `${'y '.repeat(MAX_OUTPUT)}${key} ${'z'.repeat(MAX_OUTPUT / 2 - 20)}`;
  const call = line.calls('c1', 'Bash', { command: `echo ${key}`, description: key });
  const { read } = transcriptOf(line.user(long) + call + line.result('c1', output));
  const { entries } = await read();
  expect(JSON.stringify(entries)).not.toContain('A1b2');
  expect(entries[0]).toMatchObject({ clipped: true, text: expect.stringMatching(/ghp_•+$/) });
  expect(entries[1].tool.output).toMatch(/characters left out]\n•+ z+$/);
  expect((await read({ q: 'ghp_A1' })).entries).toEqual([]);
  expect((await read({ q: 'ECHO ghp_' })).entries).toHaveLength(1);
});

test('of a huge file only the end is read, and it says so', async () => {
  const lines = Array.from({ length: 100 }, (_, n) => line.says(`message ${n}`));
  const { transcript, texts } = transcriptOf(lines.join(''), lines[99].length * 2 + 10);
  expect(await texts()).toEqual(['message 98', 'message 99']);
  expect(transcript.history.truncated).toBe(true);
});

test('a huge line leaves a mark, and too many entries lose the oldest', async () => {
  const huge = line.says('x'.repeat(MAX_LINE_BYTES + 2 ** 20));
  expect(await transcriptOf(huge + line.says('after')).texts()).toEqual([
    expect.stringMatching(/too large/),
    'after',
  ]);

  const { transcript } = transcriptOf(line.says('hello').repeat(MAX_ENTRIES + 1));
  await transcript.refresh();
  expect(transcript.history.all()).toHaveLength(MAX_ENTRIES);
  expect(transcript.history.truncated).toBe(true);
});

test('a file that is written anew starts over', async () => {
  const { path, transcript, texts } = transcriptOf(line.says('a long first version'));
  await texts();
  write(path, line.says('short'));
  expect(await texts()).toEqual(['short']);
  expect(transcript.generation).toBe(1);
});

test('a link or a pipe in its place is not read', async () => {
  const { path } = transcriptOf(line.says('private'));
  symlinkSync(path, `${path}.link`);
  execFileSync('mkfifo', [`${path}.pipe`]);
  for (const other of [`${path}.link`, `${path}.pipe`]) {
    const transcript = new LineTranscript(other, readClaude);
    await transcript.refresh();
    expect(transcript.history.all()).toEqual([]);
  }
});
