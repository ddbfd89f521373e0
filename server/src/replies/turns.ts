import { RelayError } from '../relay-error.ts';

const MAX_WAITING = 64;

/** Lets one reply at a time into each pane, in the order in which they came. */
export class Turns {
  readonly #queues = new Map<string, { last: Promise<void>; waiting: number }>();

  /** Resolves to the function that ends the turn. Calling that again does nothing. */
  async take(uid: string): Promise<() => void> {
    const queue = this.#queues.get(uid) ?? { last: Promise.resolve(), waiting: 0 };
    if (queue.waiting >= MAX_WAITING)
      throw new RelayError('rate_limited', 'Too many replies are waiting for this pane.');
    this.#queues.set(uid, queue);

    const before = queue.last;
    let end = (): void => {};
    queue.waiting++;
    queue.last = new Promise<void>((resolve) => {
      end = resolve;
    }).then(() => {
      if (--queue.waiting === 0) this.#queues.delete(uid);
    });
    await before;
    return end;
  }
}
