import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { loadSettings } from '../config/settings.ts';
import { thisMachine } from '../machines/local.ts';
import { Launchers } from './launchers.ts';
import { siteHere } from './site.ts';

const home = mkdtempSync(join(tmpdir(), 'beckon-'));
afterAll(() => rmSync(home, { recursive: true }));
writeFileSync(join(home, 'claude'), '', { mode: 0o755 });

function load(yaml) {
  writeFileSync(join(home, 'config.yaml'), yaml);
  const settings = loadSettings({}, { BECKON_HOME: home });
  return new Launchers(settings.launch, siteHere(settings, thisMachine({ PATH: home })));
}

const commandOf = (launchers, wish) => launchers.commandFor({ cwd: '/w', way: 'start', ...wish }, '/run');

test('permissions are skipped only when asked for', async () => {
  const launchers = load('agents: { claude: { args: [--model, opus] } }');
  const { argv, sessionId } = await commandOf(launchers, { agent: 'claude', prompt: 'Hi' });
  expect(argv).toEqual(['claude', '--session-id', sessionId, '--model', 'opus', '--', 'Hi']);
  const bold = await commandOf(launchers, { agent: 'claude', skipPermissions: true });
  expect(bold.argv.at(-1)).toBe('--dangerously-skip-permissions');
});

test.for(['-rf', '!ls', '/clear', ' # note', '@file'])('the prompt %j stays text', async (prompt) => {
  const launchers = load('agents: { mine: { command: [claude, "{prompt}"] } }');
  expect((await commandOf(launchers, { agent: 'mine', prompt })).argv[1]).toBe(`Task: ${prompt}`);
});

test("an agent of the user's own gets its words filled in once", async () => {
  const command = '[claude, "{flags}", "--in={cwd}", "{prompt}", "{other}"]';
  const launchers = load(`agents: { mine: { command: ${command}, skip_permissions: [-y], env: { A: 1 } } }`);
  const prompt = 'Print {cwd} and $& here';
  expect(await commandOf(launchers, { agent: 'mine', prompt, skipPermissions: true })).toMatchObject({
    argv: ['claude', '-y', '--in=/w', prompt, '{other}'],
    env: { A: '1' },
    files: { '/run/prompt.md': prompt },
  });
  expect(launchers.can('mine', 'fork')).toBe(false);
});

test('an agent that is unknown or not installed is named', async () => {
  const launchers = load('');
  expect([launchers.usual, launchers.choose('Codex')]).toEqual(['claude', 'codex']);
  expect(() => launchers.choose('constructor')).toThrow('Choose one of claude, codex, gemini, opencode');
  await expect(commandOf(launchers, { agent: 'codex' })).rejects.toThrow("codex is not on the relay's PATH");
});

test.for([
  ['agents: { mine: { command: my-agent --go } }', 'agents.mine.command: expected a list of words'],
  ['agents: { mine: { command: [my-agent, {prompt}] } }', 'Put one with braces in quotes'],
  ['agents: { mine: { command: [my-agent] } }', 'expected "{prompt}" in it'],
  ['agents: { mine: { args: [-v] } }', 'agents.mine: expected a command'],
  ['agents: { "my agent": { command: [a, "{prompt}"] } }', 'expected a name of letters'],
  ['mcp_servers: { docs: {} }', 'give either command or url'],
  ['tasks: { max_agents: 0 }', 'tasks.max_agents: expected a whole number from 1 to 100'],
])('%j is refused', ([yaml, message]) => {
  expect(() => load(yaml)).toThrow(message);
});
