import type { Project } from '@beckon/shared/protocol/projects';
import type { ConvertRequest, ForkRequest, NewChain, NewTask } from '@beckon/shared/protocol/tasks';
import { route } from '@beckon/shared/tasks/routing';
import type { Receipt } from '../launch/requests.ts';
import { RelayError } from '../relay-error.ts';
import { requireAction, requireShown, withDecision } from './decisions.ts';
import { readDocument } from './documents.ts';
import { createProject } from './new-project.ts';
import { commitOf } from './places.ts';
import { artifactOf, ended, hasFolder, openRun, type Parent, sessionOf, type TaskRecord } from './record.ts';
import type { NewRecord } from './store.ts';
import { readFiles } from './work.ts';
import { filesAt, gitAt, type Workshop } from './workshop.ts';

const MAX_UNFINISHED = 500;

type Details = NewChain['steps'][number];

/** Who asks, and what notes that the request was carried out. */
export interface Origin {
  readonly device: string;
  readonly receipt: Receipt;
}

export async function addTask(shop: Workshop, request: NewTask, { device, receipt }: Origin): Promise<void> {
  const fields = await fieldsOf(shop, request, device);
  const record = { ...fields, isWanted: request.start ?? true };
  shop.store.together(() => receipt(addAll(shop, [record], { after: request.after })));
}

export async function addChain(
  shop: Workshop,
  request: NewChain,
  { device, receipt }: Origin,
): Promise<void> {
  const steps = await Promise.all(request.steps.map((step) => fieldsOf(shop, step, device)));
  // The later ones wait for the first in any case.
  const records = steps.map((step, index) => ({ ...step, isWanted: index > 0 || (request.start ?? true) }));
  shop.store.together(() => receipt(addAll(shop, records, { isChain: true })));
}

export async function addFork(
  shop: Workshop,
  of: TaskRecord,
  { msg }: ForkRequest,
  origin: Origin,
): Promise<void> {
  const { agent, project, phase, handed } = of;
  if (!shop.launchers.can(agent, 'fork'))
    throw new RelayError(
      'cannot_fork',
      `${agent} cannot fork a conversation. Start a new task in its place.`,
    );
  const uid = openRun(of)?.uid;
  const session = (uid && (await shop.sessions.look(uid))) || sessionOf(of);
  if (!session || !of.place)
    throw new RelayError(
      'cannot_fork',
      `${of.id} has no conversation to fork yet. Wait for its agent's first turn.`,
    );
  if (of.place.workspace !== shop.projects.find(project ?? '')?.workspace)
    throw new RelayError(
      'cannot_fork',
      `${project} has changed its workspace, and the conversation stayed behind.`,
    );
  const hasDraft = hasFolder(of) && phase !== 'execute';
  const draft = hasDraft ? await readDocument(filesAt(shop, of.place), of.place, phase) : undefined;
  const files = await filesOf(shop, of);
  const parent = { id: of.id, session, cwd: of.place.cwd, files, draft, hasMessage: msg !== undefined };
  const details = { msg: msg ?? of.msg, project, agent, phase, skills: [...of.skills], mcps: [...of.mcps] };
  const fields = await fieldsOf(shop, details, origin.device);
  const record: NewRecord = { ...fields, parent, handed, next: { kind: 'fork' } };
  shop.store.together(() => origin.receipt(addAll(shop, [record], {})));
}

/** Turns a brainstorm's document into a project, into tasks, or both. */
export async function convert(
  shop: Workshop,
  given: TaskRecord,
  request: ConvertRequest,
  origin: Origin,
): Promise<void> {
  const { project, path, phase, tasks = [], chain = false, start = true } = request;
  requireAction(shop, given, 'convert');
  const idea = given.offer ? await requireShown(shop, given, request.diff_id) : given;
  const handed = artifactOf(idea) ?? '';
  if (path === undefined && tasks.length === 0)
    throw new RelayError('invalid', 'Give a path for a new project, some tasks, or both.');
  if (path !== undefined) await createProject(shop, project, path, handed);
  const steps = await Promise.all(tasks.map((msg) => fieldsOf(shop, { msg, project, phase }, origin.device)));
  const records = steps.map((step, index) => ({ ...step, handed, isWanted: start || (chain && index > 0) }));
  shop.store.together(() => {
    const ids = addAll(shop, records, { isChain: chain });
    const text = `Turned into ${[path && `the project ${project}`, ...ids].filter(Boolean).join(', ')}.`;
    shop.store.update(idea.id, (now) => ({
      ...withDecision(now, 'approved', text, origin.device),
      ...ended(now, 'accepted'),
    }));
    origin.receipt(ids);
  });
}

