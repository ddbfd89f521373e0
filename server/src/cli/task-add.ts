import { createInterface } from 'node:readline';
import type { Pane } from '@beckon/shared/protocol/pane';
import type { ProjectList } from '@beckon/shared/protocol/projects';
import type { AgentPhase, Task } from '@beckon/shared/protocol/tasks';
import { type ChainStep, parseChain, route } from '@beckon/shared/tasks/routing';
import { sendToConductor } from './conductor.ts';
import { confirm } from './confirm.ts';
import { printable, printJson } from './output.ts';
import { callRelay } from './relay-client.ts';
import { canAsk, change, type JsonFlag, readText, taskId } from './task-client.ts';
import { printText, report, reportText } from './task-text.ts';

interface AddFlags extends JsonFlag {
  readonly project?: string;
  readonly agent?: string;
  readonly phase?: AgentPhase;
  readonly skill?: string[];
  readonly mcp?: string[];
  readonly branch?: string;
  readonly after?: string[];
  readonly start: boolean;
  readonly chain: boolean;
  readonly yes?: boolean;
}

export async function addTask(words: string[], flags: AddFlags): Promise<void> {
  const msg = await readText(words, 'a message');
  if (flags.project !== undefined) return addOne(msg, flags.project, flags);
  const { projects, faults } = await callRelay<ProjectList>('projects');
  const steps = flags.chain ? parseChain(msg, projects) : [];
  if (steps.length > 1) return addChain(steps, flags);

  const routed = route(msg, projects);
  if (routed.project === null && flags.phase === 'brainstorm') return addOne(msg, null, flags);
  if (projects.length === 0)
    throw new Error(['There is no project. Add one in the app, or to projects.yaml.', ...faults].join('\n'));
  if (routed.project === null && isPlain(flags) && (await isConductorRunning())) return handToConductor(msg);
  await addOne(msg, await projectOf({ msg, ...routed }, flags, 'Name one with --project.'), flags);
}

/** The conductor is handed the words alone, and a script that asks for JSON expects a task. */
function isPlain({ agent, phase, skill, mcp, branch, after, start, json }: AddFlags): boolean {
  return start && !json && [agent, phase, skill, mcp, branch, after].every((flag) => flag === undefined);
}

async function isConductorRunning(): Promise<boolean> {
  return (await callRelay<Pane[]>('panes')).some(({ role }) => role === 'conductor');
}

async function handToConductor(msg: string): Promise<void> {
  await sendToConductor(msg, true);
  console.log('No keyword names a project, so it has gone to the conductor. See `beckon conductor log`.');
}

async function addOne(msg: string, project: string | null, flags: AddFlags): Promise<void> {
  const { branch, start } = flags;
  const request = { msg, project, ...detailsOf(flags), branch, after: flags.after?.map(taskId), start };
  report(await change<Task>('POST', 'tasks', request), flags);
}

async function addChain(parsed: readonly ChainStep[], flags: AddFlags): Promise<void> {
  if (flags.branch !== undefined || flags.after)
    throw new Error('This reads as a chain, which takes no --branch or --after. --no-chain makes one task.');
  const steps = [];
  for (const step of parsed) {
    const project = await projectOf(step, flags, 'Write "in NAME" in that step.');
    steps.push({ msg: step.msg, project, ...detailsOf(flags) });
  }
  if (!flags.yes) {
    const shown = steps.map(({ project, msg }, index) => printable(`${index + 1}. ${project}: ${msg}`));
    const chain = ['This reads as a chain, in which each task waits for the one before:', ...shown].join(
      '\n',
    );
    if (!canAsk(flags))
      throw new Error(`${chain}\nNothing was made. Add --yes for it, or --no-chain for one task.`);
    console.log(chain);
    if (!(await confirm('Make these tasks?')))
      throw new Error('Nothing was made. --no-chain makes one task.');
  }
  const tasks = await change<Task[]>('POST', 'tasks/chain', { steps, start: flags.start });
  if (flags.json) printJson(tasks);
  else printText(tasks.map(reportText).join('\n'));
}

function detailsOf({ agent, phase, skill, mcp }: AddFlags): object {
  return { agent, phase, skills: skill, mcps: mcp };
}

async function projectOf(
  { msg, project, candidates }: ChainStep,
  flags: AddFlags,
  cure: string,
): Promise<string> {
  if (project !== null) return project;
  const question = printable(`Which project is "${msg.slice(0, 60)}" for?`);
  if (!canAsk(flags)) throw new Error(`${question} It may be: ${candidates.join(', ')}. ${cure}`);
  console.log([question, ...candidates.map((name, index) => `  ${index + 1}) ${name}`)].join('\n'));
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const typed = await new Promise<string>((resolve) => {
    terminal.once('close', () => resolve('')).question('Its number or name: ', resolve);
  });
  terminal.close();
  if (typed.trim() === '') throw new Error('Nothing was made.');
  return candidates[Number(typed) - 1] ?? typed.trim();
}
