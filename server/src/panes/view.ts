import type { Pane } from '@beckon/shared/protocol/pane';
import type { Question } from '../detect/reading.ts';
import type { Progress } from '../signals/json-events.ts';
import type { PaneFacts } from '../sources/source.ts';
import { withoutColour } from '../terminal/lines.ts';
import { redactText } from '../terminal/redact.ts';
import { statusOf } from './activity.ts';
import type { PaneState } from './pane-state.ts';
import type { PaneLabels, PaneRecord } from './pane-store.ts';

const MAX_SUMMARY_LENGTH = 300;
const MAX_LIMIT_LENGTH = 2000;

/** A mark that turns text around would turn whatever is shown beside the name too. */
export function asName(text: string): string {
  return text.replace(/[\u202a-\u202e\u2066-\u2069]/g, '');
}

export function labelsOf(source: string, facts: PaneFacts, before?: PaneLabels): PaneLabels {
  return {
    pane_id: facts.paneId,
    source,
    remote: facts.desk?.kind === 'remote' || facts.desk?.kind === 'confined' || undefined,
    session: asName(facts.session),
    window: asName(redactText(facts.window)),
    window_index: facts.windowIndex,
    // tmux knows no folder for a program that has ended.
    cwd: facts.cwd || (before?.cwd ?? ''),
    branch: before?.branch ?? null,
    command: facts.command,
    agent: before?.agent ?? null,
    session_id: facts.sessionId,
  };
}

/** A pane that has ended, or that its source cannot reach. `events` is set if its log ends with an agent's. */
export function restingView(
  record: PaneRecord,
  lines: string[],
  detachedSince: number,
  events?: Progress,
): Pane {
  const { uid, labels, name, muted, startedAt, endedAt, exitCode, news } = record;
  const lastLine = events?.summary ?? withoutColour(lines.at(-1) ?? '').trim();
  // A log may have been printed by any program.
  const own = events && [labels.agent, labels.command].includes(events.agent) ? events : undefined;
  const words = news === 'failed' ? [`Exited with ${exitCode}`, lastLine] : [lastLine];
  return {
    uid,
    ...labels,
    agent: own?.agent ?? labels.agent,
    session_id: own?.sessionId ?? record.reported?.session.sessionId ?? labels.session_id,
    title: '',
    name,
    attach: null,
    muted,
    status: endedAt === undefined ? 'detached' : news === 'failed' ? 'error' : 'exited',
    detail: news === 'finished' ? 'complete' : null,
    exit_code: exitCode,
    started_at: new Date(startedAt).toISOString(),
    since: new Date(endedAt ?? detachedSince).toISOString(),
    summary: words.filter(Boolean).join(': ').slice(0, MAX_SUMMARY_LENGTH),
    turn_id: uid,
    screen_id: uid,
    composer: false,
    lines,
  };
}

export function liveView(resting: Pane, facts: PaneFacts, state: PaneState): Pane {
  const { reading, activity, asking, sessionId = resting.session_id } = state;
  const { question } = reading;
  return {
    ...resting,
    title: asName(reading.title ?? redactText(facts.title)),
    attach: facts.attach,
    agent: reading.agent,
    session_id: sessionId,
    model: reading.model,
    permission_mode: reading.permissionMode,
    ...statusOf(activity, reading),
    since: new Date(activity.since).toISOString(),
    summary: reading.summary.slice(0, MAX_SUMMARY_LENGTH),
    turn_id: activity.turnId,
    composer: reading.composer !== undefined,
    draft: question?.secret ? undefined : reading.draft || undefined,
    usage_limit: reading.usageLimit ? { text: reading.usageLimit.slice(0, MAX_LIMIT_LENGTH) } : undefined,
    reveal: reading.reveal && { label: reading.reveal.label, keys: [...reading.reveal.keys] },
    ...(question && asking && { prompt_id: asking.id, ...questionFields(question) }),
  };
}

function questionFields(question: Question): Partial<Pane> {
  const { type, prompt, context, options, multi, secret, partial, entry } = question;
  const pause = entry.kind === 'pause' ? { cancel: entry.cancel !== undefined } : undefined;
  const choices = type === 'choice' && {
    options: options.map((option) => option.label),
    option_details: options.map(({ description, takes_text, needs_text, checked, refuses, lasting }) => {
      return { description, takes_text, needs_text, checked, refuses, lasting };
    }),
  };
  return {
    input_type: type,
    prompt,
    context,
    ...choices,
    multi,
    secret,
    partial,
    pause,
    step: question.step,
  };
}
