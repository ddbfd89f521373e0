import { messageOf } from '@beckon/shared/client/errors';
import type { FateWords } from '@beckon/shared/ui/fate';
import { Store } from '@beckon/shared/ui/state/store';

export type Toast = Pick<FateWords, 'label'> & Partial<FateWords>;

const SHOWN_MS = 4000;
const BAD_NEWS_MS = 7000;

/** One passing message at a time. Whatever must not be missed also has a lasting place. */
class Toasts extends Store {
  current: Toast | undefined;
  private timer: number | undefined;

  show(toast: Toast): void {
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => this.set(undefined), toast.tone === 'bad' ? BAD_NEWS_MS : SHOWN_MS);
    this.set(toast);
  }

  /** Under a new view's title, good news of the last view would seem to be about this one. */
  makeWay(): void {
    if (this.current?.tone === 'good') this.set(undefined);
  }

  private set(toast: Toast | undefined): void {
    this.current = toast;
    this.changed();
  }
}

export const toasts = new Toasts();

/** Waits for something that the person asked for, and tells them if it fails. Gives whether it worked. */
export async function attempt(failure: string, work: Promise<unknown>): Promise<boolean> {
  try {
    await work;
    return true;
  } catch (error) {
    toasts.show({ label: failure, detail: messageOf(error), tone: 'bad' });
    return false;
  }
}
