// What the relay lets the conductor do. Each function gives the reason for a refusal, or nothing.
import type { ConductorRight } from '@beckon/shared/protocol/conductor';
import type { Pane } from '@beckon/shared/protocol/pane';
import type { Task } from '@beckon/shared/protocol/tasks';
import { lasts, optionLasts, setsUpAgent } from '../../automation/lasting.ts';
import { asksForSecret } from '../../detect/text/wording.ts';
import { PICTURE_LINE } from '../../replies/plans/message.ts';
import { isOwnPane, type Podium } from '../podium.ts';
import { projectOfPane } from '../subjects.ts';
import type { Input } from './definitions.ts';

export const MAX_ACTS_AN_HOUR = 60;
/** More than `read_pane` can show in one result. */
const MAX_CONTEXT_LENGTH = 40_000;

const ACTS: Record<ConductorRight, string> = {
  answer: 'answer questions',
  message: 'message agents',
  start: 'start tasks',
  approve: 'approve tasks',
};

/** An agent takes these for a shell command, a command of its own or a note to keep. */
const COMMAND_START = /^[\s\p{Cc}\p{Cf}]*[!/#$]/u;
/** An agent reads a file that is named so without asking, wherever it lies. */
const MENTION = /(?:^|[\s\p{Cc}\p{Cf}([{"'`])@\S/u;

export function whyNotIn(podium: Podium, right: ConductorRight, project: string | null): string | undefined {
  const { settings, store, restraint } = podium;
  if (restraint) return restraint;
  if (project === null) return `It belongs to no project, and the conductor may ${ACTS[right]} only in one.`;
  if (!settings.rightsIn(project).includes(right))
    return `The conductor may not ${ACTS[right]} in ${project}. That is granted in config.yaml.`;
  const lately = store.since(Date.now() - 60 * 60_000, ['action', 'route', 'spawn']);
  const acts = lately.filter(({ state }) => state !== 'refused');
  const count = acts.reduce(
    (sum, { kind, links }) => sum + (kind === 'spawn' ? Math.max(1, links.length) : 1),
    0,
  );
  return count >= MAX_ACTS_AN_HOUR
    ? `The conductor has had its ${MAX_ACTS_AN_HOUR} acts of this hour.`
    : undefined;
}

/** Whatever the answer is. */
export function whyNotAsked(podium: Podium, pane: Pane): string | undefined {
  const { secret, input_type, prompt = '', context = '' } = pane;
  const asked = podium.core.panes.asked(pane.uid);
  if (secret || (input_type === 'text' && asksForSecret(prompt)))
    return 'The conductor never gives a secret.';
  if (pane.source === 'gateway') return 'This was put to the user in person.';
  if (setsUpAgent(pane)) return "An agent's model and login are lasting, and left to the user.";
  const outOfReach = whyNotAt(podium, 'answer', pane);
  if (outOfReach) return outOfReach;
  if (asked?.isRemote) return `It is asked behind ${pane.command}, so its project is not known.`;
  const isHidden = pane.partial || context.length > MAX_CONTEXT_LENGTH;
  return isHidden ? 'Part of the question cannot be shown, so it is left to the user.' : undefined;
}

export function whyNotAnswer(
  podium: Podium,
  pane: Pane,
  { value, text }: Input<'answer'>,
): string | undefined {
  const written = text ?? (pane.input_type === 'text' ? String(value) : undefined);
  const lasting = grantsLasting(pane, value) ? 'The conductor never grants anything lasting.' : undefined;
  return whyNotAsked(podium, pane) ?? lasting ?? (pane.agent && written ? whyNotSay(written) : undefined);
}

export function whyNotMessage(podium: Podium, pane: Pane, text: string): string | undefined {
  // A question in an agent's own words is answered at its composer.
  const asks = pane.prompt_id ? 'The pane is asking a question. Use answer for that.' : undefined;
  return whyNotAt(podium, 'message', pane) ?? asks ?? whyNotSay(text);
}

export function whyNotApprove(podium: Podium, task: Task): string | undefined {
  const { id, project, phase, tests, actions } = task;
  const refusal = whyNotIn(podium, 'approve', project);
  if (refusal) return refusal;
  if (!actions.includes('approve')) return `${id} has nothing to approve now.`;
  if (phase !== 'execute' && phase !== 'review')
    return 'A design or a plan has no tests, so it is left to the user.';
  if (!tests)
    return `${project} has no test command, and the conductor approves only what has passed its tests.`;
  if (tests.outdated) return `The files of ${id} have changed since its tests ran.`;
  if (tests.state === 'passed') return undefined;
  return `The tests of ${id} ${tests.state === 'failed' ? 'have failed' : 'are still running'}.`;
}

/** For any text that an agent will read as its user's. */
export function whyNotSay(text: string): string | undefined {
  if (COMMAND_START.test(text))
    return 'The conductor sends words, and no text that starts with !, /, # or $.';
  if (text.split(/[\r\n]/).some((line) => PICTURE_LINE.test(line.trim())))
    return 'The conductor attaches no file, so no line may be the path of a picture.';
  return MENTION.test(text) ? 'The conductor attaches no file. Write the name without its @.' : undefined;
}

function whyNotAt(podium: Podium, right: ConductorRight, pane: Pane): string | undefined {
  if (isOwnPane(podium, pane)) return 'The conductor cannot act on its own pane.';
  return whyNotIn(podium, right, projectOfPane(podium, pane) ?? null);
}

function grantsLasting(pane: Pane, value: Input<'answer'>['value']): boolean {
  const { input_type, prompt = '', options = [], agent } = pane;
  if (input_type === 'confirm') return value !== false && value !== 'no' && lasts(prompt);
  // To an agent they are only words. A program may take them for "always".
  if (input_type === 'text') return !agent && (lasts(prompt) || lasts(String(value)));
  const picks: unknown[] = [value].flat();
  return options.some(
    (label, index) => (picks.includes(label) || picks.includes(index + 1)) && optionLasts(pane, index),
  );
}
