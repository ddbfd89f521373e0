import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { installFromCondaForge } from './lib/conda.js';
import { attempt, fail, fromRoot, root } from './lib/project.js';
import { buildIfChanged, installDependencies, requireNode } from './lib/setup.js';
import { ensureProgram, findChromium, findProgram } from './lib/system-packages.js';
import { baseImage, openTofu, unpackedPrograms } from './lib/workspace-lab.js';

requireNode();
process.env.PATH = [process.env.PATH, '/usr/sbin'].join(delimiter);
if (process.getuid() !== 0 || !findProgram('apt-get'))
  fail('These tests start a Docker engine of their own, which takes root on Debian.');
const basics = [
  ...['tmux', 'git', 'openssl'].map((name) => ensureProgram(name)),
  ensureProgram('iproute2', () => findProgram('ip')),
  ensureProgram('chromium', findChromium),
];
if (!basics.every(Boolean)) process.exit(1);
installDependencies();
buildIfChanged();

const ttyd = fromRoot('dist/ttyd');
process.env.PATH += delimiter + join(ttyd, 'bin');
if (!findProgram('ttyd')) installFromCondaForge('ttyd', ttyd);

const programs = unpackedPrograms();
const parts = { LAB_PROGRAMS: programs, LAB_TOFU: openTofu(), LAB_IMAGE: baseImage(programs) };
const folder = mkdtempSync(join(tmpdir(), 'beckon-lab-'));

// `--run COMMAND…` runs something else than the tests in the lab, such as a shell.
const [first, ...rest] = process.argv.slice(2);
const vitest = [fromRoot('node_modules/.bin/vitest'), 'run', '--project', 'workspaces'];
const command = first === '--run' ? rest : [...vitest, ...process.argv.slice(2)];

// With the first process of its own namespace, the kernel ends all that the lab started, and undoes its mounts and links.
const namespaces = ['--net', '--mount', '--pid', '--mount-proc', '--kill-child'];
const lab = spawn('unshare', [...namespaces, 'sh', fromRoot('e2e/workspaces/lab-host.sh'), ...command], {
  cwd: root,
  stdio: 'inherit',
  env: { ...process.env, ...parts, LAB: folder },
});
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => lab.kill('SIGKILL'));
const [status] = await once(lab, 'exit');

// A control group can be removed only once its last process has gone.
const groups = ['/sys/fs/cgroup', '-depth', '-type', 'd', '-path', `*/${basename(folder)}*`, '-delete'];
for (let tries = 0; tries < 50 && !attempt('find', groups, { stdio: 'ignore' }); tries++) await sleep(200);
rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
process.exit(status ?? 1);
