import type { Output } from '@beckon/shared/protocol/output';
import type { Pane, PanePatch } from '@beckon/shared/protocol/pane';
import type { AgentReport, CallProvider, PendingCall } from '../core.ts';
import type { LogStore } from '../logs/log-store.ts';
import type { LoggedPane } from '../logs/logs.ts';
import { Recorder } from '../logs/recorder.ts';
import type { Rules } from '../rules/rules.ts';
import { Completer } from '../signals/completer.ts';
import type { Ending, Feed } from '../sources/source.ts';
import { parseLines } from '../terminal/capture.ts';
import { cutLine, renderLine, withoutBlankEnd } from '../terminal/lines.ts';
import type { Line } from '../terminal/screen.ts';
import { Announcer, needsScreenId } from './announcer.ts';
import { branchOf } from './branch.ts';
import { LastEvents } from './last-events.ts';
import { LivePane } from './live-pane.ts';
import type { PaneMemo } from './pane-state.ts';
import type { PaneRecord, PaneStore, Reported } from './pane-store.ts';
import { asName, labelsOf, liveView, restingView } from './view.ts';

const FINISH_AGAIN_MS = 5000;
/** A pane carries its last few lines, cut short, so that a list of panes stays small. */
const LAST_LINES = 8;
const MAX_LAST_LINE_LENGTH = 400;

export interface PaneServices {
  readonly paneStore: PaneStore;
  readonly logStore: LogStore;
  readonly rules: Rules;
  /** For a source of whose panes only a tail is stored. */
  tailBytesOf(source: string): number | undefined;
  readonly callProviders: CallProvider[];
  decorate?(pane: Pane): Pane;
  answerTo(promptId: string): Pane['answered'];
  announce(pane: Pane): void;
  warn(message: string): void;
}

/** A pane for as long as Beckon knows of it: watched, out of reach, or closed. */
export class KnownPane implements LoggedPane {
  live: LivePane | undefined;

