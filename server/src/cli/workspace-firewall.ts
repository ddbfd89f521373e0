import type { Firewall, Workspace } from '@beckon/shared/protocol/workspaces';
import { execa } from 'execa';
import { APPLY_COMMAND, applyScript, firewallRules, removeScript } from '../workspaces/firewall.ts';
import { confirm } from './confirm.ts';
import { printable } from './output.ts';
import { callRelay } from './relay-client.ts';

const ON_THIS_MACHINE = /^(unix:|tcp:\/\/(localhost|127\.[\d.]+|\[::1\])(:|\/|$))/;
const ELSEWHERE = "Run them on the engine's machine: beckon workspace firewall --script | ssh HOST sudo sh";
/** The status with which the script ends where no engine has made its chain. */
const NO_ENGINE = 90;
const REQUIRE_ENGINE = `PATH="$PATH:/usr/sbin:/sbin"
iptables -w -S INPUT >/dev/null || exit
iptables -w -S DOCKER-USER >/dev/null 2>&1 || exit ${NO_ENGINE}
`;

interface Flags {
  readonly apply?: boolean;
  readonly remove?: boolean;
  readonly script?: boolean;
  readonly yes?: boolean;
}

/** It needs no relay and no settings, so it does the same under sudo. */
export async function workspaceFirewall({ apply, remove, script, yes }: Flags): Promise<void> {
  if (script) return void process.stdout.write(remove ? removeScript() : applyScript());
  console.log("These rules confine every workspace. They belong on the Docker engine's machine:\n");
  console.log(
    `${firewallRules()
      .map((rule) => `  ${rule}\n`)
      .join('')}`,
  );
  if (!apply && !remove) {
    await printStates();
    return console.log(`Nothing was changed. To apply them: ${APPLY_COMMAND}`);
  }

  const { DOCKER_HOST } = process.env;
  if (DOCKER_HOST && !ON_THIS_MACHINE.test(DOCKER_HOST))
    throw new Error(`DOCKER_HOST names another machine, so nothing was changed. ${ELSEWHERE}`);
  const question = remove ? "Remove them, and let agents reach this machine's services?" : 'Apply them here?';
  if (!yes && !(await confirm(question))) throw new Error('Nothing was changed.');
  await runAsRoot(remove ? removeScript() : REQUIRE_ENGINE + applyScript());
  const lasting =
    'They are applied until the next boot. To keep them, see "The firewall" in docs/workspaces.md.';
  console.log(remove ? 'They are removed.' : lasting);
  await printStates();
}

async function runAsRoot(script: string): Promise<void> {
  const [program = '', ...args] = [...(process.getuid?.() === 0 ? [] : ['sudo']), 'sh', '-c', script];
  const { failed, exitCode, code } = await execa(program, args, { stdio: 'inherit', reject: false });
  if (code === 'ENOENT') throw new Error('There is no sudo. Run this command as root.');
  if (exitCode === NO_ENGINE)
    throw new Error(`iptables has no chain DOCKER-USER here, so no Docker engine uses it. ${ELSEWHERE}`);
  if (failed)
    throw new Error('The rules could not all be changed. Mend what is said above, and run this again.');
}

/** Asking also lets the relay know at once. */
async function printStates(): Promise<void> {
  const workspaces = await callRelay<Workspace[]>('/workspaces').catch(() => []);
  for (const { name } of workspaces.filter(({ status }) => status === 'running')) {
    const { state } = await callRelay<Firewall>(`/workspaces/${name}/firewall`);
    console.log(printable(`Tried from inside ${name}: ${state}.`));
  }
}
