import { statSync } from 'node:fs';
import type { Pane } from '@beckon/shared/protocol/pane';
import { STATE_WORDS, stateOf } from '@beckon/shared/ui/pane-words';
import { databasePath } from '../config/home.ts';
import type { Settings } from '../config/settings.ts';
import { VERSION } from '../config/version.ts';
import type { Core } from '../core.ts';
import type { Family, Sample } from './exposition.ts';
import type { Tally } from './tally.ts';

export interface MetricParts {
  readonly core: Core;
  readonly settings: Pick<Settings, 'home' | 'memory'>;
  /** What other parts of the relay count. */
  counts(): { streams: number; warnings: number; kills: number };
}

export function familiesOf(parts: MetricParts, tally: Tally): Family[] {
  const panes = parts.core.panes.list();
  return [...questionFamilies(panes, tally), ...memoryFamilies(panes, parts), ...relayFamilies(parts)];
}

function questionFamilies(panes: readonly Pane[], tally: Tally): Family[] {
  const inState = (state: string) => panes.filter((pane) => stateOf(pane) === state);
  const waits = inState('waiting').map(({ since }) => (Date.now() - Date.parse(since)) / 1000);
  const states = Object.keys(STATE_WORDS).map((state): Sample => [{ state }, inState(state).length]);
  const replies = Object.entries(tally.replies()).map(([outcome, count]): Sample => [{ outcome }, count]);
  return [
    family('beckon_panes', 'Panes by state.', states),
    family(
      'beckon_oldest_question_seconds',
      'How long the oldest open question has waited.',
      Math.max(0, ...waits),
    ),
    family('beckon_questions_total', 'Questions noticed.', tally.questions),
    family('beckon_replies_total', 'Answers, messages, stops and keys by outcome.', replies),
  ];
}

function memoryFamilies(panes: readonly Pane[], { core, settings, counts }: MetricParts): Family[] {
  // A pane's output can name its agent, so only the names of adapters become labels.
  const adapters = new Set(core.rules.status().agents);
  const agentOf = ({ agent }: Pane) => (agent === null || adapters.has(agent) ? (agent ?? '') : 'other');
  const sizes = panes.flatMap((pane): Sample[] =>
    pane.memory_bytes === undefined
      ? []
      : [[{ pane: pane.pane_id, agent: agentOf(pane) }, pane.memory_bytes]],
  );
  const alerts = ['high', 'killed'].map(
    (kind): Sample => [{ kind }, panes.filter((pane) => pane.memory_alert?.kind === kind).length],
  );
  return [
    family('beckon_pane_memory_bytes', "Memory of a pane's processes.", sizes),
    family('beckon_pane_memory_limit_bytes', 'Above this a pane gets an alert.', settings.memory.alertBytes),
    family('beckon_memory_alerts', 'Memory alerts that stand, by kind.', alerts),
    family('beckon_oom_kills_total', 'Out-of-memory kills traced to a pane.', counts().kills),
  ];
}

function relayFamilies({ core, settings, counts }: MetricParts): Family[] {
  const { streams, warnings } = counts();
  const { user, system } = process.cpuUsage();
  const sizeOf = (suffix: string) =>
    statSync(databasePath(settings.home) + suffix, { throwIfNoEntry: false })?.size ?? 0;
  const sources = core.sources
    .list()
    .map(
      ({ name, state }): Sample => [{ source: name }, Number(state === 'failing' || state === 'unreachable')],
    );
  return [
    family('beckon_build_info', 'The version that runs.', [[{ version: VERSION }, 1]]),
    family('beckon_source_failing', 'Whether a tmux server cannot be watched.', sources),
    family('beckon_event_streams', 'Open event streams.', streams),
    family('beckon_warnings_total', 'Warnings that the relay has logged.', warnings),
    family(
      'beckon_database_bytes',
      'Size of the database, with its write-ahead log.',
      sizeOf('') + sizeOf('-wal'),
    ),
    family(
      'process_cpu_seconds_total',
      'Processor time of the relay, without its children.',
      (user + system) / 1e6,
    ),
    family('process_resident_memory_bytes', 'Resident memory of the relay.', residentBytes()),
    family(
      'process_start_time_seconds',
      'When the relay started, in Unix time.',
      performance.timeOrigin / 1000,
    ),
  ];
}

/** On Linux without /proc there is no figure. */
function residentBytes(): Family['samples'] {
  try {
    return process.memoryUsage.rss();
  } catch {
    return [];
  }
}

function family(name: string, help: string, samples: Family['samples']): Family {
  return { name, help, samples };
}
