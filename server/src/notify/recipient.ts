import type { NoticeKind, NotifyPreferences } from '@beckon/shared/protocol/notify';
import type { Pane } from '@beckon/shared/protocol/pane';
import type { Task } from '@beckon/shared/protocol/tasks';
import type { Bulletin } from './bulletin.ts';

/** Something to tell. How it is worded and carried is up to the recipient. */
export interface Notice {
  readonly kind: Exclude<NoticeKind, 'task'>;
  /** Several only for an error that they share. */
  readonly panes: readonly [Pane, ...Pane[]];
  readonly isReminder: boolean;
}

/** later: the fault may pass, so the notifier tries again. refused: trying again would not help. */
export type Delivery = { state: 'sent' | 'refused' } | { state: 'later'; afterMs?: number };

/** One end of the notifier, such as a device that takes Web Push. */
export interface Recipient {
  /** For a device, its id. */
  readonly id: string;
  readonly preferences: NotifyPreferences;
  readonly timeZone: string | undefined;
  /** When it began to listen. Turns, errors, alerts and bulletins from before are no news to it. */
  readonly since: number;
  readonly bulletinKinds: readonly Bulletin['kind'][];
  tell(notice: Notice): Promise<Delivery>;
  /** A question that it was told of has closed. */
  withdraw(question: { uid: string; promptId: string }): Promise<void>;
  /** It is ready for a decision, or has failed. */
  tellTask(task: Task): Promise<Delivery>;
  /** A task that it was told of waits no longer. */
  withdrawTask(id: string): Promise<void>;
  tellBulletin(bulletin: Bulletin): Promise<Delivery>;
}
