import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { violations } from '../support/accessibility.ts';
import { button, goTo, see, workerlessTest as test } from '../support/browser.ts';
import { openProxy } from '../support/proxy.ts';
import { Workbench } from '../support/tasks.ts';

const SCRIPTED = [process.execPath, fileURLToPath(new URL('../fixtures/task-agent.mjs', import.meta.url))];
const SESSION = '0a1b2c3d-0000-4000-8000-000000000001';

test('the bar routes, asks, chains and queues new tasks, and leads to a review', async ({ world, visit }) => {
  const bench = new Workbench(world, { web: { keywords: ['login'] }, api: { keywords: ['login'] } });
  await world.start();
  const proxy = await openProxy(world);
  const page = await visit({ base: proxy.url });
  const bar = page.locator('bk-chat-bar');
  const field = bar.locator('textarea');
  const send = async (text) => {
    await field.fill(text);
    await button(bar, 'Send').tap();
  };
  const made = async () => (await world.api('GET', '/tasks')).body.toReversed();

  await send('Fix the login\nrun: echo fixed > login.txt');
  await see(bar, 'Which project is it for?');
  expect(await violations(page)).toEqual([]);
  expect(await made()).toEqual([]);
  await button(bar, 'Start in web').tap();
  await expect.poll(() => field.inputValue()).toBe('');

  proxy.cut();
  await see(page, /^Offline/);
  await send('Add a health route in api, then show it in web');
  await bar.getByLabel('Project of step 2').selectOption('api');
  expect(await violations(page)).toEqual([]);
  await button(bar, 'Start 2 tasks').tap();
  await see(page, 'Queued');
  proxy.restore();
  await expect
    .poll(made)
    .toMatchObject([
      { project: 'web' },
      { project: 'api', msg: 'Add a health route in api' },
      { project: 'api', after: ['t-002'] },
    ]);

  await field.fill('half a thought');
  await goTo(page, '#/tasks?project=api');
  await bar.getByLabel('New task in api').waitFor();
  await send('/etc/hosts is read twice');
  await expect
    .poll(async () => (await made())[3])
    .toMatchObject({ project: 'api', msg: '/etc/hosts is read twice' });
  await button(bar, 'Change').tap();
  expect(await violations(page)).toEqual([]);
  await button(bar, /^Any project/).tap();
  await expect.poll(() => field.inputValue()).toBe('half a thought');

  const task = bench.task('t-001');
  await task.ready();
  await goTo(page, '#/tasks/t-003');
  await see(bar, 'has no agent just now');
  await send('Mind the cache');
  await see(bar, 'Your text is kept.');
  await send('/fork and try Redis');
  await see(bar, /(cannot|no conversation to) fork/);
  expect(await field.inputValue()).toBe('/fork and try Redis');
  await field.fill('Mind the cache');
  expect(await made()).toHaveLength(4);

  await goTo(page, '#/tasks/t-002');
  await see(page.locator('bk-task'), 'Your turn');
  await goTo(page, '#/tasks');
  await see(page, 'Your turn');
  await goTo(page, '#/tasks/t-002');
  await button(page, 'Mark as done').tap();
  await see(page, 'Done, no change');
  await goTo(page, '#/tasks/t-003');
  await expect.poll(() => bar.getByLabel('Message to').inputValue()).toBe('Mind the cache');
  await field.fill('');

  await goTo(page, `#/tasks/${task.id}`);
  await bar.getByLabel('Message to').waitFor();
  await bar.locator('bk-quick-replies').waitFor({ state: 'hidden' });
  await send('/approve');
  await see(page, 'login.txt');
  expect((await task.get()).status).toBe('review');
  await field.fill('One more thing');
  await task.approve();
  await task.done();
  await see(bar, 'Draft kept');
  await button(bar, 'Discard').tap();
  await bar.getByLabel('New task in web').waitFor();

  const ended = await bench.create('run: touch new.txt', { agent: 'batch' });
  await ended.ready();
  await goTo(page, `#/tasks/${ended.id}`);
  await see(bar, 'Send opens the rejection');
  await send('Name it better');
  expect(await page.getByLabel('What should the agent change?').inputValue()).toBe('Name it better');
});

