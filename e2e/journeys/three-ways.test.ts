import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect } from 'vitest';
import { Session } from '../../shared/src/sdk/index.ts';
import { answerCard, card, see, workerlessTest as test } from '../support/browser.ts';
import { Tab } from '../support/terminal.ts';
import { ROOT } from '../support/world.ts';

const AGENT = `'${process.execPath}' '${join(ROOT, 'e2e/fixtures/scripted-agent.mjs')}'`;

test('agents in tmux, behind a shim and at the gateway share one inbox, over a crash', async ({
  world,
  visit,
}) => {
  for (const repository of ['shop', 'blog', 'api'])
    execFileSync('git', ['init', '-q', repository], { cwd: world.dir });
  world.write('shop/scene', JSON.stringify({ command: 'npm test' }));
  world.write('blog/scene', JSON.stringify({ command: 'hugo --minify', next: { command: 'rm -rf public' } }));
  world.write(
    'bin/claude',
    `#!/bin/bash\n(echo $BASHPID > pid; exec ${AGENT})\nprintf '\\nOut of credit\\n'; exit 1`,
    0o755,
  );
  world.env.PATH = `${join(world.dir, 'bin')}:${world.env.PATH}`;
  await world.beckon(['shim', 'install', '--yes', 'claude']);
  await world.start();

  await world.open(`cd shop; exec -a claude ${AGENT}`, { session: 'shop' });
  const tab = new Tab(world, ['bash', '-i'], { cwd: join(world.dir, 'blog') });
  tab.type('claude; echo "status $?"\r');
  const session = new Session({ home: world.home, repoPath: join(world.dir, 'api'), agent: 'migrator' });
  world.cleanUps.push(() => session.end());
  const region = session.ask({
    type: 'choice',
    prompt: 'Migrate which region?',
    options: ['Europe', 'Asia'],
  });

  const page = await visit();
  await expect.poll(() => page.title()).toBe('(3) Inbox · Beckon');
  const cards = { shop: 'npm test', blog: 'hugo --minify', api: 'Migrate which region?' };
  for (const [repository, words] of Object.entries(cards)) await see(card(page, words), repository);
  await answerCard(page, 'hugo --minify', 'Yes');
  await card(page, 'rm -rf public').waitFor();

  await world.stop('SIGKILL');
  await see(page, /Offline|Reconnecting/);
  await world.start();
  await page.getByText('Live', { exact: true }).waitFor();
  // The proxy and the reporter find the relay a moment later, and their cards then move the others.
  await expect
    .poll(async () => (await world.api('GET', '/panes')).body.filter(({ prompt_id }) => prompt_id))
    .toHaveLength(3);
  await expect.poll(() => page.title()).toBe('(3) Inbox · Beckon');
  await answerCard(page, 'Migrate which region?', 'Asia');
  expect(await region).toBe('Asia');
  await answerCard(page, 'npm test', 'Yes');
  await answerCard(page, 'rm -rf public', 'No');
  await see(page, 'No open questions');

  const acts = (repository) =>
    world
      .read(`${repository}/acts`)
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  expect([acts('shop'), acts('blog')]).toEqual([
    [{ choice: 1, command: 'npm test' }],
    [
      { choice: 1, command: 'hugo --minify' },
      { choice: 2, command: 'rm -rf public' },
    ],
  ]);

  process.kill(Number(world.read('blog/pid')), 'SIGTERM');
  await tab.shows('status 1');
  const errors = page.getByRole('region', { name: 'Errors' });
  for (const words of ['blog', 'Exited with 1', 'Out of credit']) await see(errors, words);
});
