import type { Spend } from '@beckon/shared/protocol/usage';

/** More than a relay has of panes, or of tasks. */
const MAX_KEPT = 5000;

/** What each pane, or each task, has used. Every view of one asks for it. */
export class SpendCache {
  readonly #read: (id: string) => Spend | undefined;
  readonly #known = new Map<string, Spend | undefined>();
  readonly #changed = new Set<string>();

  constructor(read: (id: string) => Spend | undefined) {
    this.#read = read;
  }

  of(id: string): Spend | undefined {
    if (this.#known.size > MAX_KEPT) this.#known.clear();
    if (!this.#known.has(id)) this.#known.set(id, this.#read(id));
    return this.#known.get(id);
  }

  changed(id: string): void {
    this.#known.delete(id);
    this.#changed.add(id);
  }

  takeChanged(): string[] {
    const ids = [...this.#changed];
    this.#changed.clear();
    return ids;
  }
}
