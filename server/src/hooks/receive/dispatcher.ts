import { setTimeout as sleep } from 'node:timers/promises';
import type { Pane } from '@beckon/shared/protocol/pane';
import { hasEnded } from '@beckon/shared/ui/pane-words';
import type { AgentReport, CorePanes, PaneSession } from '../../core.ts';
import { squeeze } from '../../terminal/lines.ts';
import type { Origin } from './origin.ts';
import type { HookEvent } from './payload.ts';

/** By then every pane that has just sent a message shows it. */
const DRAWN_AFTER_MS = 1000;
/** A pane whose state is older than this when a message is reported did not send it. */
const SENT_WITHIN_MS = 3000;
const MAX_UNPLACED = 32;

interface Message {
  readonly agent: string;
  readonly cwd: string;
  readonly text: string;
  readonly at: number;
}

/** Takes each report to the one pane that it comes from, or to none. */
export class Dispatcher {
  readonly #panes: CorePanes;
  /** By session: the last message of each of the shared server's sessions whose pane is not known. */
  readonly #unplaced = new Map<string, Message>();

  constructor(panes: CorePanes) {
    this.#panes = panes;
  }

  /** Gives whether a pane took it. */
  async dispatch(event: HookEvent, { groups, isShared }: Origin): Promise<boolean> {
    const { report } = event;
    if (isShared) return this.#dispatchShared(event);
    const isOwn = ({ pid, agent }: PaneSession): boolean =>
      pid !== undefined && groups.includes(pid) && (agent ?? report.agent) === report.agent;
    return this.#deliver(this.#only(isOwn), report);
  }

  async #dispatchShared({ report, cwd, prompt }: HookEvent): Promise<boolean> {
    const { agent, sessionId } = report;
    if (!sessionId) return false;
    const known = this.#only((session) => session.agent === agent && session.sessionId === sessionId);
    if (known) return this.#deliver(known, report);

    if (prompt) this.#unplaced.set(sessionId, { agent, cwd, text: squeeze(prompt), at: Date.now() });
    const [oldest = ''] = this.#unplaced.keys();
    if (this.#unplaced.size > MAX_UNPLACED) this.#unplaced.delete(oldest);
    // A tall dialog may hide the message, so each later report tries again.
    const message = this.#unplaced.get(sessionId);
    if (!message) return false;
    await sleep(DRAWN_AFTER_MS, undefined, { ref: false });
    const uid = this.#senderOf(message);
    if (uid) this.#unplaced.delete(sessionId);
    // What it said of its state is old by now.
    return this.#deliver(uid, { agent, sessionId, transcriptPath: report.transcriptPath });
  }

  /** The pane that shows this message as its newest, if no other could have sent it. */
  #senderOf({ agent, cwd, text, at }: Message): string | undefined {
    const uid = this.#only(
      (session, { since, status, detail }) =>
        session.agent === agent &&
        session.cwd === cwd &&
        Date.parse(since) >= at - SENT_WITHIN_MS &&
        (session.lastMessage === undefined
          ? status !== 'idle' || detail === 'complete'
          : squeeze(session.lastMessage) === text),
    );
    return uid && this.#panes.session(uid).lastMessage !== undefined ? uid : undefined;
  }

  #only(isChosen: (session: PaneSession, pane: Pane) => boolean): string | undefined {
    const open = this.#panes.list().filter((pane) => !hasEnded(pane) && !pane.remote);
    const [chosen, ...others] = open.filter((pane) => isChosen(this.#panes.session(pane.uid), pane));
    return others.length === 0 ? chosen?.uid : undefined;
  }

  #deliver(uid: string | undefined, report: AgentReport): boolean {
    if (uid) this.#panes.report(uid, report);
    return uid !== undefined;
  }
}
