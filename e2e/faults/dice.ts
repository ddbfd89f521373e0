import { createHash } from 'node:crypto';

/** Seeded chance. Each user has dice of its own name, so that one's luck does not depend on another's timing. */
export class Dice {
  readonly #name: string;
  #throws = 0;

  constructor(seed: number | string) {
    this.#name = String(seed);
  }

  named(name: string): Dice {
    return new Dice(`${this.#name}/${name}`);
  }

  /** A whole number from 0 to one less than `limit`. */
  below(limit: number): number {
    const bytes = createHash('sha256')
      .update(`${this.#name}#${this.#throws++}`)
      .digest();
    return bytes.readUInt32BE() % limit;
  }

  oneIn(count: number): boolean {
    return this.below(count) === 0;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)] as Item;
  }
}
