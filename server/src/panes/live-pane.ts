import type { AgentReport } from '../core.ts';
import type { Reading } from '../detect/reading.ts';
import type { Recorder } from '../logs/recorder.ts';
import type { Rules } from '../rules/rules.ts';
import { JsonMode } from '../signals/json-mode.ts';
import { Signals } from '../signals/signals.ts';
import type { Ending, Feed, Glance, Position, Sink } from '../sources/source.ts';
import type { Snapshot } from '../terminal/snapshot.ts';
import { digest, steadyDigest } from '../terminal/steady.ts';
import { type Activity, advance } from './activity.ts';
import { AskingTracker } from './asking.ts';
import { type Observed, Observer } from './observer.ts';
import { AT_REST_MS, Pacer, STILL_MS } from './pacer.ts';
import { type LivePaneEvents, type Moment, type PaneMemo, type PaneState, resume } from './pane-state.ts';
import { TurnEnd } from './turn-end.ts';
import { type TypedMessage, withStarter } from './turn-starters.ts';

/** A silent program is checked on every second tick: it may have begun to read, or stopped. */
const TICKS_A_LOOK = 2;
/** An agent at work draws ten frames a second. While only its spinner turns, one of them is read in this time. */
const SPINNER_READ_EVERY_MS = 2000;
const MAX_SPINNER_FRAME_BYTES = 8192;
/** A source knows of a key press to the second. */
const DESK_CLOCK_MS = 1000;

/** Follows a pane that a source is feeding: takes its output, and keeps its state. */
export class LivePane implements Sink {
  /** Set from the first reading on. */
  state: PaneState | undefined;
  /** The program that it was read from. */
  job = '';
  firstReading: Promise<void> | undefined;

