import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentReport, CorePanes, PaneSession } from '../../core.ts';
import { squeeze } from '../../terminal/lines.ts';
import type { Origin } from './origin.ts';
import type { HookEvent } from './payload.ts';

/** By then every pane that has just sent a message shows it. */
const DRAWN_AFTER_MS = 1000;
/** A pane whose state is older than this when a message is reported did not send it. */
const SENT_WITHIN_MS = 3000;
const MAX_SEARCHES = 32;

/** Takes each report to the one pane that it comes from, or to none. */
export class Dispatcher {
  readonly #panes: CorePanes;
  /** By session: the search for the pane of a session of the shared server. */
  readonly #searches = new Map<string, Promise<string | undefined>>();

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

  async #dispatchShared(event: HookEvent): Promise<boolean> {
    const { report } = event;
    const { agent, sessionId } = report;
    if (!sessionId) return false;
    const known = this.#only((session) => session.agent === agent && session.sessionId === sessionId);
    if (known) return this.#deliver(known, report);

    if (event.prompt && !this.#searches.has(sessionId) && this.#searches.size < MAX_SEARCHES) {
      const search = this.#findSender(event).finally(() => this.#searches.delete(sessionId));
      this.#searches.set(sessionId, search);
    }
    // What it said of its state is old by then.
    return this.#deliver(await this.#searches.get(sessionId), { ...report, state: undefined });
  }

  /** The one pane in the session's folder that has just sent its message. */
  async #findSender({ report, cwd, prompt }: HookEvent): Promise<string | undefined> {
    const earliest = Date.now() - SENT_WITHIN_MS;
    await sleep(DRAWN_AFTER_MS, undefined, { ref: false });
    return this.#only(
      ({ agent, cwd: folder, lastMessage }, uid) =>
        agent === report.agent &&
        folder === cwd &&
        squeeze(lastMessage ?? '') === squeeze(prompt) &&
        Date.parse(this.#panes.get(uid).since) >= earliest,
    );
  }

  #only(isChosen: (session: PaneSession, uid: string) => boolean): string | undefined {
    const open = this.#panes.list().filter(({ status }) => status !== 'exited');
    const [chosen, ...others] = open.filter(({ uid }) => isChosen(this.#panes.session(uid), uid));
    return others.length === 0 ? chosen?.uid : undefined;
  }

  #deliver(uid: string | undefined, report: AgentReport): boolean {
    if (uid) this.#panes.report(uid, report);
    return uid !== undefined;
  }
}
