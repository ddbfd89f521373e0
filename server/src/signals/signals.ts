import type { AgentReport } from '../core.ts';
import { isEditingShell } from '../detect/programs/listening.ts';
import type { Observation, Reading } from '../detect/reading.ts';
import { isShellPrompt } from '../detect/shapes/shell-prompt.ts';
import { digest, steadyText } from '../terminal/steady.ts';
import {
  type Claim,
  type Evidence,
  IDLE_TURN_MS,
  overrule,
  SCREEN_LAG_MS,
  UNSEEN_TURN_MS,
  weigh,
} from './claims.ts';
import { hasEnded } from './json-events.ts';
import { JsonMode } from './json-mode.ts';
import { afterLook, afterOutput, type Pending, SETTLE_MS, withQuestion } from './pending.ts';
import { linesToCursor, promptIdOf, readRequest } from './sentinel-question.ts';
import { percentDecode, printsText, type Sentinel, splitAtSignals } from './sequences.ts';
import { shownLine } from './shown-text.ts';

const AGENT_NAME = /^[\p{L}\p{N}][\p{L}\p{N} ._-]{0,39}$/u;
const MAX_ID_LENGTH = 200;
const PROGRAM_STATUS = new Map<string, Claim['state']>([
  ['working', 'working'],
  ['blocked', 'waiting'],
  ['done', 'done'],
  ['error', 'failed'],
]);

/** All that the program in a pane has said of itself. It is stored with the output that it follows from. */
export interface Said {
  /** The program, from the first look after it spoke. */
  job?: string;
  begun?: { readonly agent?: string; readonly id?: string };
  pending?: Pending;
  /** A sentinel closed the question, and its words are still the last thing on the screen. */
  withdrawn?: boolean;
  sentinel?: Claim;
  report?: Claim;
  /** A turn was announced that never showed, so the next one must show first. */
  doubted?: boolean;
}

/**
 * Ranks what a program says against what its screen shows: a dialog or a shell's prompt, then sentinels,
 * then JSON events, then reports, then the rest of the screen.
 */
export class Signals {
  said: Said;

  #idleSince: number | undefined;
  #lookedAt = 0;
  #isRecognised = false;

  constructor(
    restored: Said = {},
    readonly json = new JsonMode(() => []),
  ) {
    this.said = restored;
  }

  /** The program has said that its turn is over, so an idle screen needs no second look. */
  get hasStopped(): boolean {
    if (this.json.shown) return hasEnded(this.json.shown);
    const { state } = this.said.sentinel ?? this.said.report ?? {};
    return state === 'done' || state === 'failed';
  }

  get sessionId(): string | undefined {
    return this.json.shown?.sessionId ?? this.said.begun?.id;
  }

