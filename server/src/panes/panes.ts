import type { Pane, PanePatch } from '@beckon/shared/protocol/pane';
import type { AgentReport, Asked, CallProvider, CoreEvent, CorePanes, PaneSession } from '../core.ts';
import { RelayError } from '../relay-error.ts';
import {
  type Desk,
  ENDED_UNSEEN,
  type Feed,
  type Recording,
  type Sink,
  type Source,
  type SourceListener,
} from '../sources/source.ts';
import { askedIn } from './asked.ts';
import { newId } from './ids.ts';
import { KnownPane, type PaneServices } from './known-pane.ts';
import { labelsOf } from './view.ts';

/** Scripts open and close panes by the thousand. Past this, the longest closed are forgotten early. */
const MAX_CLOSED_PANES = 200;

/** The one authority on which panes there are and how they stand. */
export class Panes implements CorePanes {
  readonly #services: PaneServices;
  readonly #emit: (event: CoreEvent) => void;
  /** By instance, oldest first. */
  readonly #panes = new Map<string, KnownPane>();

  constructor(services: Omit<PaneServices, 'announce' | 'callProviders'>, emit: (event: CoreEvent) => void) {
    this.#services = {
      ...services,
      callProviders: [],
      announce: (pane) => emit({ event: 'pane_update', ...pane }),
    };
    this.#emit = emit;
    for (const record of services.paneStore.all()) {
      const pane = new KnownPane(record, this.#services, { isNew: false });
      this.#panes.set(record.instance, pane);
      if (record.transient) this.#forget(pane);
    }
  }

