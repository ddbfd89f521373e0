import { readdirSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { launchBrowser } from '../support/app.ts';
import { sh, until, World } from '../support/world.ts';
import { EditorWindow, startCodeServer } from './code-server.ts';

const KEY = `ghp_${'a1B2'.repeat(9)}`;

/** Another extension, which asks through the bridge's exports and writes down the answer. */
const CONSUMER = {
  'package.json': JSON.stringify({
    name: 'consumer',
    publisher: 'test',
    version: '1.0.0',
    engines: { vscode: '^1.93.0' },
    activationEvents: [],
    main: 'main.js',
    extensionDependencies: ['beckon.beckon'],
    contributes: { commands: [{ command: 'consumer.ask', title: 'Ask from another extension' }] },
  }),
  'main.js': `const vscode = require('vscode');
    exports.activate = () => vscode.commands.registerCommand('consumer.ask', async () => {
      const { ask } = vscode.extensions.getExtension('beckon.beckon').exports;
      const context = 'rm -rf $(pwd)/build && ' + 'echo one more word && '.repeat(6) + 'echo the-very-end';
      const answer = await ask({ type: 'choice', prompt: 'Run this?', context, options: ['Yes', 'No'] });
      require('fs').writeFileSync(process.env.HOME + '/consumed', answer);
    });`,
};

/** A list to tick, redrawn in place, which writes down what was ticked. */
const CHECKLIST = `names=(lint test build) marks=(◯ ◯ ◯) at=0
stty -icanon -echo
while :; do
  frame=$back$'\\e[?25l? Which steps? (Press <space> to select, <enter> to proceed)'
  for i in 0 1 2; do
    [ $i = $at ] && cursor=❯ || cursor=' '
    frame+=$'\\n'"$cursor\${marks[i]} \${names[i]}"
  done
  printf %s "$frame"
  back=$'\\r\\e[3A'
  IFS= read -rn1 key
  case $key in
    A) at=$((at - 1)) ;;
    B) at=$((at + 1)) ;;
    ' ') [ \${marks[at]} = ◯ ] && marks[at]=◉ || marks[at]=◯ ;;
    '') break ;;
  esac
done
echo "\${marks[*]}" > ticked
`;

const world = new World();
const confirm = (prompt) => sh.ask('TYPE: confirm', `PROMPT: ${prompt}`) + sh.take;
const repository = (name) => dirname(dirname(world.write(`${name}/.git/HEAD`, 'ref: refs/heads/main\n')));
const panes = async () => (await world.api('GET', '/panes')).body;
const paneOf = async (source, session) => {
  const find = async () => (await panes()).find((pane) => pane.source === source && pane.session === session);
  return world.pane((await until(`a pane of ${session}`, find, 60_000)).uid);
};
const openTerminal = async (pane) => (await world.api('POST', `${pane.path}/open-terminal`, {})).body;

let browser: Awaited<ReturnType<typeof launchBrowser>>;
let url: string;
let editor: EditorWindow;

beforeAll(async () => {
  world.write('bin/claude', `#!/bin/bash\n${confirm('Go on?')}echo "refused ${KEY}"; exit 3\n`, 0o755);
  world.env.PATH = join(world.dir, 'bin') + delimiter + world.env.PATH;
  world.write('.bashrc', `PS1='fresh> ' PATH='${world.env.PATH}'\n`);
  await world.start();
  [browser, url] = await Promise.all([launchBrowser(), startCodeServer(world, CONSUMER)]);
  editor = await EditorWindow.open(browser, url, repository('web-app'));
});

afterAll(async () => {
  await browser?.close();
  await world.close();
});

const expectCount = (text) => expect.poll(async () => (await editor.count.innerText()).trim()).toBe(text);

test('it finds the relay, counts the questions, and answers each kind or says why not', async () => {
  const secret = `read -rsp 'Password: ' word; echo "$word" >> got; echo; echo taken\n`;
  const pane = await world.open(confirm('One?') + confirm('Two?') + secret + sh.drain, { session: 'deploy' });
  const other = await world.open(sh.ask('TYPE: text', 'PROMPT: Branch?') + sh.take + sh.drain);
  await expectCount('2 waiting');
  await editor.count.click();
  await editor.row('Branch?').waitFor();
  await editor.row('Branch?').click();
  await editor.row('Write an answer').click();
  await editor.picker.getByText("Press 'Enter'").waitFor();
  await editor.type('fix-auth');
  await expect.poll(() => world.read('got')).toBe('fix-auth\n');
  await other.when('it to go on', ({ status }) => status !== 'waiting_input');

  await expectCount('1 waiting');
  await editor.count.click();
  await editor.row('One?').waitFor();
  await editor.page.keyboard.press('Enter');
  await world.tmux('send-keys', '-t', pane.id, 'no', 'Enter');
  await pane.waiting(({ prompt }) => prompt === 'Two?');
  await editor.row('Approve').click();
  await editor.message('The question changed before your answer arrived.');
  expect(world.read('got')).toBe('fix-auth\nno\n');

  await world.stop('SIGKILL');
  await expect.poll(() => editor.count.getAttribute('aria-label')).toContain('No relay is running');
  await world.start();
  await expectCount('1 waiting');
  await editor.count.click();
  await editor.row('Approve').click();
  await pane.waiting(({ secret }) => secret);
  await editor.page.getByText('Answered: deploy').waitFor();
  await expectCount('1 waiting');
  await editor.count.click();
  await editor.row('Type the secret').click();
  await editor.picker.locator('input[type=password]').fill('hunter2');
  await editor.page.keyboard.press('Enter');
  await editor.page.getByText('“A secret”').waitFor();
  expect(world.read('got')).toBe('fix-auth\nno\nyes\nhunter2\n');
  await expectCount('Beckon');
});

test('several options are ticked', async () => {
  await world.open(CHECKLIST);
  await expectCount('1 waiting');
  await editor.count.click();
  await editor.row('Tick the options').click();
  await editor.row('1. lint').click();
  await editor.row('3. build').click();
  await editor.picker.getByRole('button', { name: 'OK' }).click();
  await expect.poll(() => world.read('ticked')).toBe('◉ ◯ ◉\n');
  await expectCount('Beckon');
});

test('another extension asks through its exports, and the whole command is shown as it is', async () => {
  await editor.run('Ask from another extension');
  const pane = await paneOf('gateway', 'web-app');
  await expectCount('1 waiting');
  await editor.count.click();
  await editor.row('the-very-end').waitFor();
  expect(await editor.picker.innerText()).toContain('rm -rf $(pwd)/build');
  await editor.row('2. No').click();
  await expect.poll(() => world.read('consumed')).toBe('No');
  await pane.when('it to end', ({ status }) => status === 'exited');
});

test('an agent in a terminal is reported once, and jump-back finds its terminal and its window', async () => {
  await world.beckon(['shim', 'install', 'claude']);
  await editor.openTerminal('plain');
  await editor.type(`cd ${repository('api')} && claude`);
  const plain = await paneOf('gateway', 'api');
  expect(await plain.get()).toMatchObject({ agent: 'claude', status: 'running' });

  const second = await EditorWindow.open(browser, url, repository('docs'));
  await second.openTerminal('shimmed');
  await second.type(`PATH=${world.home}/shims:$PATH claude`);
  const shimmed = await paneOf('terminal', 'docs');
  await second.openTerminal('other');
  await editor.openTerminal('attached');
  await editor.type(`tmux -S ${world.socket} attach -t hold`);
  await until('the client', () => world.tmux('list-clients'));
  await plain.when('it to be quiet', ({ detail }) => detail === 'possibly_waiting');

  await expect.poll(() => openTerminal(shimmed)).toEqual({ opened: true, message: 'Shown in code-server.' });
  await expect.poll(second.focusedTerminal).toContain('shimmed>');
  expect(await editor.focusedTerminal()).toContain('[hold]');
  await expect.poll(() => openTerminal(plain)).toEqual({ opened: true, message: 'Shown in code-server.' });
  await expect.poll(editor.focusedTerminal).toContain('plain>');
  await editor.type('yes');
  const failed = await plain.when('it to fail', ({ status }) => status === 'error');
  expect(failed.exit_code).toBe(3);
  expect(failed.lines.at(-1)).toMatch(/^refused /);
  expect(JSON.stringify(failed)).not.toContain(KEY);

  const inTmux = await world.open(sh.drain, { session: 'work' });
  await inTmux.listed();
  expect((await openTerminal(inTmux)).message).toBe('Selected in tmux, in code-server.');
  await expect.poll(editor.focusedTerminal).toContain('[work]');

  await second.type('yes');
  await shimmed.when('it to fail', ({ status }) => status === 'error');
  expect((await panes()).filter(({ session }) => session === 'docs')).toHaveLength(1);
  await second.page.close();
});

test('it pairs with another relay by link, keeps the token out of files, and says when that is revoked', async () => {
  const remote = new World();
  world.cleanUps.push(() => remote.close());
  await remote.start();
  await remote.open(confirm('Far away?') + sh.drain);
  const { code } = (await remote.api('POST', '/pairings', {})).body;
  await editor.run('Beckon: Pair with a Link');
  await editor.picker.getByText('Paste the link').waitFor();
  await editor.type(`${remote.url}/#pair=${code}`);
  await expectCount('1 waiting');
  await editor.count.click();
  await editor.row('Approve').click();
  await expect.poll(() => remote.read('got')).toBe('yes\n');
  expect((await remote.api('GET', '/audit')).body[0].device).toMatch(/^code-server on /);

  await editor.page.reload();
  await remote.open(confirm('Still there?') + sh.drain);
  await expectCount('1 waiting');
  const files = readdirSync(join(world.dir, 'editor/User'), { recursive: true, withFileTypes: true });
  const texts = files
    .filter((file) => file.isFile())
    .map((file) => readFileSync(join(file.parentPath, file.name), 'utf8'));
  expect(texts.join()).not.toContain(`${remote.url}/`);

  const [device] = (await remote.api('GET', '/devices')).body;
  await remote.api('DELETE', `/devices/${device.id}`);
  await expect.poll(() => editor.count.getAttribute('aria-label')).toContain('revoked');
  await editor.run('Beckon: Unpair');
  await expect.poll(() => editor.count.getAttribute('aria-label')).toContain('No open questions');
});
