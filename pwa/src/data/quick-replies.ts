import { isRefused } from '@beckon/shared/client/errors';
import { StoredMap } from '@beckon/shared/ui/state/stored-map';
import { access } from './index.ts';

export type ListEdit = (list: readonly string[]) => string[];

const KEY = 'list';
const MAX_TRIES = 3;

/** This device's copy of the relay's quick replies, which also serves offline. */
class QuickReplies extends StoredMap<readonly string[]> {
  /** Counts requests, so that a late response does not replace a newer one. */
  private asked = 0;
  private kept = 0;

  constructor() {
    super('quick-replies', 1);
  }

  /** Empty until the relay has been reached once. */
  get texts(): readonly string[] {
    return this.get(KEY) ?? [];
  }

  /** Out of reach, the copy stays: the next snapshot asks again. */
  async refresh(): Promise<void> {
    if (access.paired) await this.keep(access.client.quickReplies()).catch(() => {});
    else this.clear();
  }

  /** If another device has changed the list meanwhile, the edit is made again on top of that change. */
  async edit(change: ListEdit): Promise<void> {
    let previous = [...this.texts];
    for (let tries = 1; ; tries++) {
      try {
        await this.keep(access.client.saveQuickReplies({ replies: change(previous), previous }));
        return;
      } catch (error) {
        if (!isRefused(error, 'stale_list') || tries === MAX_TRIES) throw error;
        previous = await this.keep(access.client.quickReplies());
      }
    }
  }

  private async keep(response: Promise<{ replies: string[] }>): Promise<string[]> {
    const request = ++this.asked;
    const { replies } = await response;
    if (request > this.kept && access.paired) {
      this.kept = request;
      this.set(KEY, replies);
    }
    return replies;
  }
}

export const quickReplies = new QuickReplies();