  readonly #recorder: Recorder<PaneMemo>;
  readonly #events: LivePaneEvents;
  readonly #asking: AskingTracker;
  readonly #observer: Observer;
  readonly #signals: Signals;
  readonly #turnEnd = new TurnEnd();
  readonly #pacer = new Pacer(
    (quietMs) => this.#look(quietMs),
    () => this.rules.thresholds.quiet_ms,
  );
  #restored: PaneMemo | undefined;
  #phase: 'starting' | 'live' | 'stopped' = 'starting';
  #looked: { version: number; glance: Glance; at: number; marks?: number[] } | undefined;
  #inspecting = false;
  #inspectAgain = false;
  #ticks = 0;

  constructor(
    readonly feed: Feed,
    recorder: Recorder<PaneMemo>,
    readonly rules: Rules,
    events: LivePaneEvents,
  ) {
    this.#recorder = recorder;
    this.#events = events;
    this.#restored = recorder.restoredMemo;
    this.#asking = new AskingTracker(recorder.transcript, this.#restored?.asking);
    this.#signals = new Signals(
      this.#restored?.said,
      new JsonMode(() => rules.adapters, this.#restored?.run),
    );
    this.#observer = new Observer(feed, rules, recorder.transcript, this.#asking, this.#signals, (observed) =>
      this.#observed(observed),
    );
    recorder.transcript.repaints = this.#signals.drawsItself(this.#restored?.activity?.agent);
    recorder.hooks = {
      write: (text) => {
        this.#signals.hear(text, this.#phase === 'starting');
        this.#asking.write(text);
      },
      memo: () => this.#memo(),
      stored: (position) => feed.consumed(position),
      failed: events.failed,
    };
  }

  get position(): Position | undefined {
    return this.#recorder.position;
  }

  get screenId(): string {
    const { transcript } = this.#recorder;
    // Some dialogs show their focus by colour alone.
    const entry = JSON.stringify(this.state?.reading.question?.entry ?? null);
    const screen = steadyDigest(transcript.screen());
    return this.#programId + digest(screen, transcript.scrolled, this.state?.asking?.id, entry);
  }

  get #programId(): string {
    return digest(this.feed.facts.instance, this.job, this.state?.reading.agent ?? '');
  }

  /** Asks the source how the pane stands. Gives undefined if its program has ended. */
  async inspect(): Promise<Moment | undefined> {
    const observed = await this.#observer.inspect();
    if (!observed || !this.state || this.#phase !== 'live') return undefined;
    const { sight, reading, inStep } = observed;
    const { version } = this.#observer;
    return {
      ...this.state,
      // The shell that an agent left behind takes no keys.
      reading: reading.hasExited ? { ...reading, agent: null } : reading,
      sight,
      screenId: inStep ? this.screenId : undefined,
      programId: this.#programId,
      deskQuietMs: this.rules.thresholds.desk_quiet_ms,
      isOutdated: () => this.#observer.version !== version,
    };
  }

  readAgain(): void {
    if (!this.feed.facts.dead) void this.#inspectSoon();
  }

  report(report: AgentReport, job: string): void {
    this.#signals.report(report, job);
    this.#lookAgain();
  }

  markSeen(): void {
    if (this.state?.activity.unseen) this.#amendActivity({ unseen: false });
  }

  /** Called before the first key, since the turn may begin before the last one is known to have gone. */
  expectTurnFrom(message: TypedMessage): void {
    this.#amendActivity({ starters: withStarter(this.state?.activity.starters, message, Date.now()) });
  }

  stop(): void {
    this.#phase = 'stopped';
    this.#pacer.stop();
  }

  output(bytes: Buffer, end: Position): void {
    this.#recorder.output(bytes, end);
    this.#stir({ isUrgent: bytes.length > MAX_SPINNER_FRAME_BYTES || !this.#hasOnlySpun() });
  }

  gap(reason: string): void {
    this.#recorder.gap(reason);
    this.#signals.missedOutput();
    this.#asking.end();
    this.#observer.doubt();
  }

  snapshot(snapshot: Snapshot, from: Position | undefined): boolean {
    // After a break in the recording, nothing shows that the question stood throughout.
    if (this.#phase === 'starting' || this.position) {
      this.#asking.end();
      this.#signals.missedOutput();
    }
    if (!this.#recorder.snapshot(snapshot, from)) return false;
    this.#signals.json.missedOutput();
    this.#stir();
    return true;
  }

  unseenOutput(): void {
    if (this.#asking.current?.form === 'line') this.#asking.end();
  }

  store(): void {
    this.#recorder.store();
  }

  ready(): void {
    if (this.#phase !== 'starting') return;
    this.#phase = 'live';
    this.#pacer.stir();
    this.firstReading = this.#inspectSoon();
    this.factsChanged();
  }

  factsChanged(): void {
    if (this.#phase !== 'live') return;
    const { cols, rows, dead, deskActiveAt } = this.feed.facts;
    if (dead) this.#forgetProgram();
    this.resize(cols, rows);
    if (deskActiveAt - DESK_CLOCK_MS >= (this.state?.activity.since ?? 0)) this.markSeen();
    this.#looked = undefined;
    if (!this.#pacer.isPending && !this.#inspecting) this.#look(Number.POSITIVE_INFINITY);
    this.#events.changed();
  }

  resize(cols: number, rows: number): void {
    const { transcript } = this.#recorder;
    if (Math.max(cols, 2) === transcript.size.cols && rows === transcript.size.rows) return;
    transcript.resize(cols, rows);
    this.#recorder.touch();
    this.#observer.doubt();
    this.#stir();
  }

  setReachable(isReachable: boolean): void {
    this.#events.reachable(isReachable);
  }

  tick(): void {
    if (this.#pacer.isPending || ++this.#ticks % TICKS_A_LOOK !== 0) return;
    const { agent, status } = this.state?.reading ?? {};
    const mayChangeSilently = !agent && status !== 'idle';
    if (mayChangeSilently || this.#observer.drifting || !this.#looked) this.#look(Number.POSITIVE_INFINITY);
  }

  closed(ending?: Ending): void {
    this.#events.closed(ending);
  }

  #amendActivity(change: Partial<Activity>): void {
    if (!this.state) return;
    this.state = { ...this.state, activity: { ...this.state.activity, ...change } };
    this.#storeState();
    this.#events.changed();
  }

  /** If the pane is respawned, nothing of the ended program may show as the new one's. */
  #forgetProgram(): void {
    const reading: Reading = { agent: this.state?.reading.agent ?? null, status: 'running', summary: '' };
    this.#asking.current = undefined;
    this.#signals.forget();
    this.#observer.doubt();
    this.state = { reading, activity: advance(undefined, reading, Date.now()), asking: undefined };
  }

  #stir({ isUrgent = true } = {}): void {
    this.#observer.version++;
    this.#turnEnd.isStill = false;
    if (isUrgent) this.#pacer.stir();
    else this.#pacer.stirSlightly();
    this.#events.output();
  }

  /** Something other than output may have changed the reading. */
  #lookAgain(): void {
    this.#looked = undefined;
    this.#look(0);
  }

  #look(quietMs: number): void {
    if (this.#phase !== 'live' || this.feed.facts.dead) return;
    const { transcript } = this.#recorder;
    if (quietMs < STILL_MS && (transcript.midFrame || this.#hasOnlySpun())) return;
    try {
      this.#turnEnd.isStill ||= quietMs >= STILL_MS;
      if (quietMs === STILL_MS) transcript.settle();
      if (quietMs === AT_REST_MS) this.#recorder.storeQuietly();

      const glance = this.feed.glance();
      const { version, drifting } = this.#observer;
      const looked = this.#looked;
      const marks = this.#isAgentAtWork ? transcript.rowMarks() : undefined;
      this.#looked = { version, glance, marks, at: performance.now() };
      // The terminal's modes are known only from the source, so a program that waits on it is inspected once.
      const needsModes = quietMs === STILL_MS && glance.tty.input !== 'none';
      const isAsBefore = looked?.version === version && isSameGlance(looked.glance, glance);
      if (isAsBefore && !drifting && quietMs !== STILL_MS) return;
      if (needsModes || !this.#observer.look(glance)) void this.#inspectSoon();
    } catch (error) {
      this.#events.failed(error);
    }
  }

  get #isAgentAtWork(): boolean {
    return Boolean(this.state?.reading.agent) && this.state?.reading.status === 'running';
  }

  #hasOnlySpun(): boolean {
    const { marks, at = 0 } = this.#looked ?? {};
    if (!marks || !this.#isAgentAtWork || performance.now() - at > SPINNER_READ_EVERY_MS) return false;
    return this.#recorder.transcript.hasOnlySpun(marks);
  }

  async #inspectSoon(): Promise<void> {
    const isUnderWay = this.#inspecting;
    this.#inspectAgain = true;
    if (isUnderWay) return;
    this.#inspecting = true;
    try {
      while (this.#inspectAgain && this.#phase === 'live') {
        this.#inspectAgain = false;
        await this.#observer.inspect();
      }
    } catch (error) {
      this.#observer.doubt();
      this.#looked = undefined;
      if (this.#phase === 'live') this.#events.failed(error);
    }
    this.#inspecting = false;
  }

  #observed({ reading: seen, sight }: Observed): void {
    if (this.#phase !== 'live') return;
    const { cols, rows } = this.feed.facts;
    const isNewAsking =
      sight && this.#asking.see(seen.question, { job: sight.job, size: `${cols}x${rows}` }, sight.rowsAbove);
    this.job = sight?.job ?? this.job;
    this.#recorder.transcript.repaints = this.#signals.drawsItself(seen.agent);

    const before = this.state?.activity ?? resume(this.#restored, this.#recorder.transcript.screen());
    this.#restored = undefined;
    const steadied = this.#turnEnd.withoutFlicker(seen, before, this.rules.thresholds.idle_ms);
    const reading = this.#signals.hasStopped || sight?.told ? seen : steadied;
    const now = Date.now();
    const advanced = advance(before, reading, now);
    const activity = isNewAsking ? { ...advanced, since: now } : advanced;
    this.state = { reading, activity, asking: this.#asking.current, sessionId: this.#signals.sessionId };
    this.#pacer.remind(this.#signals.dueAt, () => this.#lookAgain());
    // An id is stored before anyone hears of it, so that it survives a crash.
    const isNews = activity.turnId !== before?.turnId || activity.unseen !== before.unseen;
    if (isNewAsking || isNews) this.#storeState();
    this.#events.changed();
  }

  #memo(): PaneMemo {
    const asking = this.#asking.current;
    const heard = { asking, said: this.#signals.said, run: this.#signals.json.run };
    if (this.#restored) return { ...this.#restored, ...heard };
    return {
      ...heard,
      activity: this.state?.activity,
      screen: steadyDigest(this.#recorder.transcript.screen()),
    };
  }

  #storeState(): void {
    this.#recorder.touch();
    this.#recorder.storeQuietly();
  }
}

function isSameGlance(one: Glance, other: Glance): boolean {
  return one.job === other.job && one.tty === other.tty && one.told === other.told;
}
