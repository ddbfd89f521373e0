import type { AgentHooks, HooksStatus } from '@beckon/shared/protocol/hooks';
import { createTwoFilesPatch } from 'diff';
import { findHome } from '../config/home.ts';
import { HOOKED_AGENTS, type HookedAgent, isHookedAgent } from '../hooks/events.ts';
import { type Change, Installer } from '../hooks/install/installer.ts';
import { isOnPath } from '../hooks/install/targets.ts';
import { redactText } from '../terminal/redact.ts';
import { confirm } from './confirm.ts';
import { age, printable, printableLines, printJson, warn } from './output.ts';
import { callRelay } from './relay-client.ts';
import { printTable } from './table.ts';

interface ChangeFlags {
  readonly dryRun?: boolean;
  readonly yes?: boolean;
}

const STATE_WORDS: Readonly<Record<AgentHooks['state'], string>> = {
  installed: 'installed',
  outdated: 'out of date',
  not_installed: 'not installed',
  no_agent: 'agent not found',
  unreadable: 'unreadable',
};

export async function installHooks(names: readonly string[], flags: ChangeFlags): Promise<void> {
  const installer = new Installer(findHome(), process.env);
  const agents = chosen(names).filter((agent) => names.length > 0 || installer.target(agent).isFound);
  if (agents.length === 0) throw new Error(`No agent was found here. Name one: ${HOOKED_AGENTS.join(', ')}.`);
  if (!isOnPath('curl', process.env))
    throw new Error('Hooks need curl, which is not on the PATH. Install it first.');

  const changes = eachOrWarn(installer, agents, (agent) => installer.planInstall(installer.target(agent)));
  if (!(await agreeTo(changes, flags))) return;
  for (const change of changes) {
    const { agent, advice = '' } = change.target;
    eachOrWarn(installer, [agent], () => {
      installer.install(change);
      const done = `installed. They start with its next session. ${advice}`.trimEnd();
      console.log(`${agent}: ${change.after === change.before ? 'already installed.' : done}`);
    });
  }
}

export async function removeHooks(names: readonly string[], flags: ChangeFlags): Promise<void> {
  const installer = new Installer(findHome(), process.env);
  const changes = eachOrWarn(installer, chosen(names), (agent) =>
    installer.planRemoval(installer.target(agent)),
  );
  if (!(await agreeTo(changes, flags))) return;
  for (const change of changes) {
    const { agent } = change.target;
    eachOrWarn(installer, [agent], () => {
      installer.remove(change);
      console.log(`${agent}: ${change.after === change.before ? 'no hooks to remove' : 'removed'}.`);
    });
  }
}

export async function showHooks(names: readonly string[], flags: { json?: boolean }): Promise<void> {
  const installer = new Installer(findHome(), process.env);
  const wanted = chosen(names);
  // The files are read from here, since the relay may have another environment, or not be running.
  const relay = await callRelay<HooksStatus>('/hooks', { timeoutMs: 3000 }).catch(() => undefined);
  const agents = wanted.map((agent) => ({
    ...installer.status(agent),
    last_report_at: relay?.agents.find((known) => known.agent === agent)?.last_report_at,
  }));
  if (flags.json) return printJson({ agents, fault: relay?.fault });

  printTable([
    ['AGENT', 'HOOKS', 'LAST REPORT', 'FILE'],
    ...agents.map(({ agent, state, last_report_at, path }) => [
      agent,
      STATE_WORDS[state],
      last_report_at ? `${age(last_report_at)} ago` : '-',
      path,
    ]),
  ]);
  for (const { path, message } of agents) if (message) warn(`${path}: ${message}.`);
  if (agents.some(({ state }) => state === 'outdated'))
    warn('`beckon hooks install` brings them up to date.');
  if (relay?.fault) warn(relay.fault);
}

function chosen(names: readonly string[]): HookedAgent[] {
  const unknown = names.find((name) => !isHookedAgent(name));
  if (unknown !== undefined)
    throw new Error(`There are no hooks for "${unknown}". Choose from: ${HOOKED_AGENTS.join(', ')}.`);
  return HOOKED_AGENTS.filter((agent) => names.length === 0 || names.includes(agent));
}

/** One agent's broken file does not keep the others from their turn. */
function eachOrWarn<Result>(
  installer: Installer,
  agents: readonly HookedAgent[],
  work: (agent: HookedAgent) => Result,
): Result[] {
  return agents.flatMap((agent) => {
    try {
      return [work(agent)];
    } catch (error) {
      warn(`Cannot change ${installer.target(agent).path}: ${(error as Error).message}.`);
      process.exitCode = 1;
      return [];
    }
  });
}

async function agreeTo(changes: readonly Change[], { dryRun, yes }: ChangeFlags): Promise<boolean> {
  const real = changes.filter(({ before, after }) => before !== after);
  for (const change of real) console.log(diffOf(change));
  if (dryRun) console.log(real.length > 0 ? 'Nothing was changed: this is a dry run.' : 'Nothing to change.');
  if (dryRun || real.length === 0 || yes || !process.stdin.isTTY) return !dryRun;

  if (await confirm('Make these changes?')) return true;
  console.log('Nothing was changed.');
  return false;
}

function diffOf({ target, before, after }: Change): string {
  const nameOf = (text: string | undefined): string =>
    text === undefined ? '/dev/null' : printable(target.path);
  const shown = (text = ''): string => redactText(text.replace(/^\ufeff|\r/g, '').replaceAll('\t', '  '));
  const patch = createTwoFilesPatch(
    nameOf(before),
    nameOf(after),
    shown(before),
    shown(after),
    undefined,
    undefined,
    { context: 2 },
  );
  return printableLines(patch.replace(/^(?:Index: .*\n)?=+\n/, ''));
}
