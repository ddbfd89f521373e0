import { execa } from 'execa';
import { describe, expect, onTestFinished, vi } from 'vitest';
import { png } from '../fixtures/picture.ts';
import { test } from './agent.ts';
import { openStream } from './models/model.ts';
import { DONE, GREETING } from './models/scripts.ts';
import { AGENT_NAMES, SETUPS } from './setups.ts';

const LONG = Array.from({ length: 30 }, (_, n) => `Line ${n + 1} of what is wrong with it`).join('\n');

function letModelSee(world) {
  const file = '.config/opencode/opencode.json';
  const settings = JSON.parse(world.read(file));
  settings.provider.standin.models.large.modalities = { input: ['text', 'image'], output: ['text'] };
  world.write(file, JSON.stringify(settings));
}

/** Gemini CLI 0.72 attaches no picture that a message mentions, so its model must ask for the file. */
function readsPictures({ path, body }, response) {
  const parts = body.contents?.at(-1)?.parts ?? [];
  const paths = parts
    .map((part) => part.text)
    .join()
    .match(/\.beckon-pictures\/\w+\.png/g);
  if (!path.endsWith(':streamGenerateContent') || !paths || parts.some((part) => part.inlineData))
    return false;
  const calls = [...new Set(paths)].map((file_path) => ({
    functionCall: { name: 'read_file', args: { file_path } },
  }));
  openStream(response)({ candidates: [{ content: { role: 'model', parts: calls }, finishReason: 'STOP' }] });
  response.end();
  return true;
}

/** Notes every request to the agent's model, and starts the agent in a folder whose name needs quoting. */
function watchModel(name, folder) {
  const setup = SETUPS[name];
  const { api, prepare } = setup;
  const requests = [];
  vi.spyOn(setup, 'api').mockImplementation((request, response, model) => {
    requests.push(JSON.stringify(request.body));
    if (name !== 'gemini' || !readsPictures(request, response)) api(request, response, model);
  });
  vi.spyOn(setup, 'prepare').mockImplementation((world, { url }) => {
    const command = prepare(world, { url, folder });
    if (name === 'opencode') letModelSee(world);
    return `env -C "${folder}" ${command}`;
  });
  onTestFinished(() => vi.restoreAllMocks());
  // Up to its size, the start of a PNG is the same however an agent encodes it again.
  const saw = (picture) => requests.some((body) => body.includes(picture.subarray(0, 24).toString('base64')));
  return { saw, heard: (text) => requests.some((body) => body.includes(JSON.stringify(text).slice(1, -1))) };
}

describe.each(AGENT_NAMES)('%s', (name) => {
  test.for(['app', 'my app é'])(
    'in %s, its model gets pictures, and git sees none',
    async (folderName, { launch, world }) => {
      const folder = `${world.dir}/work/${folderName}`;
      world.write(`work/${folderName}/README.md`, 'An app\n');
      const git = async (...args) => (await execa('git', args, { cwd: folder, env: world.env })).stdout;
      await git('init');
      const model = watchModel(name, folder);
      const agent = await launch(name);
      await agent.idle();
      const statusBefore = await git('status', '--porcelain', '--untracked-files=all');

      const messages = [
        { text: 'What is wrong here?', pictures: [png(61, 40)] },
        { text: '', pictures: [png(62, 40)] },
        { text: LONG, pictures: [png(63, 40), png(64, 40)] },
      ];
      for (const { text, pictures } of messages) {
        const paths = [];
        for (const picture of pictures) {
          const saved = await world.api('POST', `${agent.pane.path}/pictures`, {
            data: picture.toString('base64'),
          });
          paths.push(saved.body.path);
        }
        await agent.say([text, ...paths].filter(Boolean).join('\n'));
        await expect
          .poll(() => pictures.map(model.saw), { timeout: 30_000 })
          .toEqual(pictures.map(() => true));
        expect(model.heard(text)).toBe(true);
        await agent.when(
          'to reply',
          (pane) => pane.status === 'idle' && [GREETING, DONE].includes(pane.summary),
        );
      }
      expect(await git('status', '--porcelain', '--untracked-files=all')).toBe(statusBefore);
    },
  );
});

test("Codex's usage limit has its reset time, and the relay continues once", async ({ launch, world }) => {
  const agent = await launch('codex');
  await agent.say('do:limit');
  const { usage_limit, turn_id } = await agent.when('to hit the limit', (pane) => pane.usage_limit);
  const minutesAway = (Date.parse(usage_limit.resets_at) - Date.now()) / 60_000;
  expect(minutesAway).toBeGreaterThan(117);
  expect(minutesAway).toBeLessThan(121);

  await world.api('POST', `${agent.pane.path}/continue`, { turn_id, at: new Date().toISOString() });
  await agent.when('to continue', (pane) => pane.continuation?.state === 'confirmed');
  await expect.poll(() => agent.model.messages).toEqual(['do:limit', 'Continue where you left off.']);
});
