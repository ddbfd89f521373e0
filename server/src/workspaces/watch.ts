import { setTimeout as sleep } from 'node:timers/promises';
import type { RelayParts } from '../cli/relay-parts.ts';
import { type AlertChange, afterKill, afterMeasuring } from './alerts.ts';
import type { Engine } from './engine.ts';
import { type EngineEvent, followEngine } from './engine-events.ts';
import type { Keeper } from './keeper.ts';
import { proxyOf } from './places.ts';
import { measureUse, type Use } from './use.ts';

/** The pause between measurements for someone who is looking. */
const LIVE_MS = 2000;
const FIREWALL_HOLDS_MS = 30_000;
const TITLES = { memory: 'is nearly out of memory', out_of_memory: 'ran out of memory' };

interface WatchParts extends Pick<RelayParts, 'settings' | 'bulletins' | 'warn'> {
  readonly engine: Engine;
  readonly keepers: () => Keeper[];
  readonly changed: () => void;
}

/** Follows the engine's events and measures the workspaces, for as long as there is one. */
export class Watch {
  readonly #parts: WatchParts;
  readonly #end = new AbortController();
  #uses = new Map<string, Use>();
  /** A client has fetched the figures since they last changed. It is told of the next, and so fetches again. */
  #isLookedAt = false;
  #pause = new AbortController();
  #isPauseLong = false;

  constructor(parts: WatchParts) {
    this.#parts = parts;
    void followEngine(parts.engine.env, this.#end.signal, {
      happened: (event) => this.#guarded(() => this.#happened(event)),
      interrupted() {
        for (const keeper of parts.keepers()) keeper.look();
      },
    });
    void this.#keepMeasuring();
  }

  /** For a client, whose interest keeps the figures and the firewall's state fresh. */
  useOf(keeper: Keeper): Use | null {
    const { container, isRunning } = keeper.room;
    if (!isRunning) return null;
    this.#isLookedAt = true;
    if (this.#isPauseLong) this.#pause.abort();
    if (Date.now() - keeper.firewall.triedAt > FIREWALL_HOLDS_MS) void keeper.firewall.run();
    return this.#uses.get(container) ?? null;
  }

  stopped(keeper: Keeper): void {
    this.#uses.delete(keeper.room.container);
    this.#guarded(() => this.#raise(keeper, afterMeasuring(keeper.record, 0)));
  }

  stop(): void {
    this.#end.abort();
    this.#pause.abort();
  }

  #happened({ time, action, container }: EngineEvent): void {
    for (const keeper of this.#parts.keepers()) {
      const own = keeper.room.container;
      if (action === 'oom' && container === own) this.#raise(keeper, afterKill(keeper.record, time));
      else if (container === own || container === proxyOf(own)) keeper.look();
    }
  }

  async #keepMeasuring(): Promise<void> {
    const { settings, keepers, changed } = this.#parts;
    const { checkMs } = settings.workspaces;
    while (!this.#end.signal.aborted) {
      for (const keeper of keepers()) if (keeper.isAiling) keeper.look();
      await this.#measure();
      if (this.#end.signal.aborted) return;
      const isLive = this.#isLookedAt;
      this.#isLookedAt = false;
      if (isLive) changed();
      this.#isPauseLong = !isLive;
      this.#pause = new AbortController();
      const pauseMs = isLive ? Math.min(LIVE_MS, checkMs) : checkMs;
      await sleep(pauseMs, undefined, { signal: this.#pause.signal }).catch(() => undefined);
    }
  }

  async #measure(): Promise<void> {
    const running = this.#parts.keepers().filter(({ room }) => room.isRunning);
    if (running.length === 0) return;
    const containers = running.map(({ room }) => room.container);
    this.#uses = await measureUse(this.#parts.engine, containers).catch(() => new Map());
    for (const keeper of running) {
      const { container, isRunning } = keeper.room;
      const use = this.#uses.get(container);
      if (use && isRunning)
        this.#guarded(() => this.#raise(keeper, afterMeasuring(keeper.record, use.memory_bytes)));
    }
  }

  #raise(keeper: Keeper, change: AlertChange | undefined): void {
    if (!change || this.#end.signal.aborted) return;
    const { name, container } = keeper.room;
    if (change.news) {
      const { kind, at, text } = change.news;
      const title = `Workspace ${name} ${TITLES[kind]}`;
      this.#parts.bulletins.post({ id: `${container}-${kind}-${at}`, kind: 'workspace', title, text });
      this.#parts.warn(`workspace ${name}: ${text}`);
    }
    keeper.save(change.patch);
  }

  #guarded(act: () => void): void {
    try {
      act();
    } catch (error) {
      this.#parts.warn(`workspaces: ${(error as Error).message}`);
    }
  }
}
