import * as z from 'zod';
import type { Pane } from './pane.ts';

export type NoticeKind = 'question' | 'error' | 'turn' | 'possibly' | 'memory' | 'task';

const timeOfDay = z.string().regex(/^([01]\d|2[0-3]):[0-5]\d$/, 'expected a time such as 22:30');

const quietHoursSchema = z
  .strictObject({ from: timeOfDay, to: timeOfDay })
  .refine(({ from, to }) => from !== to, { path: ['to'], error: 'expected another time than `from`' });
export type QuietHours = z.infer<typeof quietHoursSchema>;

export const notifyPreferencesSchema = z.strictObject({
  question: z.boolean(),
  error: z.boolean(),
  turn: z.boolean().describe('A finished turn.'),
  possibly: z.boolean().describe('A pane that has been possibly waiting for a minute.'),
  memory: z.boolean().describe('A pane or a workspace that is short of memory, or an out-of-memory kill.'),
  task: z.boolean().describe('A task that is ready for review, or has failed.'),
  need: z.boolean().describe('The conductor needs the user.'),
  budget: z.boolean().describe('A budget is nearly or wholly spent.'),
  hide_text: z.boolean().describe('No word of a pane is sent, and so no buttons.'),
  quiet: quietHoursSchema
    .nullable()
    .describe("In the device's time zone. What still waits is sent afterwards."),
});
export type NotifyPreferences = z.infer<typeof notifyPreferencesSchema>;

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}

export const timeZoneSchema = z
  .string()
  .max(100)
  .refine(isTimeZone, 'expected a time zone such as Europe/Berlin');

/** Not strict: it is the browser's `PushSubscription.toJSON()`, which may hold more. */
export const subscribeRequestSchema = z.object({
  endpoint: z.string().max(2000),
  keys: z.object({ p256dh: z.string().max(200), auth: z.string().max(100) }),
  time_zone: timeZoneSchema.optional(),
});
export type SubscribeRequest = z.infer<typeof subscribeRequestSchema>;

export const pushStatusSchema = z
  .object({
    subscribed: z.boolean(),
    preferences: notifyPreferencesSchema,
    last: z
      .object({ at: z.string(), failure: z.string().optional() })
      .nullable()
      .describe('The latest push. Without `failure` the push service accepted it.'),
  })
  .meta({ id: 'PushStatus' });
export type PushStatus = z.infer<typeof pushStatusSchema>;

export const pushKeySchema = z.object({
  key: z.string().describe('The `applicationServerKey`, in base64url.'),
});

export const neighbourRequestSchema = z.strictObject({
  device: z.string().min(1).max(100).describe("The id of the extension in the calling app's browser."),
});

export const neighbourSchema = z.object({
  app_notifies: z
    .boolean()
    .describe("An app in the calling extension's browser gets a push for each question."),
});
export type Neighbour = z.infer<typeof neighbourSchema>;

export const presenceRequestSchema = z.strictObject({
  page: z.string().min(1).max(100).describe("Tells a device's pages apart."),
  active: z.boolean(),
});
export type PresenceRequest = z.infer<typeof presenceRequestSchema>;

export const snoozeRequestSchema = z.strictObject({
  minutes: z
    .number()
    .min(0)
    .max(7 * 24 * 60)
    .describe('0 ends the snooze.'),
});

/** A question that fits whole in its notification, and the answers that its buttons send. */
export interface QuickAnswers {
  readonly pane: Pick<Pane, 'uid' | 'prompt_id' | 'prompt' | 'context' | 'options' | 'pause'> & {
    label: string;
  };
  readonly buttons: readonly { label: string; type: 'choice' | 'confirm'; value: number | boolean }[];
}

/** What a push holds, once decrypted. */
export interface PushMessage {
  /** settled: a question that was told of has closed, or a task was decided. */
  readonly kind: NoticeKind | 'need' | 'budget' | 'workspace' | 'settled' | 'test';
  readonly title: string;
  readonly body: string;
  /** By the relay's clock. Pushes may overtake each other. */
  readonly at: number;
  /** What it is about, as `subjectOf` names it. */
  readonly subjects: readonly string[];
  /** Every subject that is open. Left out when there are too many to list. */
  readonly open?: readonly string[];
  /** The open questions and the tasks that are ready, as the inbox counts. */
  readonly count: number;
  readonly uid?: string;
  readonly prompt_id?: string;
  readonly task?: string;
  readonly answers?: QuickAnswers;
  /** The device may open the pane at the desk. */
  readonly desk?: boolean;
}
