import type { ProxiedProvider } from '@beckon/shared/protocol/api-proxy';

type Facts = Pick<ProxiedProvider, 'answered_at' | 'unreached' | 'key_refused_at'>;

/** What the calls since the relay's start have shown of one upstream. A fault stands until a call disproves it. */
export class UpstreamHealth {
  #answeredAt: Date | undefined;
  #keyRefusedAt: Date | undefined;
  #unreached: Facts['unreached'];

  get facts(): Facts {
    return {
      answered_at: this.#answeredAt?.toISOString(),
      unreached: this.#unreached,
      key_refused_at: this.#keyRefusedAt?.toISOString(),
    };
  }

  /** An agent's own login tells nothing of the held key, and is refused whenever it is due for renewal. */
  answered(status: number, usedHeldKey: boolean): void {
    this.#answeredAt = new Date();
    this.#unreached = undefined;
    if (usedHeldKey && status === 401) this.#keyRefusedAt = this.#answeredAt;
    if (usedHeldKey && status < 300) this.#keyRefusedAt = undefined;
  }

  unreached(message: string): void {
    this.#unreached = { at: new Date().toISOString(), message };
  }
}