test('an agent is started, given commands, closed and resumed', async ({ world, visit }) => {
  const claude = {
    command: [...SCRIPTED, 'start', SESSION, '{prompt}'],
    resume: [...SCRIPTED, 'resume', '{session}', '{prompt}'],
  };
  const bench = new Workbench(world, { web: { agent: 'claude' } }, { agents: { claude }, tasks: {} });
  world.write('web/.claude/commands/deploy.md', '---\ndescription: Ship it\nargument-hint: [where]\n---\n');
  world.write('.codex/skills/tidy/SKILL.md', '---\nname: tidy\ndescription: Tidy up\n---\n');
  await world.start();
  const page = await visit();
  const bar = page.locator('bk-chat-bar');
  const field = bar.getByLabel('Message to');
  const lastHeard = () => bench.heard().at(-1);

  await goTo(page, '#/sessions');
  await button(page.locator('bk-new-agent'), 'web').tap();
  await button(page, 'Start agent').tap();
  await field.fill('/');
  await bar.getByRole('option', { name: /^\/compact/ }).waitFor();
  expect(await violations(page)).toEqual([]);
  await bar.getByRole('option', { name: /^\/deploy.*Ship it/ }).tap();
  await field.pressSequentially('to the staging server');
  await button(bar, 'Send').tap();
  await expect.poll(lastHeard).toMatchObject({ way: 'message', prompt: '/deploy to the staging server' });
  const entries = [
    { type: 'user', uuid: '1', message: { role: 'user', content: lastHeard().prompt } },
    { type: 'assistant', uuid: '2', message: { content: [{ type: 'text', text: 'I have done that.' }] } },
  ];
  const transcript = `.claude/projects/${lastHeard().cwd.replace(/[^a-z\d]/gi, '-')}/${SESSION}.jsonl`;
  world.write(transcript, entries.map((entry) => `${JSON.stringify(entry)}\n`).join(''));

  await field.fill('/fork');
  await button(bar, 'Send').tap();
  await see(bar, 'To send it to the agent, write //fork');
  await field.fill('/status');
  await button(bar, 'Send').tap();
  await see(page.getByRole('dialog'), 'Branch: main');
  await button(page.getByRole('dialog'), 'Close').tap();
  expect(bench.heard()).toHaveLength(2);

  await button(page, 'Details').tap();
  await button(page, 'Close').tap();
  expect(await bench.sessions()).toHaveLength(1);
  await button(page, 'Close the agent').tap();
  await button(bar, 'Resume').waitFor();
  expect(await violations(page)).toEqual([]);
  await goTo(page, '#/sessions');
  await button(page, /^Resume /).waitFor();
  expect(await violations(page)).toEqual([]);
  await button(page, /^Resume /).tap();
  await field.waitFor();
  expect(lastHeard()).toMatchObject({ way: 'resume', sessions: [SESSION] });

  await goTo(page, '#/new-task');
  await page.getByText('Skills, MCP servers and order').tap();
  await page
    .locator('bk-new-task')
    .getByLabel(/^Agent/)
    .selectOption('codex');
  await button(page, '+ tidy').waitFor();
  await button(page, '+ tidy').tap();
  await expect.poll(() => page.getByLabel('Skills, separated').inputValue()).toBe('tidy');
});

test('/fork says that an agent cannot fork, and keeps the text', async ({ world, visit }) => {
  const bench = new Workbench(world);
  await world.start();
  const task = await bench.create('Add a file\nrun: touch new.txt', { agent: 'batch' });
  await task.ready();
  const page = await visit();
  const bar = page.locator('bk-chat-bar');
  const field = bar.locator('textarea');

  await goTo(page, `#/tasks/${task.id}?tab=overview`);
  await see(page, 'batch, which cannot fork a conversation');
  await field.fill('/fork and try Redis');
  await button(bar, 'Send').tap();
  await see(bar, 'batch cannot fork a conversation.');
  expect(await field.inputValue()).toBe('/fork and try Redis');
  expect((await world.api('GET', '/tasks')).body).toHaveLength(1);
});
