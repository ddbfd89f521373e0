import { setTimeout as sleep } from 'node:timers/promises';
import { sizeInWords } from '@beckon/shared/protocol/size';
import type { NewLimits, Unpushed, Workspace } from '@beckon/shared/protocol/workspaces';
import {
  agentsEndWords,
  destructionWords,
  FIREWALL_COMMAND,
  FIREWALL_UNKNOWN,
  isBusy,
  mayLoseWork,
  STATUS_WORDS,
  wasKilledAtLimit,
} from '@beckon/shared/workspaces/words';
import { askLine, confirm } from './confirm.ts';
import { age, printable, printableLines, printJson } from './output.ts';
import { callRelay } from './relay-client.ts';
import { printTable } from './table.ts';

const POLL_MS = 500;
/** Docker and git may be slow to answer. */
const PATIENCE_MS = 120_000;

interface StartFlags {
  readonly memory?: string;
  readonly cpus?: string;
  readonly processes?: string;
  readonly wait: boolean;
}

interface CreateFlags extends StartFlags {
  readonly template?: string;
  readonly allow?: string[];
}

export async function listWorkspaces({ json }: { json?: boolean }): Promise<void> {
  const workspaces = await call<Workspace[]>('GET', 'workspaces');
  if (json) return printJson(workspaces);
  if (workspaces.length === 0) return console.log('No workspaces. `beckon workspace create NAME` makes one.');
  printTable([
    ['NAME', 'STATUS', 'TEMPLATE', 'MEMORY', 'CPU', 'AGENTS', 'PROJECTS'],
    ...workspaces.map(rowOf),
  ]);
  for (const workspace of workspaces) {
    const remarks = [
      workspace.problem,
      workspace.outdated,
      ...workspace.alerts.map(({ at, text }) => `${text} (${clockOf(at)}, ${age(at)} ago)`),
      wasKilledAtLimit(workspace) &&
        `For more memory, stop it and run: beckon workspace start ${workspace.name} --memory SIZE`,
      firewallAdvice(workspace),
    ];
    for (const remark of remarks) if (remark) console.log(printableLines(`\n${workspace.name}: ${remark}`));
  }
}

export async function createWorkspace(name: string, flags: CreateFlags): Promise<void> {
  await call('POST', 'workspaces', {
    name,
    template: flags.template,
    ...limitsOf(flags),
    allowed_domains: flags.allow,
  });
  const { projects } = await report(name, flags.wait);
  if (projects.length === 0)
    console.log(`To run a project's tasks in it, give the project \`workspace: ${name}\` in projects.yaml.`);
}

export async function startWorkspace(name: string, flags: StartFlags): Promise<void> {
  const { status, problem } = await call<Workspace>('GET', pathOf(name));
  await call('POST', `${pathOf(name)}/start`, limitsOf(flags));
  if (status === 'running' && !problem) console.log('It was running already, so nothing was changed.');
  await report(name, flags.wait);
}

export async function stopWorkspace(name: string, flags: { wait: boolean; yes?: boolean }): Promise<void> {
  const loss = agentsEndWords((await call<Workspace>('GET', pathOf(name))).agents);
  if (loss) console.log(`${loss} Its files stay.`);
  if (loss && process.stdin.isTTY && !flags.yes && !(await confirm(`Stop ${name}?`)))
    throw new Error('Nothing was stopped.');
  await call('POST', `${pathOf(name)}/stop`);
  await report(name, flags.wait);
}

export async function destroyWorkspace(
  name: string,
  flags: { confirm?: string; discard?: boolean },
): Promise<void> {
  const workspace = await call<Workspace>('GET', pathOf(name));
  const look = () => call<Unpushed>('GET', `${pathOf(name)}/unpushed`);
  const unpushed = await look();
  printUnpushed(unpushed);
  const isAsked = flags.confirm === undefined;
  if (isAsked && !process.stdin.isTTY)
    throw new Error(`Nothing was destroyed. Without a terminal, add --confirm ${name}.`);
  const typed =
    flags.confirm ?? (await askLine(`${destructionWords(workspace)}\nType its name to destroy it: `));
  if (typed.trim() !== name) throw new Error(`Nothing was destroyed: the name is ${name}.`);
  if (mayLoseWork(unpushed) && !flags.discard) {
    if (!isAsked) throw new Error('Nothing was destroyed. Push that work first, or add --discard.');
    // An agent may have gone on working, and only what was shown may be given up.
    if (JSON.stringify(await look()) !== JSON.stringify(unpushed))
      throw new Error('Nothing was destroyed: its work has changed meanwhile. Run this again.');
  }
  const discard = flags.discard || mayLoseWork(unpushed) ? '&discard=true' : '';
  await call('DELETE', `${pathOf(name)}?confirm=${encodeURIComponent(name)}${discard}`);
  const left = await follow(name);
  if (left) throw new Error(left.problem ?? `${name} is still there.`);
  console.log(`${name} is destroyed.`);
}

