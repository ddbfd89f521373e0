import { messageOf } from '@beckon/shared/client/errors';

type Step = () => Promise<void>;

/** Runs a view's requests one at a time, so that it takes one connection and sees the answers in order. */
export class RequestQueue {
  /** Why the last step failed; empty if it did not. */
  error = '';
  private readonly afterEach: () => void;
  private readonly waiting = new Set<Step>();
  private work: Promise<void> = Promise.resolve();

  constructor(afterEach: () => void) {
    this.afterEach = afterEach;
  }

  /** Settles when all that is queued by now has run. */
  get drained(): Promise<void> {
    return this.work;
  }

  /** A step that is already waiting is not queued twice. */
  run(step: Step): Promise<void> {
    if (this.waiting.has(step)) return this.work;
    this.waiting.add(step);
    this.work = this.work.then(async () => {
      this.waiting.delete(step);
      try {
        await step();
        this.error = '';
      } catch (error) {
        this.error = messageOf(error);
      }
      this.afterEach();
    });
    return this.work;
  }
}
