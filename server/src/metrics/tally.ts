import type { AuditEntry } from '@beckon/shared/protocol/input';
import type { Core } from '../core.ts';

const PAGE_ENTRIES = 100;

type Outcome = 'typed' | 'incomplete' | 'unknown' | 'refused';

/** Counts what has happened in this run. */
export class Tally {
  questions = 0;

  readonly #core: Core;
  readonly #replies: Record<Outcome, number> = { typed: 0, incomplete: 0, unknown: 0, refused: 0 };
  /** The id of the newest audit entry that needs no counting any more. */
  #countedTo: number;

  constructor(core: Core) {
    this.#core = core;
    this.#countedTo = core.replies.audit({ limit: 1 })[0]?.id ?? 0;
    const asked = new Map<string, string>();
    core.subscribe((event) => {
      if (event.event === 'pane_removed') asked.delete(event.uid);
      if (event.event !== 'pane_update' || !event.prompt_id || asked.get(event.uid) === event.prompt_id)
        return;
      asked.set(event.uid, event.prompt_id);
      this.questions++;
    });
  }

  /** Read from the audit log, which alone has the refusals. One that is being sent holds up those after it. */
  replies(): Readonly<Record<Outcome, number>> {
    for (const { id, state, action } of this.#uncounted().reverse()) {
      if (action === 'task' || action === 'attach') continue;
      if (state === 'sending') break;
      this.#replies[state === 'confirmed' || state === 'delivered' ? 'typed' : state]++;
      this.#countedTo = id;
    }
    return this.#replies;
  }

  #uncounted(): Pick<AuditEntry, 'id' | 'state' | 'action'>[] {
    const entries: Pick<AuditEntry, 'id' | 'state' | 'action'>[] = [];
    for (;;) {
      const page = this.#core.replies.audit({ limit: PAGE_ENTRIES, before: entries.at(-1)?.id });
      const fresh = page.filter(({ id }) => id > this.#countedTo);
      entries.push(...fresh.map(({ id, state, action }) => ({ id, state, action })));
      if (fresh.length < PAGE_ENTRIES) return entries;
    }
  }
}