  readonly #services: PaneServices;
  readonly #announcer: Announcer;
  readonly #lastEvents: LastEvents;
  readonly #completer = new Completer(
    () => this.#providedCalls(),
    () => this.#changed(),
  );
  readonly #listeners = { output: new Set<() => void>(), change: new Set<() => void>() };
  #recorder: Recorder<PaneMemo> | undefined;
  #isNew: boolean;
  #unreachableSince: number | undefined;
  #answered: { promptId: string; answer: Pane['answered'] } | undefined;
  #branchCheckedFor = '';
  #saved = '';

  constructor(
    readonly record: PaneRecord,
    services: PaneServices,
    { isNew }: { isNew: boolean },
  ) {
    this.#services = services;
    this.#isNew = isNew;
    this.#lastEvents = new LastEvents(record.uid, services);
    this.#announcer = new Announcer(
      () => (this.isListed ? this.#viewOf({ withScreen: false }) : undefined),
      () => services.announce(this.view()),
    );
  }

  get uid(): string {
    return this.record.uid;
  }

  get paneId(): string {
    return this.record.labels.pane_id;
  }

  /** A new pane is listed once its output is being recorded and its screen has been read. */
  get isListed(): boolean {
    return !this.#isNew && !this.record.dismissed;
  }

  get isReachable(): boolean {
    return this.#unreachableSince === undefined;
  }

  get recorder(): Recorder<PaneMemo> {
    const { logStore, tailBytesOf } = this.#services;
    this.#recorder ??= new Recorder(this.uid, logStore, tailBytesOf(this.record.labels.source));
    return this.#recorder;
  }

  view(): Pane {
    return this.#viewOf({ withScreen: true });
  }

  /** The last lines and the screen's id are most of a view's cost, and change with every frame. */
  #viewOf({ withScreen }: { withScreen: boolean }): Pane {
    const view = this.#ownView(withScreen);
    return this.#services.decorate?.(view) ?? view;
  }

  #ownView(withScreen: boolean): Pane {
    const { live, record } = this;
    const lines = withScreen ? this.#lastLines() : [];
    const since = this.#unreachableSince ?? record.startedAt;
    if (!live?.state || record.endedAt !== undefined || !this.isReachable) {
      return restingView(record, lines, since, this.#lastEvents.of(lines, this.#recorder?.transcript));
    }
    const view = liveView(restingView(record, lines, since), live.feed.facts, live.state);
    const context = this.#completer.contextOf(view.prompt_id);
    const whole = context !== undefined && { context, partial: false };
    const screenId = withScreen || needsScreenId(view) ? live.screenId : '';
    return { ...view, ...whole, screen_id: screenId, answered: this.#answerTo(view.prompt_id) };
  }

  attach(source: string, feed: Feed): LivePane {
    this.record.labels = labelsOf(source, feed.facts, this.record.labels);
    this.#save();
    this.live = new LivePane(feed, this.recorder, this.#services.rules, {
      changed: () => this.#changed(),
      output: () => this.#notify('output'),
      reachable: (isReachable) => this.setReachable(isReachable),
      closed: (ending) => this.close(ending),
      failed: (error) =>
        this.isReachable && this.#services.warn(`pane ${this.paneId}: ${(error as Error).message}`),
    });
    return this.live;
  }

  setReachable(reachable: boolean): void {
    if (reachable === this.isReachable) return;
    this.#unreachableSince = reachable ? undefined : Date.now();
    this.#changed();
  }

  markSeen(): void {
    this.live?.markSeen();
    if (!this.record.news) return;
    this.record.news = undefined;
    this.#changed();
  }

  close(ending?: Ending): void {
    if (ending) {
      const { exitCode, news, at = Date.now() } = ending;
      Object.assign(this.record, { exitCode, news, endedAt: at });
    }
    this.live?.stop();
    this.live = undefined;
    this.#finishLog();
    this.#isNew = false;
    this.record.endedAt ??= Date.now();
    this.#changed();
    this.#notify('output');
  }

  /** Lets go of the pane. Only what is stored remains. */
  drop(): void {
    this.live?.stop();
    this.live = undefined;
    this.#recorder?.discard();
    this.#recorder = undefined;
    this.#completer.follow(undefined, undefined);
    this.#announcer.reset();
    this.#isNew = true;
  }

  update({ name, muted }: PanePatch): void {
    if (name !== undefined) this.record.name = asName(name ?? '').trim() || null;
    if (muted !== undefined) this.record.muted = muted;
    this.#changed();
  }

  report(report: AgentReport): void {
    const { live, record } = this;
    if (!live || live.feed.facts.dead) return;
    const { agent, sessionId, transcriptPath } = report;
    const { job } = live.feed.glance();
    if (sessionId) record.reported = { job, agent, session: { sessionId, transcriptPath } };
    this.#completer.report(report);
    live.report(report, job);
    this.#changed();
  }

  /** Hides a dead pane that its source still lists, until a program runs in it again. */
  hide(): void {
    this.record.dismissed = true;
    this.#announcer.reset();
    this.#save();
  }

  /** The ledger has something new to say of the open question. */
  answerChanged(): void {
    this.#answered = undefined;
    this.#changed();
  }

  flush(): Pick<Output, 'screen' | 'cols' | 'screen_id'> {
    if (!this.#recorder) return { screen: [], cols: 80, screen_id: this.uid };
    const { transcript } = this.#recorder;
    // Storing would judge a repaint that is still under way. Until then its lines count as live.
    if (transcript.journal.pendingLength > 0 && !transcript.journal.holding) this.#recorder.storeQuietly();
    const screen = transcript.liveLines().map(renderLine);
    return { screen, cols: transcript.size.cols, screen_id: this.live?.screenId ?? this.uid };
  }

  onOutput(listener: () => void): () => void {
    return this.#listen('output', listener);
  }

  /** Calls back after every reading. */
  onChange(listener: () => void): () => void {
    return this.#listen('change', listener);
  }

  /** On a full disk the last lines wait in memory. */
  #finishLog(): void {
    try {
      this.recorder.finish();
      this.#recorder = undefined;
    } catch (error) {
      this.#services.warn(`pane ${this.paneId}: ${(error as Error).message}`);
      setTimeout(() => this.#recorder && !this.live && this.#finishLog(), FINISH_AGAIN_MS).unref();
    }
  }

  #changed(): void {
    if (this.live) this.#follow(this.live);
    this.#completer.follow(this.live?.state?.asking?.id, this.live?.state?.reading.question);
    this.#save();
    this.#announcer.changed();
    this.#notify('change');
  }

  #follow(live: LivePane): void {
    const { record } = this;
    const {
      feed: { facts },
      state,
    } = live;
    if (record.reported && hasLeft(record.reported, live)) record.reported = undefined;
    const labels = labelsOf(record.labels.source, facts, record.labels);
    record.labels = state ? { ...labels, agent: state.reading.agent } : labels;
    record.endedAt = facts.dead ? (record.endedAt ?? Date.now()) : undefined;
    record.exitCode = facts.exitCode;
    record.desk = facts.desk;
    record.dismissed &&= facts.dead;
    if (state || facts.dead) this.#isNew = false;

    // A branch changes by a command, and a command shows as a change of state.
    const occasion = `${labels.cwd} ${state?.activity.since}`;
    if (occasion === this.#branchCheckedFor) return;
    this.#branchCheckedFor = occasion;
    void (live.feed.branchOf?.(labels.cwd) ?? branchOf(labels.cwd)).then((branch) => {
      if (branch === record.labels.branch || occasion !== this.#branchCheckedFor || !this.live) return;
      record.labels = { ...record.labels, branch };
      this.#changed();
    });
  }

  /** A provider that fails knows of no call. */
  #providedCalls(): Promise<(readonly PendingCall[])[]> {
    return Promise.all(this.#services.callProviders.map((provide) => provide(this.uid).catch(() => [])));
  }

  #save(): void {
    const json = JSON.stringify(this.record);
    if (json === this.#saved) return;
    try {
      this.#services.paneStore.save(this.record);
      this.#saved = json;
    } catch (error) {
      // A full disk must not keep a question from being shown.
      this.#services.warn(`pane ${this.paneId}: ${(error as Error).message}`);
    }
  }

  #answerTo(promptId: string | undefined): Pane['answered'] {
    if (promptId === undefined) return undefined;
    if (this.#answered?.promptId !== promptId)
      this.#answered = { promptId, answer: this.#services.answerTo(promptId) };
    return this.#answered.answer;
  }

  #lastLines(): string[] {
    const transcript = this.#recorder?.transcript;
    const stored = (): Line[] => parseLines(this.#services.logStore.tail(this.uid, LAST_LINES));
    const lines = transcript ? [...transcript.journal.recent, ...transcript.liveLines()] : stored();
    return withoutBlankEnd(lines)
      .slice(-LAST_LINES)
      .map((line) => renderLine(cutLine(line, MAX_LAST_LINE_LENGTH)));
  }

  #listen(kind: 'output' | 'change', listener: () => void): () => void {
    this.#listeners[kind].add(listener);
    return () => this.#listeners[kind].delete(listener);
  }

  #notify(kind: 'output' | 'change'): void {
    for (const listener of this.#listeners[kind]) listener();
  }
}

/** Whether another program has the pane now. A report may come before the first reading of its sender. */
function hasLeft({ job, agent }: Reported, { feed, state, job: jobRead }: LivePane): boolean {
  if (!state || feed.facts.dead) return false;
  return jobRead === job ? (state.reading.agent ?? agent) !== agent : feed.glance().job !== job;
}