  /** The next moment at which time alone may change the reading. */
  get dueAt(): number | undefined {
    const { pending, sentinel, report } = this.said;
    const moments = [sentinel, report].flatMap((claim) =>
      claim
        ? [claim.at + SCREEN_LAG_MS, claim.at + UNSEEN_TURN_MS, (this.#idleSince ?? 0) + IDLE_TURN_MS]
        : [],
    );
    if (pending?.settling) moments.push(pending.settling.since + SETTLE_MS);
    const ahead = [...moments, ...this.json.moments].filter((moment) => moment > this.#lookedAt);
    return ahead.length > 0 ? Math.min(...ahead) : undefined;
  }

  get #isSilent(): boolean {
    return !Object.values(this.said).some(Boolean);
  }

  /** Whether this agent is known by its screen, and not just by a name that a sentinel gave. */
  drawsItself(agent: string | null | undefined): boolean {
    if (this.json.run) return false;
    return Boolean(agent) && (this.#isRecognised || agent !== this.said.begun?.agent);
  }

  /** Takes a pane's output. `isLate` if it was written while no relay ran. */
  hear(output: string, isLate: boolean): void {
    this.json.hear(output);
    for (const { text, sentinel, programStatus = '' } of splitAtSignals(output)) {
      this.#heardText(text, isLate);
      if (sentinel) this.#heardSentinel(sentinel);
      const state = PROGRAM_STATUS.get(programStatus);
      if (state) this.#claim('report', { state });
      // Codex says this while it starts up too, so it only takes back what was said before.
      if (programStatus === 'idle' && this.said.report?.state !== 'done') this.said.report = undefined;
    }
  }

  report({ agent, state, summary }: AgentReport, job: string): void {
    if ((this.said.job ?? job) !== job) this.said = {};
    if (state) this.#claim('report', { state, agent, summary: summary && shownLine(summary) });
  }

  /** Output is missing, and may have taken back what was said. */
  missedOutput(): void {
    this.json.missedOutput();
    this.said = { job: this.said.job, begun: this.said.begun, report: this.said.report };
  }

  forget(): void {
    this.json.forget();
    this.said = {};
  }

  /** Lets the screen open and close what was said. */
  see(reading: Reading, observation: Observation, job: string): void {
    const now = Date.now();
    this.#lookedAt = now;
    this.#isRecognised = reading.agent !== null;
    this.#idleSince = reading.status === 'idle' ? (this.#idleSince ?? now) : undefined;
    this.json.see(reading, observation, job, () => isAtShellPrompt(reading, observation));
    if (this.#isSilent) return;
    if ((this.said.job ?? job) !== job || isAtShellPrompt(reading, observation)) {
      this.said = {};
      return;
    }

    const { said } = this;
    const picture = (): string => digest(steadyText(observation.screen));
    const evidence: Evidence = { reading: this.#standing(reading), picture, idleSince: this.#idleSince, now };
    said.job = job;
    said.pending &&= afterLook(said.pending, observation, evidence);
    if (reading.status === 'running' && reading.composer) said.doubted = false;
    for (const rank of ['sentinel', 'report'] as const) {
      const claim = said[rank];
      said[rank] = claim && weigh(claim, evidence);
      if (claim?.state === 'prompted' && !said[rank]) said.doubted = true;
    }
  }

  rank(seen: Reading, observation: Observation): Reading {
    const reading = this.#withClaims(seen, observation);
    return this.said.pending || this.said.sentinel ? reading : this.json.rank(reading);
  }

  #withClaims(seen: Reading, observation: Observation): Reading {
    if (this.#isSilent || isAtShellPrompt(seen, observation)) return seen;
    const { begun, pending, sentinel, report } = this.said;
    const reading = { ...this.#standing(seen), agent: seen.agent ?? begun?.agent ?? null };
    if (pending) return withQuestion(reading, pending, observation);
    const claim = sentinel ?? ((report?.agent ?? seen.agent) === seen.agent ? report : undefined);
    return claim ? overrule(reading, claim, this.#lookedAt) : reading;
  }

  /** The reading, less a question that its program has taken back. */
  #standing(reading: Reading): Reading {
    if (!this.said.withdrawn || reading.question?.entry.kind !== 'line') return reading;
    return { agent: reading.agent, status: 'running', summary: reading.summary };
  }

  #heardText(text: string, isLate: boolean): void {
    const { said } = this;
    if (said.withdrawn && printsText(text)) said.withdrawn = false;
    if (!said.pending) return;
    const wasOpen = said.pending.wording !== undefined;
    said.pending = afterOutput(said.pending, text, isLate);
    if (!said.pending && !wasOpen) this.#claim('sentinel', { state: 'waiting' });
  }

  #heardSentinel(sentinel: Sentinel): void {
    const { event, fields } = sentinel;
    const { pending } = this.said;
    const value = (name: string): string => shownLine(percentDecode(fields.get(name) ?? ''));
    // A late acknowledgement of the question before must not close this one.
    const acknowledged = promptIdOf(fields) ?? pending?.request.pid;
    if (event === 'PROMPT_ACK' && (pending?.request.pid ?? acknowledged) !== acknowledged) return;

    const withdrawn = event !== 'PENDING' && (pending?.wording !== undefined || this.said.withdrawn);
    // It may come from a program that has only just taken the terminal.
    this.said = { ...this.said, job: undefined, pending: undefined, sentinel: undefined, withdrawn };
    switch (event) {
      case 'BEGIN': {
        const agent = AGENT_NAME.exec(value('agent'))?.[0];
        this.said.begun = { agent, id: value('id').slice(0, MAX_ID_LENGTH) || undefined };
        break;
      }
      case 'PENDING': {
        const request = readRequest(sentinel);
        if (request) this.said.pending = { request };
        else this.#claim('sentinel', { state: 'waiting' });
        break;
      }
      case 'WORKING': {
        const phase = value('phase');
        const detail = phase === 'thinking' || phase === 'tool' ? phase : undefined;
        this.#claim('sentinel', { state: 'prompted', detail, summary: phase || undefined });
        break;
      }
      case 'ERROR':
        this.#claim('sentinel', { state: 'failed', summary: `Error ${value('code')}`.trim() });
        break;
      case 'DONE':
        this.#claim('sentinel', { state: 'done' });
        break;
      case 'PROMPT_ACK':
        break;
    }
  }

  #claim(rank: 'sentinel' | 'report', claim: Omit<Claim, 'at'>): void {
    const { said } = this;
    // Whatever still works after the end of a turn does so in the background.
    if (claim.state === 'working' && this.#idleSince !== undefined && said[rank]?.state !== 'working') return;
    if (claim.state === 'done') said.doubted = false;
    const state = claim.state === 'prompted' && said.doubted ? 'working' : claim.state;
    said[rank] = { ...claim, state, at: Date.now() };
  }
}

function isAtShellPrompt({ agent, status }: Reading, observation: Observation): boolean {
  if (agent !== null || status !== 'idle') return false;
  return isEditingShell(observation) || isShellPrompt(linesToCursor(observation).at(-1)?.text ?? '');
}
