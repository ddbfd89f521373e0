import type { Adapter } from '../detect/agents/adapter.ts';
import type { Observation, Reading } from '../detect/reading.ts';
import { printedLines } from '../detect/text/printed-lines.ts';
import { afterEvent, hasEnded, type Progress, readEvent } from './json-events.ts';
import { JsonLines } from './json-lines.ts';

/** An agent waits for its model between events. A log that is printed does not. */
export const LIVE_PAUSE_MS = 250;
/** How long a shell may take to draw its prompt. */
export const PROMPT_WAIT_MS = 1500;
const VIEWER = /^(?:tail|head|less|more|most|bat|batcat|watch|jq|grep|rg)$/;

const STATES = {
  thinking: { status: 'running', detail: 'thinking' },
  tool: { status: 'running', detail: 'tool' },
  done: { status: 'idle' },
  error: { status: 'error' },
} as const;

/** One run of an agent that prints its events as JSON. It is stored with the output that it follows from. */
export interface JsonRun {
  readonly progress: Progress;
  /** Of its newest event. */
  readonly at: number;
  /** The program, from the first look after that event. */
  job?: string;
  /** The agent itself is known to have printed them, so its outcome outlasts it. */
  isLive: boolean;
  /** Other text came after the newest event. */
  isFollowed?: boolean;
  /** When its program was first seen to have ended or moved on, and whether a shell's prompt came. */
  leftAt?: number;
  isAtPrompt?: boolean;
}

/** Reads a pane from the events that an agent prints in it, for as long as they are the latest word. */
export class JsonMode {
  run: JsonRun | undefined;

  readonly #adapters: () => readonly Adapter[];
  readonly #lines = new JsonLines({
    line: (text) => this.#heardLine(text),
    wantsOther: () => this.run !== undefined && !this.run.isFollowed,
    other: () => this.#heardOther(),
  });
  /** The agent that the foreground was last seen to be, without a composer. */
  #foreground: { agent: string; leftAt?: number } | undefined;
  #heardAt = 0;
  #isShown = false;
  #mustReadScreen = false;

  constructor(adapters: () => readonly Adapter[], restored?: JsonRun) {
    this.#adapters = adapters;
    this.run = restored;
  }

  /** Set while the pane is read from its events. */
  get shown(): Progress | undefined {
    return this.#isShown ? this.run?.progress : undefined;
  }

  /** The moments at which time alone may change the reading. */
  get moments(): number[] {
    if (!this.run || this.run.isAtPrompt) return [];
    const { at, isLive, leftAt } = this.run;
    if (leftAt !== undefined) return [leftAt + PROMPT_WAIT_MS];
    const lineEnd = this.#lines.isWithinObject ? [this.#heardAt + PROMPT_WAIT_MS] : [];
    return isLive ? lineEnd : [at + LIVE_PAUSE_MS, ...lineEnd];
  }

  hear(output: string): void {
    if (this.run?.isAtPrompt && output.includes('\n')) this.run = undefined;
    this.#heardAt = Date.now();
    this.#lines.take(output);
  }

  /** Output has come that only the screen tells of. */
  missedOutput(): void {
    this.#lines.reset();
    this.#mustReadScreen = true;
  }

  forget(): void {
    this.run = undefined;
    this.#foreground = undefined;
  }

  see(seen: Reading, observation: Observation, job: string, looksLikePrompt: () => boolean): void {
    // The shell may have the terminal back before the last line is read, and half of that line is no prompt.
    const awaitsLineEnd = this.#lines.isWithinObject && Date.now() - this.#heardAt < PROMPT_WAIT_MS;
    const showsPrompt = (): boolean => !awaitsLineEnd && looksLikePrompt();
    if (this.#mustReadScreen) this.#readScreen(observation);
    this.#followForeground(seen, showsPrompt);
    if (seen.composer || observation.screen.alternate || VIEWER.test(observation.command))
      this.run = undefined;
    const { run } = this;
    this.#isShown = false;
    if (!run) return;

    const now = Date.now();
    const isNamed = seen.agent === run.progress.agent;
    const isOver = hasEnded(run.progress);
    run.job ??= job;
    const isAtPrompt = showsPrompt();
    const isGone = isAtPrompt || run.job !== job;
    if (!isGone && (isNamed || !run.isFollowed)) {
      run.isLive ||= isNamed || (!isOver && now - run.at >= LIVE_PAUSE_MS && observation.command !== 'cat');
      this.#isShown = true;
      return;
    }
    // One that is under way may only have printed a warning.
    if (!isGone && !isOver) return;
    run.leftAt ??= now;
    run.isAtPrompt = isAtPrompt;
    // Until the prompt shows, its last events may still be on their way.
    const stays = run.isLive && (isAtPrompt ? isOver : now - run.leftAt < PROMPT_WAIT_MS);
    this.#isShown = stays;
    if (!stays) this.run = undefined;
  }

  /** The events' reading, unless something that came after them asks. */
  rank(reading: Reading): Reading {
    const { run, shown } = this;
    const asks = reading.question !== undefined || reading.detail === 'possibly_waiting';
    if (!run || !shown || (asks && run.isFollowed)) return reading;
    const { agent, state, summary, model, sessionId = agent } = shown;
    const why = { rule: `${agent}: events, ${state}` };
    return {
      agent,
      ...STATES[state],
      summary,
      model,
      run: sessionId,
      hasFinished: state === 'done',
      hasExited: run.leftAt !== undefined,
      why,
    };
  }

  /** A program's end is known sooner than its last output. */
  #followForeground({ agent, composer }: Reading, showsPrompt: () => boolean): void {
    if (agent !== null) {
      this.#foreground = composer ? undefined : { agent };
    } else if (this.#foreground) {
      this.#foreground.leftAt ??= Date.now();
      if (showsPrompt() || Date.now() - this.#foreground.leftAt >= PROMPT_WAIT_MS)
        this.#foreground = undefined;
    }
  }

  #heardLine(line: string): void {
    const event = readEvent(line, this.#adapters());
    if (!event) {
      // An event of a kind that no adapter names changes nothing.
      if (!line.trimEnd().endsWith('}')) this.#heardOther();
      return;
    }
    const isPast = this.run?.leftAt !== undefined && hasEnded(this.run.progress);
    const before = isPast ? undefined : this.run;
    const isLive = before?.isLive === true || this.#foreground?.agent === event.agent;
    this.run = { progress: afterEvent(before?.progress, event), at: Date.now(), isLive };
    this.#mustReadScreen = false;
  }

  #heardOther(): void {
    if (this.run) this.run.isFollowed = true;
  }

  #readScreen({ screen }: Observation): void {
    const before = this.run;
    this.run = undefined;
    this.#mustReadScreen = false;
    if (screen.alternate || !screen.rows.some(({ text }) => text.startsWith('{'))) return;
    for (const { text } of printedLines(screen)) {
      if (text.startsWith('{')) this.#heardLine(text);
      else if (text.trim() !== '') this.#heardOther();
    }
    this.#carryOver(before);
  }

  #carryOver(before: JsonRun | undefined): void {
    const { run } = this;
    if (!run || run.progress.agent !== before?.progress.agent) return;
    const { sessionId = before.progress.sessionId, model = before.progress.model } = run.progress;
    this.run = {
      ...run,
      progress: { ...run.progress, sessionId, model },
      isLive: run.isLive || before.isLive,
    };
  }
}
