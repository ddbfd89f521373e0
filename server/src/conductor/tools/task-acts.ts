import type { ConductorLink } from '@beckon/shared/protocol/conductor';
import { RelayError } from '../../relay-error.ts';
import { titleOf } from '../../tasks/wording.ts';
import { redactText } from '../../terminal/redact.ts';
import type { Podium } from '../podium.ts';
import { linkToTask } from '../subjects.ts';
import type { Input } from './definitions.ts';
import { findTask } from './find.ts';
import { whyNotApprove, whyNotIn, whyNotSay } from './limits.ts';
import { type Act, logged, type Outcome } from './logged.ts';

type Step = Input<'start_tasks'>['steps'][number];

export function routeMessage(podium: Podium, input: Input<'route_message'>, key: string): Promise<object> {
  const { store, projects, tasks } = podium;
  const ask = store.find(input.message);
  if (ask?.kind !== 'ask' || ask.state === 'queued' || ask.state === 'refused')
    throw new RelayError('not_found', `You were sent no message ${input.message}.`);
  const proposal = { project: projects.get(input.project).name, msg: ask.text };
  const { project } = proposal;
  const earlier = ask.links[0] && `That message has become ${ask.links[0].label} already.`;
  const denied = earlier ?? whyNotIn(podium, 'start', project);
  if (denied && !earlier && ask.requestId) {
    const text = `No task was made. ${denied} To start it yourself, write: /new ${project}: …`;
    podium.replied({ request_ids: [ask.requestId], text });
  }
  const what = `Route to ${project}: ${titleOf(ask.text)}`;
  const act = { key, kind: 'route', links: [], what, why: input.why, denied } satisfies Act;
  return accounted(podium, { ...act, proposal: earlier ? undefined : proposal }, project, async (device) => {
    const links = [linkToTask(await tasks.create({ ...proposal, request_id: key }, device))];
    store.amend(ask.id, { links });
    return { state: 'done', links };
  });
}

export function startTasks(podium: Podium, input: Input<'start_tasks'>, key: string): Promise<object> {
  const steps = input.steps.map((step, index) => checked(podium, step, index));
  const denied = steps
    .map(({ project, msg }) => whyNotIn(podium, 'start', project) ?? whyNotSay(msg))
    .find(Boolean);
  const what = steps.map(({ project, msg }) => `Start in ${project}: ${titleOf(msg)}`).join('\n');
  const [only] = steps.length === 1 ? steps : [];
  const proposal = only && { project: only.project, msg: only.msg };
  const subject = [...new Set(steps.map(({ project }) => project))].join(', ');
  const act = { key, kind: 'spawn', links: [], what, why: input.why, denied, proposal } satisfies Act;
  return accounted(podium, act, subject, async (device) => {
    const links: ConductorLink[] = [];
    for (const [index, { after = [], ...step }] of steps.entries()) {
      const ids = after.map((earlier) =>
        typeof earlier === 'number' ? `${links[earlier - 1]?.task}` : earlier,
      );
      try {
        links.push(
          linkToTask(
            await podium.tasks.create({ ...step, after: ids, request_id: `${key}-${index}` }, device),
          ),
        );
      } catch (error) {
        if (index === 0 || !(error instanceof RelayError)) throw error;
        return {
          links,
          state: 'unsure',
          reason: `Only the steps before step ${index + 1} were made. ${error.message}`,
        };
      }
    }
    return { state: 'done', links };
  });
}

export function forkTask(
  podium: Podium,
  { task, msg, why }: Input<'fork_task'>,
  key: string,
): Promise<object> {
  const parent = findTask(podium, task);
  const denied = whyNotIn(podium, 'start', parent.project) ?? whyNotSay(msg);
  const what = `Fork ${parent.id}: ${titleOf(msg)}`;
  const act = { key, kind: 'spawn', links: [linkToTask(parent)], what, why, denied } satisfies Act;
  return accounted(podium, act, parent.id, async (device) => {
    const fork = await (await podium.tasks.load()).fork(parent.id, { msg, request_id: key }, device);
    return { state: 'done', links: [linkToTask(fork)] };
  });
}

export function approveTask(podium: Podium, input: Input<'approve_task'>, key: string): Promise<object> {
  const { diff_id, why } = input;
  const task = findTask(podium, input.task);
  // The tests vouch for the task's own diff, and the approval checks that the files are still those of this id.
  const stale =
    task.diff_id === diff_id ? undefined : 'That is not the diff whose tests have passed. Read it again.';
  const denied = whyNotApprove(podium, task) ?? stale;
  const what = `Approve ${task.id}: ${task.title}`;
  const act = { key, kind: 'action', links: [linkToTask(task)], what, why, denied } satisfies Act;
  return accounted(podium, act, task.id, async (device) => {
    await (await podium.tasks.load()).change(
      task.id,
      { action: 'approve', diff_id, request_id: key },
      device,
    );
    const title = `The conductor has approved ${task.id}`;
    podium.bulletins.post({
      id: key,
      kind: 'approval',
      title,
      text: redactText(`${task.title}\n${why}`),
      task: task.id,
    });
    return { state: 'done' };
  });
}

function accounted(
  podium: Podium,
  act: Act,
  subject: string,
  run: (device: string) => Promise<Outcome>,
): Promise<object> {
  const entry = { id: act.key, subject, words: act.what };
  return logged(podium, act, (sender) => podium.core.account(entry, sender, () => run(sender.device)));
}

/** Before any is made, so that a mistake in a later step leaves no half of the work behind. */
function checked(podium: Podium, step: Step, index: number): Step {
  const after = step.after?.map((earlier) => {
    if (typeof earlier === 'string') return findTask(podium, earlier).id;
    if (earlier <= index) return earlier;
    throw new RelayError('invalid', `steps: step ${index + 1} can only wait for a step before it.`);
  });
  return { ...step, after, project: podium.projects.get(step.project).name };
}
