import { cpSync, mkdirSync, readFileSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { test } from '../support/test.ts';
import { ROOT } from '../support/world.ts';

const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));

test('the packed product serves the app and the demo outside the checkout', async ({ world }) => {
  // Packing runs `prepare`, which would rebuild dist under the other tests. A copy has been built already.
  const copy = join(world.dir, 'copy');
  for (const name of [...manifest.files.filter((pattern) => !pattern.includes('*')), 'LICENSE']) {
    cpSync(join(ROOT, name), join(copy, name), { recursive: true });
  }
  world.write('copy/package.json', JSON.stringify({ ...manifest, scripts: {} }));
  const { stdout: tarball } = await execa('npm', ['pack', '--silent'], { cwd: copy });
  await execa('tar', ['-xzf', join(copy, tarball)], { cwd: world.dir });

  // Its declared dependencies and nothing else, as an install would give it, but with no network.
  const installed = join(world.dir, 'package');
  mkdirSync(join(installed, 'node_modules/@lydell'), { recursive: true });
  for (const name of Object.keys(manifest.dependencies)) {
    symlinkSync(join(ROOT, 'node_modules', name), join(installed, 'node_modules', name));
  }
  world.bin = join(installed, manifest.bin.beckon);
  await world.start({ flags: ['--demo'], tmux: false });

  expect((await world.api('GET', '/', undefined, {})).body).toContain('<script');
  await world.pane('demo:%0').waiting();
  expect((await world.beckon(['status'])).stdout).toContain('waiting');
  expect(world.read('package/dist/server/licenses.md')).toMatch(
    /## hono [\s\S]*Permission is hereby granted/,
  );
  expect(world.read('package/dist/pwa/licenses.md')).toContain('## lit-html');
  expect(world.read('package/server/deploy/traefik/beckon.yml')).toContain('forwardAuth');
  expect((await world.api('GET', '/extension/beckon-firefox.zip', undefined, {})).body).toMatch(/^PK/);
  expect((await world.api('GET', '/editor/beckon.vsix', undefined, {})).body).toMatch(
    /^PK[\s\S]*extension\/extension\.cjs/,
  );
  expect(world.read('package/dist/extension/chrome/licenses.md')).toContain('## lit-html');
  const { version, permissions, content_scripts } = JSON.parse(
    world.read('package/dist/extension/chrome/manifest.json'),
  );
  expect([version, permissions, content_scripts]).toEqual([
    manifest.version,
    ['alarms', 'notifications', 'storage'],
    undefined,
  ]);
  await useSdk(world, installed);
});

/** As another project would: its types are checked without Node's own, and then it runs. */
async function useSdk(world, installed) {
  const lines = [
    "import { ask } from 'beckon';",
    "import { Session } from 'beckon/sdk';",
    "const place = await ask({ type: 'choice', prompt: 'Where?', options: ['here', 'there'] });",
    'console.log(place, typeof Session);',
  ];
  const typed = [
    "const narrowed: 'here' | 'there' = place;",
    '// @ts-expect-error',
    "const wrong: string = await new Session().ask({ type: 'confirm', prompt: narrowed });",
  ];
  const cwd = join(world.dir, 'project');
  world.write('project/use.mjs', lines.join('\n'));
  world.write('project/use.mts', [...lines, ...typed].join('\n'));
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(installed, join(cwd, 'node_modules/beckon'));
  await execa(
    join(ROOT, 'node_modules/.bin/tsc'),
    ['--strict', '--noEmit', '--module', 'nodenext', 'use.mts'],
    { cwd },
  );
  const running = execa(process.execPath, ['use.mjs'], {
    cwd,
    env: world.env,
    extendEnv: false,
    timeout: 60_000,
  });
  await world.pane('gateway:%1').waiting();
  await world.pane('gateway:%1').answer({ type: 'choice', value: 2 });
  expect((await running).stdout).toBe('there function');
}

/** Runs code against a copy of the scripts, whose project is then the world's folder. */
function runScript(world, code, env = {}) {
  cpSync(join(ROOT, 'scripts'), join(world.dir, 'scripts'), { recursive: true });
  cpSync(join(ROOT, 'package.json'), join(world.dir, 'package.json'));
  return execa(process.execPath, [world.write('trial.js', code)], { env, reject: false });
}

test('work is redone when its inputs differ or it failed, whatever their times', async ({ world }) => {
  const attempt = async (work = '') => {
    const code = `import { unlessDone } from './scripts/lib/stamps.js';
      unlessDone('stamp', ['src'], () => { console.log('built'); ${work} });`;
    return (await runScript(world, code)).stdout;
  };
  const source = world.write('src/deep/a.ts', 'one');
  expect(await attempt()).toBe('built');
  utimesSync(source, 1, 1);
  expect(await attempt()).toBe('');
  utimesSync(world.write('src/deep/a.ts', 'two'), 1, 1);
  expect(await attempt('process.exit(1)')).toBe('built');
  world.write('src/deep/a.ts', 'one');
  expect(await attempt()).toBe('built');
});

test('a missing tmux is installed where that takes no password, or else the line is printed', async ({
  world,
}) => {
  const bin = join(world.dir, 'path');
  const installsTmux = `[ "$1" = install ] && /bin/cp ${bin}/apt-get ${bin}/tmux; exit 0`;
  world.write('path/apt-get', `#!/bin/sh\n${installsTmux}\n`, 0o755);
  symlinkSync('/bin/sh', join(bin, 'sh'));
  const code = `import { ensureProgram } from './scripts/lib/system-packages.js';
    process.getuid = () => 1000;
    console.log(ensureProgram('tmux'));`;

  const withoutSudo = await runScript(world, code, { PATH: bin });
  expect(withoutSudo.stdout).toBe('undefined');
  expect(withoutSudo.stderr).toMatch(
    /Install it with:\s+sudo apt-get update && sudo apt-get install .* tmux/,
  );

  world.write('path/sudo', '#!/bin/sh\n[ "$1" = -n ] || exec "$@"\n', 0o755);
  const withSudo = await runScript(world, code, { PATH: bin });
  expect(withSudo.stdout).toBe(join(bin, 'tmux'));
  expect(withSudo.stderr).toContain('is being installed');
});
