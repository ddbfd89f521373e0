import { execa } from 'execa';
import Libsql from 'libsql';
import { describe, expect, test } from 'vitest';
import { install, RECORDED_FOLDER, RECORDINGS, scratchHome } from '../../test/transcripts.ts';
import { ARCHIVES } from './agents/archives.ts';
import { LOCAL_DISK } from './disk.ts';
import { FarDisk } from './far-disk.ts';
import { pageOf } from './page.ts';

async function open(recording, disk = LOCAL_DISK) {
  const home = scratchHome();
  const path = install(recording, home);
  const process = { disk, pids: [], cwd: RECORDED_FOLDER, home, env: {}, startedAt: 0 };
  const [candidate, ...others] = await ARCHIVES.get(recording.split('-')[0]).candidates(process, undefined);
  expect(others).toEqual([]);
  const transcript = candidate.open('whole');
  await transcript.refresh();
  const { history } = transcript;
  return { path, candidate, transcript, history, entries: pageOf(history, { limit: 500 }).entries };
}

async function runInSh(script) {
  const { stdout, exitCode } = await execa('sh', {
    input: script,
    encoding: 'buffer',
    stripFinalNewline: false,
    reject: false,
  });
  return { output: Buffer.from(stdout), exitCode };
}

describe.each(RECORDINGS)('%s', (recording) => {
  test("reads the same through a remote source's shell", async () => {
    const far = await open(recording, new FarDisk('lab', { shell: () => ({ run: runInSh }) }));
    expect(far.entries).toEqual((await open(recording)).entries);
  });

  test('gives the messages, and none of the instructions', async () => {
    const { entries } = await open(recording);
    const said = (kind) => entries.filter((entry) => entry.kind === kind).map(({ text }) => text);
    expect(entries[0].kind).toBe('user');
    expect(said('user')).toEqual(['Hello there do:quote', 'do:long', 'do:edit', 'do:bash', 'do:error']);
    expect(said('assistant').slice(0, 3)).toEqual([
      expect.stringContaining('```\nDo you want to proceed?'),
      'Done with that.',
      'Done with that.',
    ]);
    // These releases of Codex record no errors.
    const errors = /^codex-0\.1[0-4]/.test(recording)
      ? []
      : [expect.stringContaining('The request was not valid.')];
    expect(said('error')).toEqual(errors);
  });

  test('gives each call once, with its outcome', async () => {
    const calls = (await open(recording)).entries.filter(({ tool }) => tool);
    expect(calls.slice(0, 3)).toMatchObject([
      {
        text: expect.stringMatching(/^echo "step 1".*\necho "step 2"/),
        tool: { format: 'command', state: 'done' },
      },
      {
        text: expect.stringMatching(/^\+export const isHealthy = true;$/m),
        tool: { format: 'diff', state: 'done' },
      },
      { text: 'touch marker.txt', tool: { format: 'command', state: 'failed' } },
    ]);
    // Gemini CLI's older documents leave out the user's own commands.
    const own = recording.endsWith('.json')
      ? []
      : [{ text: 'echo hi', tool: { state: 'done', output: 'hi' } }];
    expect(calls.slice(3)).toMatchObject(own);
  });

  test('counts each response once', async () => {
    const { history, candidate } = await open(recording);
    const { model, context_tokens, input_tokens, output_tokens } = history.facts;
    const [input, output] = recording.startsWith('claude') ? [5200, 42] : [1200, 40];
    expect(candidate.sessionId).not.toBe('');
    expect(model).toMatch(/claude|gpt|gemini|large/);
    expect(context_tokens).toBe(input + output);
    // Claude Code may also answer the user's own command.
    expect([6, 7]).toContain(input_tokens / input);
    expect(output_tokens / output).toBe(input_tokens / input);
  });

  test('pages cover it once, backwards and forwards', async () => {
    const { history, entries } = await open(recording);
    const backwards = [];
    for (let page = { earlier: undefined }; page.earlier !== null; ) {
      page = pageOf(history, { before: page.earlier, limit: 2 });
      backwards.unshift(...page.entries);
    }
    const forwards = [];
    for (let page = { cursor: 0, more: true }; page.more; ) {
      page = pageOf(history, { after: page.cursor, limit: 2 });
      forwards.push(...page.entries);
    }
    expect(backwards).toEqual(entries);
    expect(forwards).toHaveLength(entries.length);
    expect(forwards).toEqual(expect.arrayContaining(entries));
  });
});

test('OpenCode is read while it writes, and a changed row comes again under its id', async () => {
  const { path, transcript, history, entries } = await open(
    RECORDINGS.findLast((name) => name.endsWith('.sql')),
  );
  const after = history.cursor;
  const writer = new Libsql(path);
  writer.exec(`BEGIN IMMEDIATE; UPDATE part SET time_updated = ${after + 5000}, data = json_set(data, '$.text', 'Changed')
    WHERE data ->> 'text' = 'do:edit'`);
  await transcript.refresh();
  expect(pageOf(history, { q: 'changed', limit: 10 }).entries).toEqual([]);

  writer.exec('COMMIT');
  await transcript.refresh();
  const { id } = entries.find(({ text }) => text === 'do:edit');
  expect(pageOf(history, { after, q: 'changed', limit: 10 }).entries).toMatchObject([
    { id, text: 'Changed' },
  ]);
  expect(writer.prepare('PRAGMA wal_checkpoint(TRUNCATE)').all([])).toMatchObject([{ busy: 0 }]);
  writer.close();
});
