import { lstatSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect } from 'vitest';
import { consult } from '../support/doctor.ts';
import { newestSession, Tab } from '../support/terminal.ts';
import { test } from '../support/test.ts';
import { sh } from '../support/world.ts';

const START_FILES = { bash: '.bashrc', zsh: '.zshrc', fish: '.config/fish/config.fish' };
const FUNCTIONS = {
  bash: (body) => `claude() { ${body} "$@"; }`,
  zsh: (body) => `claude() { ${body} "$@"; }`,
  fish: (body) => `function claude; ${body} $argv; end`,
};

/** A `claude` that notes each launch, and whether it had a terminal of Beckon's. */
function putAgent(world, rest = '') {
  world.env.PATH = `${join(world.dir, 'bin')}:${process.env.PATH}`;
  const note = `printf '%s\\n' "\${BECKON_TTY:+proxied }$*" >> "$HOME/launches"`;
  return world.write('bin/claude', `#!/bin/bash\n${note}\n${rest}`, 0o755);
}

async function install(world, rest) {
  putAgent(world, rest);
  expect((await world.beckon(['shim', 'install', 'claude'])).exitCode).toBe(0);
  world.env.PATH = `${join(world.home, 'shims')}:${world.env.PATH}`;
}

const inTab = (world, script, env) => new Tab(world, ['sh', '-c', script], { env }).ended;

describe.for(Object.keys(START_FILES))('in %s', (shell) => {
  const startFile = START_FILES[shell];
  const useShell = async (world) => {
    world.env.SHELL = (await execa('sh', ['-c', `command -v ${shell}`])).stdout;
    // With these there, fish leaves no process behind that reads the manuals.
    mkdirSync(join(world.dir, '.local/share/fish/generated_completions'), { recursive: true });
    mkdirSync(join(world.dir, '.cache/fish/generated_completions'), { recursive: true });
  };

  test('the line puts a typed `claude` into the inbox, and removal leaves the file as it was', async ({
    world,
  }) => {
    await useShell(world);
    world.env.BECKON_HOME = join(world.dir, "it's a $tate");
    putAgent(world, sh.ask('TYPE: text', 'PROMPT: Name?') + sh.take);
    world.write(startFile, '# mine\n');
    for (const _ of [1, 2]) await world.beckon(['shim', 'install', '--yes']);
    expect(world.read(startFile)).toMatch(/^# mine\n.*PATH.*\n$/);

    symlinkSync(world.env.BECKON_HOME, world.home);
    await world.start();
    const tab = new Tab(world, [shell, '-i']);
    tab.type("claude 'two words'\r");
    const pane = await newestSession(world);
    await pane.answer({ type: 'text', value: 'Ada', prompt_id: (await pane.waiting()).prompt_id });
    await expect.poll(() => world.read('got')).toBe('Ada\n');
    expect(world.read('launches')).toBe('proxied two words\n');

    await world.beckon(['shim', 'remove']);
    expect(world.read(startFile)).toBe('# mine\n');
  });

  test('the doctor finds a wrong order, an alias and a function that bypass it', async ({ world }) => {
    await useShell(world);
    const real = putAgent(world);
    await world.beckon(['shim', 'install', '--yes', 'claude']);
    const line = world.read(startFile);
    const verdictWith = async (more) => {
      world.write(startFile, `echo Welcome\n${line}${more}\n`);
      const [{ state, message }] = JSON.parse(
        (await world.beckon(['shim', 'status', '--json'])).stdout,
      ).findings;
      return `${state}: ${message}`;
    };
    expect(await verdictWith("alias claude='claude --verbose'")).toMatch(/^ok/);
    expect(await verdictWith(FUNCTIONS[shell]('command claude'))).toMatch(/^ok/);
    expect(await verdictWith(`alias claude=${real}`)).toMatch(/^fail: .*(alias|function).* bypasses/);
    expect(await verdictWith(FUNCTIONS[shell](real))).toMatch(/^fail: .*function claude bypasses/);
    await verdictWith(line.replace(join(world.home, 'shims'), join(world.dir, 'bin')));
    expect((await consult(world)).of('shim')).toContain(`fail: In ${shell}, ${real} comes before the shim`);
  });
});

test.for([
  ['looks along PATH', 'for each in $(type -aP claude); do [ "$each" -ef "$0" ] || exec "$each" "$@"; done'],
  ['knows the path of the shim', 'exec "$BECKON_HOME/shims/claude" "$@"'],
])('with another wrapper that %s, before or after it, there is one launch', async ([, script], { world }) => {
  await install(world);
  world.write('other/claude', `#!/bin/bash\n${script}`, 0o755);
  const [shims, ...rest] = world.env.PATH.split(':');
  const other = join(world.dir, 'other');
  await inTab(world, 'claude before', { PATH: [other, shims, ...rest].join(':') });
  await inTab(world, 'claude after', { PATH: [shims, other, ...rest].join(':') });
  expect(world.read('launches')).toBe('proxied before\nproxied after\n');
});

test('agents that start one another through their shims each find the real program', async ({ world }) => {
  await install(world, '[ "$1" = inner ] || "$BECKON_HOME/shims/codex"');
  world.write('bin/codex', '#!/bin/sh\n"$BECKON_HOME/shims/claude" inner', 0o755);
  await world.beckon(['shim', 'install', 'codex']);
  await inTab(world, 'claude outer');
  expect(world.read('launches')).toBe('proxied outer\nproxied inner\n');
});

test('with nothing but wrappers it ends, and says why', async ({ world }) => {
  await install(world, 'exec "$BECKON_HOME/shims/claude"');
  const PATH = [join(world.home, 'shims'), join(world.dir, 'bin')].join(':');
  const { exitCode, stderr } = await execa('claude', { env: { ...world.env, PATH }, reject: false });
  expect([exitCode, stderr]).toEqual([127, expect.stringContaining('no real claude on PATH')]);
});

test('it steps aside without a terminal, in watched tmux, and when Beckon is gone', async ({ world }) => {
  await install(world);
  await world.start();
  await inTab(world, 'claude piped | cat');
  const pane = await world.open('claude watched; echo "$TMUX" > tmux; exec sleep 900');
  await expect.poll(() => world.read('tmux')).not.toBe('');
  await inTab(world, 'claude editor', { TMUX: world.read('tmux').trim(), TMUX_PANE: pane.id });
  await inTab(world, `tmux -S other.sock -f /dev/null new 'claude unwatched'`);
  world.write('state/shims/claude', world.read('state/shims/claude').replace('shim-run.js', 'gone.js'));
  await inTab(world, 'claude gone');
  expect(world.read('launches')).toBe('piped\nwatched\nproxied editor\nproxied unwatched\ngone\n');
});

test('a real program in its folder is neither overwritten nor removed', async ({ world }) => {
  const real = putAgent(world);
  mkdirSync(join(world.home, 'shims'), { recursive: true });
  symlinkSync(real, join(world.home, 'shims/claude'));
  expect((await world.beckon(['shim', 'install', 'claude'])).stderr).toContain("is not a shim of Beckon's");
  expect((await world.beckon(['shim', 'install', '../bin/claude'])).stderr).toContain(
    'not the name of a command',
  );
  await world.beckon(['shim', 'remove', 'claude']);
  expect(lstatSync(join(world.home, 'shims/claude')).isSymbolicLink()).toBe(true);
  expect(world.read('bin/claude')).toContain('launches');
});
