import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Pane } from '@beckon/shared/protocol/pane';
import type { Core, CoreEvent, CoreOptions } from './core.ts';
import { ExpiryClock } from './logs/expiry-clock.ts';
import { LogStore } from './logs/log-store.ts';
import { Logs } from './logs/logs.ts';
import { PaneStore } from './panes/pane-store.ts';
import { Panes } from './panes/panes.ts';
import { accountant } from './replies/accounted-act.ts';
import { Ledger } from './replies/ledger.ts';
import { RecentQuestions } from './replies/recent-questions.ts';
import { Replies } from './replies/replies.ts';
import { requestDigest } from './replies/request-digest.ts';
import { withholder } from './replies/withheld-answer.ts';
import { explain } from './rules/explain.ts';
import { Rules } from './rules/rules.ts';
import { watchFile } from './rules/watch-file.ts';
import { Sources } from './sources/sources.ts';
import { TERMINAL_SOURCE } from './sources/terminal/facts.ts';
import { Database, IN_MEMORY } from './store/database.ts';

const TIDY_EVERY_MS = 60_000;
/** With `logs.keep: none`: the tail of each pane that is kept in memory, and for how long. */
const TAIL_BYTES = 128 * 1024;
const TAIL_MS = 24 * 60 * 60 * 1000;
/** What is stored of a session of `beckon run`, without `logs.terminals`. */
const TERMINAL_TAIL_BYTES = 16 * 1024;
/** A fault that repeats with every piece of output is reported this often. */
const WARN_AGAIN_MS = 60_000;

/** Resolves once the panes that exist are listed. */
export async function startCore(options: CoreOptions): Promise<Core> {
  const { core, sources, tidy } = assemble(options);
  await sources.start();
  await tidy();
  return core;
}

/** Removes the pipes that an earlier run left, storing what they hold. Gives their number. */
export function releasePipes(options: CoreOptions): Promise<number> {
  return assemble(options).core.stop({ release: true });
}

function assemble(given: CoreOptions): { core: Core; sources: Sources; tidy: () => Promise<void> } {
  const options = { ...given, warn: withoutRepeats(given.warn) };
  const { database, logs: limits, home, input, warn, decorate } = options;
  const listeners = new Set<(event: CoreEvent) => void>();
  const questions = new RecentQuestions();
  const emit = (event: CoreEvent): void => {
    if (event.event === 'pane_update') questions.note(event);
    for (const listener of listeners) listener(event);
  };

  const logStore = openLogStore(options);
  const ledger = new Ledger(database);
  const answerTo = (promptId: string): Pane['answered'] => {
    const { reply_id, state, device } = ledger.answerTo(promptId) ?? {};
    if (!reply_id || !state || device === undefined || state === 'sending' || state === 'refused')
      return undefined;
    return { reply_id, state, device };
  };
  const rules = new Rules(join(home, 'adapters.yaml'), {
    warn: given.warn,
    changed() {
      emit({ event: 'rules_update', rule_faults: rules.status().faults });
      for (const pane of panes.all()) pane.live?.readAgain();
    },
  });
  const stopWatchingRules = watchFile(rules.path, () => rules.reload());
  const tailBytesOf = (source: string): number | undefined =>
    source === TERMINAL_SOURCE && !limits.terminals ? TERMINAL_TAIL_BYTES : undefined;
  const panes = new Panes(
    { paneStore: new PaneStore(database), logStore, tailBytesOf, answerTo, rules, decorate, warn },
    emit,
  );
  const sources = new Sources(options, panes, emit, (promptId) => replies.confirm(promptId));
  const digest = requestDigest(home);
  const replies = new Replies({ panes, ledger, questions, digest, input, emit, warn });

  let isStopped = false;
  const clock = new ExpiryClock(warn);
  const tidy = async (): Promise<void> => {
    try {
      const cutoff = clock.now() - (limits.keepMs ?? TAIL_MS);
      panes.expire(cutoff);
      ledger.prune();
      while (!isStopped && !logStore.expire(cutoff, limits.maxBytesTotal)) await nextTurn();
      if (!isStopped) database.shrink();
    } catch (error) {
      warn(`old logs could not be removed: ${(error as Error).message}`);
    }
  };
  const tidyTimer = setInterval(tidy, Math.min(TIDY_EVERY_MS, limits.keepMs ?? TIDY_EVERY_MS));

  const core: Core = {
    sources,
    gateway: sources.gateway,
    panes,
    logs: new Logs(logStore, panes),
    replies,
    rules: {
      status: () => rules.status(),
      setThresholds: (values) => rules.setThresholds(values),
      explain: async (id) => explain(panes.find(id)),
    },
    account: accountant(ledger),
    withhold: withholder({ panes, ledger, questions, digest }),
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    async stop({ release }) {
      isStopped = true;
      clearInterval(tidyTimer);
      stopWatchingRules();
      await replies.stop();
      // Where no output may be stored, none may gather in a spool either.
      return sources.stop({ release: release || limits.keepMs === null }).finally(() => panes.stop());
    },
  };
  return { core, sources, tidy };
}

function openLogStore({ database, logs }: CoreOptions): LogStore {
  const onDisk = new LogStore(database, logs.maxBytesPerPane);
  if (logs.keepMs !== null) return onDisk;
  onDisk.removeAll();
  return new LogStore(new Database(IN_MEMORY), TAIL_BYTES);
}

function withoutRepeats(warn: CoreOptions['warn']): CoreOptions['warn'] {
  const recent = new Set<string>();
  return (message) => {
    if (recent.has(message)) return;
    recent.add(message);
    setTimeout(() => recent.delete(message), WARN_AGAIN_MS).unref();
    warn(message);
  };
}
