import { setTimeout as sleep } from 'node:timers/promises';
import { type Bot, type ChatEnd, ChatFault, type Incoming, outage } from './end.ts';
import type { Health } from './health.ts';

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 60_000;
/** A connection that lasted this long was sound, so the pauses begin anew. */
const SOUND_MS = 60_000;

interface Parts {
  readonly serviceName: string;
  readonly end: ChatEnd;
  readonly health: Health;
  heard(incoming: Incoming): Promise<void>;
  /** For the first time, or after a fault. */
  connected(bot: Bot): void;
}

/** Keeps listening to one bot, whatever goes wrong. */
export class Connection {
  /** Known once it has been connected. */
  bot: Bot | undefined;
  readonly #parts: Parts;
  readonly #stopping = new AbortController();
  readonly #running: Promise<void>;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#running = this.#run();
  }

  stop(): Promise<void> {
    this.#stopping.abort();
    return this.#running;
  }

  async #run(): Promise<void> {
    const { signal } = this.#stopping;
    for (let tries = 0; !signal.aborted; tries += 1) {
      const began = performance.now();
      const fault = await this.#listen(signal).catch((error: Error) =>
        error instanceof ChatFault
          ? error
          : outage(this.#parts.serviceName, `an answer that makes no sense: ${error.name}`),
      );
      if (signal.aborted) return;
      if (fault) this.#parts.health.fail('listening', fault);
      if (performance.now() - began >= SOUND_MS) tries = 0;
      const backoffMs = Math.min(FIRST_RETRY_MS * 2 ** tries, LONGEST_RETRY_MS);
      const waitMs = Math.max(backoffMs, fault?.waitMs ?? 0);
      await sleep(waitMs, undefined, { signal }).catch(() => {});
    }
  }

  async #listen(signal: AbortSignal): Promise<undefined> {
    const { end, health, heard } = this.#parts;
    const bot = await end.identify(signal);
    const connected = (rival?: ChatFault): void => {
      const isNews = health.reconnected() || !this.bot;
      this.bot = bot;
      if (rival) health.fail('rival', rival);
      if (isNews) this.#parts.connected(bot);
    };
    if (!signal.aborted) await end.listen(bot, { connected, heard }, signal);
  }
}
