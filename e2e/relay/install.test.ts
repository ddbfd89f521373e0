import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { test } from '../support/test.ts';
import { ROOT } from '../support/world.ts';

const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));

test('the packed product serves the app and the demo outside the checkout', async ({ world }) => {
  // Packing runs `prepare`, which would rebuild dist under the other tests. A copy has been built already.
  const copy = join(world.dir, 'copy');
  for (const name of ['bin', 'dist/server', 'dist/pwa', 'LICENSE']) {
    cpSync(join(ROOT, name), join(copy, name), { recursive: true });
  }
  world.write('copy/package.json', JSON.stringify({ ...manifest, scripts: {} }));
  const { stdout: tarball } = await execa('npm', ['pack', '--silent'], { cwd: copy });
  await execa('tar', ['-xzf', join(copy, tarball)], { cwd: world.dir });

  // Its declared dependencies and nothing else, as an install would give it, but with no network.
  const installed = join(world.dir, 'package');
  mkdirSync(join(installed, 'node_modules'));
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
});