function addAll(
  { store }: Workshop,
  records: readonly NewRecord[],
  { after = [], isChain = false }: { after?: readonly string[]; isChain?: boolean },
): string[] {
  if (store.all().filter(({ status }) => status !== 'done').length + records.length > MAX_UNFINISHED)
    throw new RelayError('rate_limited', `${MAX_UNFINISHED} tasks are unfinished, which is the limit.`);
  const ids: string[] = [];
  for (const record of records) {
    const { wantedBranch, project } = record;
    const isRival = (other: TaskRecord): boolean =>
      other.status !== 'done' && other.project === project && other.wantedBranch === wantedBranch;
    const rival = wantedBranch && store.all().find(isRival);
    if (rival) throw new RelayError('invalid', `branch: ${rival.id} has that name already.`);
    ids.push(store.add(record, isChain ? ids.slice(-1) : after).id);
  }
  return ids;
}

async function fieldsOf(shop: Workshop, details: Details, device: string): Promise<NewRecord> {
  const { msg, branch, phase = details.project === null ? 'brainstorm' : 'execute' } = details;
  const project = projectFor(shop, details, phase === 'brainstorm');
  if (branch !== undefined) await checkBranch(shop, project, branch);
  const agent = shop.launchers.choose(details.agent ?? project?.agent);
  const mcps = details.mcps ?? project?.mcps ?? [];
  // Refuses a workspace that does not exist.
  if (project?.workspace) shop.panesIn(project.workspace);
  else shop.launchers.checkMcps(agent, mcps, project?.path);
  return {
    msg,
    project: project?.name ?? null,
    agent,
    skills: details.skills ?? project?.skills ?? [],
    mcps,
    time: new Date().toISOString(),
    device,
    status: 'backlog',
    firstPhase: phase,
    phase,
    agentStatus: 'idle',
    isWanted: true,
    wantedBranch: branch,
    next: { kind: 'start' },
    runs: [],
    decisions: [],
  };
}

function projectFor(
  { projects }: Workshop,
  { project, msg }: Details,
  mayHaveNone: boolean,
): Project | undefined {
  if (project) return projects.get(project);
  if (project === null && mayHaveNone) return undefined;
  if (project === null) throw new RelayError('invalid', 'project: only a brainstorm can do without one.');
  const all = projects.list();
  const { project: found, candidates } = route(msg, all);
  if (found) return projects.get(found);
  const isTie = candidates.some((name) => route(msg, [projects.get(name)]).project);
  if (mayHaveNone && !isTie) return undefined;
  const names = (isTie ? candidates : all.map(({ name }) => name)).join(', ');
  const why = isTie ? 'The message fits several' : 'The message names none, and has no keyword of theirs';
  const none = [
    'There is no project yet. Add one in the app, or to projects.yaml.',
    ...projects.faults(),
  ].join(' ');
  throw new RelayError('which_project', all.length > 0 ? `Which project? ${why}: ${names}.` : none);
}

async function checkBranch(shop: Workshop, project: Project | undefined, name: string): Promise<void> {
  const refuse = (why: string): never => {
    throw new RelayError('invalid', `branch: ${why}`);
  };
  if (!project) return refuse('a task without a project has none.');
  if (name.startsWith('-')) refuse('git allows no name that starts with a dash.');
  const isPlain = !/\p{Cc}/u.test(name) && name !== 'HEAD' && name !== '@';
  const isValid =
    isPlain && (await shop.git('/').ask('check-ref-format', `refs/heads/${name}`)) !== undefined;
  if (!isValid)
    refuse(`git does not allow ${JSON.stringify(name)}. Leave out spaces, "..", and ~ ^ : ? * [ \\`);
  if (await commitOf(shop.git(project.path), name)) refuse(`${project.name} has a branch ${name} already.`);
}

/** Its files as they are now. After a push, those of its commit; after a merge, its base has them. */
async function filesOf(shop: Workshop, task: TaskRecord): Promise<Parent['files']> {
  const branch = task.place?.git;
  if (!branch || task.outcome === 'merged') return undefined;
  const { base } = branch;
  if (!hasFolder(task)) return task.commit ? { base, head: task.commit, tree: task.commit } : undefined;
  const { tree, heads } = await readFiles(shop, gitAt(shop, task.place), branch);
  return { base, head: heads[0] ?? branch.start, tree };
}
