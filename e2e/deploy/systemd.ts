import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { until, type World } from '../support/world.ts';

const SYSTEMD = ['/usr/lib/systemd/systemd', '/lib/systemd/systemd'].find(existsSync);
const CGROUPS = ['/sys/fs/cgroup/unified', '/sys/fs/cgroup'].find((root) =>
  existsSync(join(root, 'cgroup.procs')),
);

export const canRunSystemd = Boolean(SYSTEMD && CGROUPS) && process.getuid?.() === 0;

/** A manager takes over every process of the cgroup that it starts in. So it gets a new one, and sees no other. */
const ENTER = 'echo $$ > "$1/cgroup.procs" && exec unshare --mount --cgroup sh -ec "$2" sh "$3"';
const BOOT = `mount -t tmpfs none /run; mkdir -p /run/systemd/system
mount -t tmpfs none /sys/fs/cgroup; mount -t cgroup2 none /sys/fs/cgroup; exec "$1" --user --log-target=console`;

/** A real user manager that knows only the world's units. The world's commands reach it from then on. */
export async function startSystemd(world: World) {
  const cgroup = join(CGROUPS ?? '', basename(world.dir));
  const runtime = join(world.dir, 'run');
  mkdirSync(runtime, { mode: 0o700 });
  mkdirSync(cgroup);
  world.write('units/basic.target', '[Unit]\n');
  world.write('units/default.target', '[Unit]\nRequires=basic.target\n');
  world.env.XDG_RUNTIME_DIR = runtime;
  const units = [join(world.dir, '.config/systemd/user'), join(world.dir, 'units')].join(':');
  const env = {
    PATH: '/usr/sbin:/usr/bin:/bin',
    HOME: world.dir,
    XDG_RUNTIME_DIR: runtime,
    SYSTEMD_UNIT_PATH: units,
  };
  const options = { env, extendEnv: false, reject: false, all: true } as const;
  const manager = execa('sh', ['-c', ENTER, 'sh', cgroup, BOOT, SYSTEMD ?? ''], options);
  onTestFinished(async ({ task }) => {
    writeFileSync(join(cgroup, 'cgroup.kill'), '1');
    const { all } = await manager;
    if (task.result?.state === 'fail') console.error(`systemd said:\n${all}`);
    await until('its cgroup to go', () => removeCgroup(cgroup));
  });

  const systemctl = (...args: string[]) => execa('systemctl', ['--user', ...args], { env, extendEnv: false });
  await until('systemd to start', () => systemctl('is-active', 'default.target'));
  return { systemctl, cgroupOf: (pid: string) => readFileSync(`/proc/${pid}/cgroup`, 'utf8') };
}

function removeCgroup(folder: string): true {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) removeCgroup(join(folder, entry.name));
  }
  rmdirSync(folder);
  return true;
}