  all(): KnownPane[] {
    return [...this.#panes.values()].filter((pane) => pane.isListed);
  }

  /** tmux reuses its ids, so one means its newest holder. */
  tryFind(id: string): KnownPane | undefined {
    const paneId = normalisePaneId(id);
    const holders = [...this.#panes.values()].filter((pane) => pane.uid === id || pane.paneId === paneId);
    const pane = holders.findLast((holder) => holder.live) ?? holders.at(-1);
    return pane?.isListed ? pane : undefined;
  }

  find(id: string): KnownPane {
    const pane = this.tryFind(id);
    if (!pane) throw new RelayError('not_found', `There is no pane ${JSON.stringify(id.slice(0, 100))}.`);
    return pane;
  }

  list(): Pane[] {
    return this.all().map((pane) => pane.view());
  }

  get(id: string): Pane {
    return this.find(id).view();
  }

  update(id: string, patch: PanePatch): Pane {
    const pane = this.find(id);
    pane.update(patch);
    return pane.view();
  }

  markSeen(id: string): Pane {
    const pane = this.find(id);
    pane.markSeen();
    return pane.view();
  }

  dismiss(id: string): void {
    const pane = this.find(id);
    pane.live?.feed.dismiss?.();
    if (pane.record.endedAt === undefined) {
      throw new RelayError('still_open', 'Only a pane that has exited can be dismissed.', pane.view());
    }
    this.#dismiss(pane);
  }

  session(id: string): PaneSession {
    const { live, record } = this.find(id);
    const { agent, cwd, source, remote } = record.labels;
    const { pid, farPid } = live && !live.feed.facts.dead ? live.feed.glance() : {};
    const far = remote ? { source, pid: farPid } : undefined;
    const { lastMessage, summary: lastWords } = live?.state?.reading ?? {};
    return { agent, pid, far, cwd, lastMessage, lastWords, ...record.reported?.session };
  }

  asked(id: string): Asked | undefined {
    return askedIn(this.find(id).live);
  }

  desk(id: string): Desk | undefined {
    return this.find(id).record.desk;
  }

  instance(id: string): string {
    return this.find(id).record.instance;
  }

  processes(): { uid: string; pid: number }[] {
    return this.all().flatMap(({ uid, live }) => {
      const { pid, dead } = live?.feed.facts ?? {};
      return pid && !dead ? [{ uid, pid }] : [];
    });
  }

  report(id: string, report: AgentReport): void {
    this.find(id).report(report);
  }

  addCallProvider(provider: CallProvider): void {
    this.#services.callProviders.push(provider);
  }

  refresh(id: string): void {
    this.tryFind(id)?.answerChanged();
  }

  listenerFor(source: Source, options: { transient: boolean; statusChanged(): void }): SourceListener {
    return {
      found: (feed) => this.#found(source.name, feed, options.transient),
      recordingOf: (instance) => this.recordingOf(instance),
      excluded: (instance) => this.#forget(this.#panes.get(instance)),
      listed: (instances) => {
        this.closeUnwatched(
          (pane) => pane.record.labels.source === source.name && !instances.has(pane.record.instance),
        );
      },
      statusChanged: () => {
        const isReachable = ['watching', 'no_server'].includes(source.status.state);
        for (const pane of this.#of(source.name)) pane.setReachable(isReachable);
        options.statusChanged();
      },
    };
  }

  recordingOf(instance: string): Recording | undefined {
    return this.#panes.get(instance)?.recorder;
  }

  /** Ends those of the panes from an earlier run that no source has taken up. */
  closeUnwatched(chosen: (pane: KnownPane) => boolean): void {
    for (const pane of this.#panes.values()) {
      if (!pane.live && pane.record.endedAt === undefined && chosen(pane)) pane.close();
    }
  }

  /** Ends the panes of a source that is no longer watched. Their logs stay. */
  closeSource(name: string): void {
    for (const pane of this.#of(name)) {
      if (!pane.live && pane.record.endedAt !== undefined) continue;
      if (!pane.live || !pane.isReachable) pane.recorder.gap(ENDED_UNSEEN);
      pane.close();
      pane.setReachable(true);
    }
  }

  /** Resolves once every pane of the source that is being recorded has been read. */
  async settled(source: string): Promise<void> {
    await Promise.all(this.#of(source).map((pane) => pane.live?.firstReading));
  }

  /** Forgets the panes that closed before `cutoff`, and those too many. */
  expire(cutoff: number): void {
    const endOf = (pane: KnownPane): number => pane.record.endedAt ?? Number.POSITIVE_INFINITY;
    const closed = [...this.#panes.values()].filter(
      (pane) => !pane.live && pane.record.endedAt !== undefined,
    );
    for (const [rank, pane] of closed.sort((a, b) => endOf(b) - endOf(a)).entries()) {
      if (endOf(pane) < cutoff || rank >= MAX_CLOSED_PANES || pane.record.dismissed) this.#forget(pane);
    }
  }

  forgetSource(name: string): void {
    for (const pane of this.#of(name)) this.#forget(pane);
  }

  stop(): void {
    for (const pane of this.#panes.values()) pane.drop();
  }

  #found(source: string, feed: Feed, transient: boolean): Sink | undefined {
    const { instance } = feed.facts;
    let pane = this.#panes.get(instance);
    if (pane?.live) return undefined;
    if (!pane) {
      const labels = labelsOf(source, feed.facts);
      const record = {
        uid: newId('u'),
        instance,
        startedAt: Date.now(),
        transient,
        labels,
        name: null,
        muted: false,
      };
      pane = new KnownPane(record, this.#services, { isNew: true });
      this.#panes.set(instance, pane);
    }
    return pane.attach(source, feed);
  }

  #of(source: string): KnownPane[] {
    return [...this.#panes.values()].filter((pane) => pane.record.labels.source === source);
  }

  #dismiss(pane: KnownPane): void {
    if (!pane.live) {
      this.#forget(pane);
      return;
    }
    pane.hide();
    this.#services.logStore.remove(pane.uid);
    this.#emit({ event: 'pane_removed', uid: pane.uid, pane_id: pane.paneId });
  }

  #forget(pane: KnownPane | undefined): void {
    if (!pane) return;
    const wasListed = pane.isListed;
    pane.drop();
    this.#panes.delete(pane.record.instance);
    this.#services.logStore.remove(pane.uid);
    this.#services.paneStore.remove(pane.uid);
    if (wasListed) this.#emit({ event: 'pane_removed', uid: pane.uid, pane_id: pane.paneId });
  }
}

/** `3`, `local:%3` and `%3` are one pane, as are `lab:3` and `lab:%3`. */
export function normalisePaneId(id: string): string {
  return id.replace(/^local:/, '').replace(/(^|:)(\d+)$/, '$1%$2');
}
