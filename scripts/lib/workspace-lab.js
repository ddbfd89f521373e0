import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { installFromCondaForge } from './conda.js';
import { attempt, run, TO_STDERR } from './project.js';
import { findProgram } from './system-packages.js';

// What the workspaces' tests need and a machine seldom has. Each part is made once, and shared by every checkout.

const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'beckon/workspace-lab');
const PACKAGE_OF_PROGRAM = {
  dockerd: 'docker.io',
  iptables: 'iptables',
  ssh: 'openssh-client',
  sshd: 'openssh-server',
  tini: 'tini',
  mmdebstrap: 'mmdebstrap',
};
/** What the tests need of the template's Dockerfiles, and iptables, for a test to try from inside. */
const IMAGE_PACKAGES =
  'ca-certificates,curl,git,iptables,less,netcat-openbsd,openssh-client,openssl,procps,squid-openssl,tmux';

/** Gives a folder to lay over /usr. Installing the packages would start Docker and sshd, now and at every boot. */
export function unpackedPrograms() {
  const missing = Object.keys(PACKAGE_OF_PROGRAM).filter((program) => !findProgram(program));
  const packages = missing.map((program) => PACKAGE_OF_PROGRAM[program]);
  return cached('programs', packages, (folder) => {
    const downloads = join(folder, 'downloads');
    mkdirSync(join(downloads, 'partial'), { recursive: true });
    const only = ['--download-only', '-o', `Dir::Cache::archives=${downloads}`, '-o', 'Debug::NoLocking=1'];
    const download = ['install', '-y', '--no-install-recommends', ...only, ...packages];
    if (!attempt('apt-get', download, TO_STDERR)) {
      run('apt-get', ['update'], TO_STDERR);
      run('apt-get', download, TO_STDERR);
    }
    for (const file of readdirSync(downloads).filter((name) => name.endsWith('.deb')))
      run('dpkg-deb', ['--extract', join(downloads, file), folder], TO_STDERR);
    rmSync(downloads, { recursive: true });
    mkdirSync(join(folder, 'usr/sbin'), { recursive: true });
    for (const name of ['bin', 'sbin', 'lib'].filter((name) => existsSync(join(folder, name))))
      run('cp', ['-a', join(folder, name), join(folder, 'usr')]);
    // The package's own script makes these links.
    for (const name of packages.includes('iptables') ? ['iptables', 'iptables-save', 'ip6tables'] : [])
      run('ln', ['-s', 'xtables-nft-multi', join(folder, 'usr/sbin', name)]);
  });
}

/** Gives a folder with bin/tofu, and the Docker provider in mirror/. */
export function openTofu() {
  return cached('tofu', [], (folder) => {
    installFromCondaForge('opentofu', join(folder, 'tofu'));
    installFromCondaForge('terraform-provider-docker', join(folder, 'provider'));
    cpSync(join(folder, 'tofu/bin/tofu'), join(folder, 'bin/tofu'));
    const plugins = join(folder, 'provider/plugins');
    const [host] = readdirSync(plugins);
    // conda-forge files it under Terraform's host and another owner.
    const mirrored = join(
      folder,
      'mirror',
      host.replace('terraform.io', 'opentofu.org'),
      'kreuzwerker/docker',
    );
    cpSync(join(plugins, host, 'hashicorp/docker'), mirrored, { recursive: true });
    for (const name of ['tofu', 'provider']) rmSync(join(folder, name), { recursive: true });
  });
}

/** Gives a tar file of this Debian release with this Node, so that no image is pulled. */
export function baseImage(programs) {
  const folder = cached('image', [IMAGE_PACKAGES, process.version], (folder) => {
    const format = ['--format', '$(CODENAME) $(REPO_URI)', 'Origin: Debian', 'Label: Debian'];
    const targets = execFileSync('apt-get', ['indextargets', ...format], { encoding: 'utf8' });
    const [release, mirror] = targets.split('\n')[0].split(' ');
    const unread = ['doc', 'man', 'locale', 'info'].map(
      (name) => `--dpkgopt=path-exclude=/usr/share/${name}/*`,
    );
    const addNode = [`upload ${process.execPath} /usr/local/bin/node`, 'chmod 755 "$1/usr/local/bin/node"'];
    const args = [
      '--variant=apt',
      `--include=${IMAGE_PACKAGES}`,
      ...unread,
      ...addNode.map((hook) => `--customize-hook=${hook}`),
      release,
      join(folder, 'base.tar'),
      mirror,
    ];
    const env = { ...process.env, PATH: [process.env.PATH, join(programs, 'usr/bin')].join(delimiter) };
    run('unshare', ['--mount', 'mmdebstrap', ...args], { ...TO_STDERR, env });
  });
  return join(folder, 'base.tar');
}

/** The folder gets its name only once it is whole, so a run that fails or runs beside this one finds no half of it. */
function cached(name, inputs, make) {
  const key = createHash('sha256').update(inputs.join()).digest('hex').slice(0, 8);
  const folder = join(CACHE, `${name}-${key}`);
  if (existsSync(folder)) return folder;
  console.error(`Preparing ${folder}…`);
  const draft = `${folder}.${process.pid}`;
  process.once('exit', () => rmSync(draft, { recursive: true, force: true }));
  mkdirSync(draft, { recursive: true });
  make(draft);
  writeFileSync(join(draft, 'inputs'), `${inputs.join('\n')}\n`);
  if (!existsSync(folder)) renameSync(draft, folder);
  return folder;
}
