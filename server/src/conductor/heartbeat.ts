import { kindOf } from '@beckon/shared/notify/subject';
import type { ConductorLink } from '@beckon/shared/protocol/conductor';
import type { Pane } from '@beckon/shared/protocol/pane';
import type { Task } from '@beckon/shared/protocol/tasks';
import { hash, type Podium } from './podium.ts';
import { linkToPane, linkToTask, otherPanes } from './subjects.ts';

/** The rest are told by the next one. */
const MAX_CHANGES = 40;
const DAY_MS = 24 * 60 * 60_000;

/** A state that is worth a model call. Its words are the relay's own: no text of a pane gets into a prompt. */
interface Matter {
  readonly name: string;
  readonly words: string;
  /** Tells one such state from the next. */
  readonly occasion: unknown;
  readonly link: ConductorLink;
}

export function nextCheckAt({ settings, store }: Podium): number | undefined {
  const { checkedAt = 0, isWanted } = store.state;
  const everyMs = settings.heartbeatMinutes * 60_000;
  // It may lie in what is now the future, if the clock was set back.
  return isWanted && everyMs > 0 ? Math.min(checkedAt, Date.now()) + everyMs : undefined;
}

/** Queues a heartbeat if anything has changed since the last. Gives whether it has. */
export function check(podium: Podium): boolean {
  const { store } = podium;
  const { told = {} } = store.state;
  const matters = [...otherPanes(podium).flatMap(ofPane), ...podium.tasks.list().flatMap(ofTask)];
  const signatureOf = ({ words, occasion }: Matter): string => hash(JSON.stringify([words, occasion]));
  const isTold = (matter: Matter): boolean => told[matter.name] === signatureOf(matter);
  const changes = matters.filter((matter) => !isTold(matter)).slice(0, MAX_CHANGES);
  const known = [...matters.filter(isTold), ...changes].map((matter) => [matter.name, signatureOf(matter)]);
  store.together(() => {
    if (changes.length > 0) {
      const prompt = [
        'Changed since the last one:',
        ...changes.map(({ name, words }) => `- ${name} ${words}.`),
      ];
      const text = changes.map(({ link, words }) => `${link.label} ${words}.`).join('\n');
      const links = [...new Map(changes.map(({ link }) => [link.uid ?? link.task, link])).values()];
      store.add({ kind: 'check', state: 'queued', prompt: prompt.join('\n'), text, links });
    }
    store.update({ told: Object.fromEntries(known), checkedAt: Date.now() });
  });
  return changes.length > 0;
}

function ofPane(pane: Pane): Matter[] {
  const words = paneWords(pane);
  const occasion = pane.prompt_id ?? (pane.agent ? pane.turn_id : pane.since);
  return words ? [{ name: `Pane ${pane.uid}`, words, occasion, link: linkToPane(pane) }] : [];
}

function paneWords(pane: Pane): string | undefined {
  const kind = kindOf(pane);
  if (kind === 'question') return 'asks a question';
  if (pane.usage_limit) return 'has reached a usage limit';
  if (kind === 'error') return 'has an error';
  if (kind === 'possibly') return 'may be waiting for input';
  // The end of a task's turn is told as news of the task.
  return kind === 'turn' && !pane.task ? 'has finished' : undefined;
}

function ofTask(task: Task): Matter[] {
  const words = taskWords(task);
  const occasion = task.ready ? task.diff_id : task.since;
  return words ? [{ name: `Task ${task.id}`, words, occasion, link: linkToTask(task) }] : [];
}

function taskWords({ ready, tests, problem, outcome, waits_for, held_by, since }: Task): string | undefined {
  if (outcome)
    return outcome === 'failed' && Date.now() - Date.parse(since) < DAY_MS ? 'has failed' : undefined;
  if (problem) return 'has a problem';
  if (held_by.length > 0) return 'is held by a task that failed or was cancelled';
  if (waits_for === 'reply') return 'waits for a reply, with nothing ready';
  if (!ready || tests?.state === 'running') return undefined;
  if (!tests) return 'is ready for review';
  return `is ready for review, and its tests ${tests.outdated ? 'are outdated' : `have ${tests.state}`}`;
}