function call<Result>(method: string, path: string, body?: object): Promise<Result> {
  return callRelay(path, { method, body, timeoutMs: PATIENCE_MS });
}

function pathOf(name: string): string {
  if (/^\.{0,2}$/.test(name)) throw new Error(`There is no workspace "${name}".`);
  return `workspaces/${encodeURIComponent(name)}`;
}

async function report(name: string, wait: boolean): Promise<Workspace> {
  const workspace = wait ? await follow(name) : await call<Workspace>('GET', pathOf(name));
  if (!workspace) throw new Error(`${name} was destroyed meanwhile.`);
  if (workspace.status === 'error') throw new Error(workspace.problem ?? `${name} has failed.`);
  const advice = [workspace.problem, workspace.outdated, firewallAdvice(workspace)].filter(Boolean);
  console.log(printableLines([`${name} is ${workspace.status}.`, ...advice].join('\n')));
  return workspace;
}

/** Prints its progress until nothing is being done to it. Undefined once it is gone. */
async function follow(name: string): Promise<Workspace | undefined> {
  let printed: readonly string[] = [];
  for (;;) {
    const workspace = (await call<Workspace[]>('GET', 'workspaces')).find((one) => one.name === name);
    if (!workspace) return undefined;
    if (isBusy(workspace) || workspace.status === 'error') {
      for (const line of linesAfter(printed, workspace.progress)) console.error(`  ${printable(line)}`);
      printed = workspace.progress;
    }
    if (!isBusy(workspace)) return workspace;
    await sleep(POLL_MS);
  }
}

/** The relay gives only the last lines, so what is new is what follows their overlap with the earlier ones. */
function linesAfter(earlier: readonly string[], now: readonly string[]): readonly string[] {
  const overlapAt = earlier.findIndex((_, start) =>
    earlier.slice(start).every((line, index) => line === now[index]),
  );
  return overlapAt < 0 ? now : now.slice(earlier.length - overlapAt);
}

function firewallAdvice({ status, firewall }: Workspace): string | undefined {
  if (firewall === 'applied' || status !== 'running') return undefined;
  if (firewall === 'unknown') return FIREWALL_UNKNOWN;
  return `Its firewall rules are missing. Without them it can reach the ports of its host. Run: ${FIREWALL_COMMAND}`;
}

function printUnpushed({ work, unchecked }: Unpushed): void {
  if (work.length > 0) console.log('This is not pushed, and would be lost:');
  for (const line of work) console.log(`  ${printable(line)}`);
  if (unchecked) console.log(`It may hold work that is not pushed. ${printable(unchecked)}`);
}

function rowOf({ name, status, template, limits, use, agents, projects }: Workspace): string[] {
  const memory = `${use ? sizeInWords(use.memory_bytes) : '-'} of ${sizeInWords(limits.memory_bytes)}`;
  const cpu = `${use ? (use.cpu_percent / 100).toFixed(2) : '-'} of ${limits.cpus}`;
  return [
    name,
    STATUS_WORDS[status].toLowerCase(),
    template,
    memory,
    cpu,
    String(agents.length),
    projects.join(', ') || '-',
  ];
}

function clockOf(at: string): string {
  return new Date(at).toLocaleTimeString([], { hour: 'numeric', minute: '2-digit' });
}

function limitsOf({ memory, cpus, processes }: StartFlags): NewLimits {
  return { memory, cpus: numberOf(cpus, '--cpus'), processes: numberOf(processes, '--processes') };
}

function numberOf(written: string | undefined, flag: string): number | undefined {
  if (written === undefined) return undefined;
  if (/^\d*\.?\d+$/.test(written)) return Number(written);
  throw new Error(`${flag}: expected a number, but got ${JSON.stringify(written)}`);
}
