import * as z from 'zod';
import type { Bot, Incoming } from '../end.ts';

export interface Envelope {
  readonly type: string;
  readonly body: unknown;
  ack(): Promise<void>;
}

interface Calls {
  nameOf(user: string): Promise<string>;
  /** Shows words to one user alone. */
  whisper(channel: string, user: string, text: string): Promise<void>;
}

/** Edits, joins and the bot's own posts do not fit it. */
const messageSchema = z.object({
  event: z.object({
    type: z.literal('message'),
    subtype: z.enum(['thread_broadcast', 'file_share']).optional(),
    bot_id: z.never().optional(),
    channel: z.string(),
    user: z.string(),
    text: z.string().optional(),
    ts: z.string(),
    thread_ts: z.string().optional(),
    parent_user_id: z.string().optional(),
  }),
});

const pressSchema = z.object({
  type: z.literal('block_actions'),
  user: z.object({ id: z.string() }),
  container: z.object({ channel_id: z.string(), message_ts: z.string() }),
  actions: z.tuple([z.object({ value: z.string(), action_ts: z.string() })]),
});

const commandSchema = z.object({
  command: z.string(),
  text: z.string().default(''),
  channel_id: z.string(),
  user_id: z.string(),
  trigger_id: z.string(),
});

export function incomingOf({ type, body }: Envelope, bot: Bot, calls: Calls): Incoming | undefined {
  const originOf = (chat: string, user: string) => {
    return { chat, user, isPrivate: chat.startsWith('D'), userName: () => calls.nameOf(user) };
  };

  const event = type === 'events_api' && messageSchema.safeParse(body).data?.event;
  if (event && event.user !== bot.id) {
    const { channel, user, text, ts, thread_ts: thread, subtype, parent_user_id: parent } = event;
    return {
      kind: 'text',
      id: ts,
      ...originOf(channel, user),
      messageId: ts,
      thread,
      text: text && subtype !== 'file_share' ? asTyped(text, bot) : undefined,
      at: Number(ts) * 1000,
      replyTo: thread ? { messageId: thread, isBots: parent === bot.id } : undefined,
    };
  }

  const press = type === 'interactive' && pressSchema.safeParse(body).data;
  if (press) {
    const { channel_id: channel, message_ts: messageId } = press.container;
    const [{ value, action_ts }] = press.actions;
    return {
      kind: 'press',
      id: `press-${action_ts}`,
      ...originOf(channel, press.user.id),
      messageId,
      thread: messageId,
      data: value,
      acknowledge: async (refusal) => {
        if (refusal) await calls.whisper(channel, press.user.id, refusal);
      },
    };
  }

  const slash = type === 'slash_commands' && commandSchema.safeParse(body).data;
  if (!slash) return undefined;
  const words = asTyped(slash.text, bot).trim();
  // `/beckon status` is `/status`, and `/beckon web: …` is that message.
  const own = /^(status|help|new(\s.*)?)?$/is.test(words) ? `/${words || 'help'}` : words;
  const text = slash.command === '/beckon' ? own : `${slash.command} ${words}`;
  const id = `command-${slash.trigger_id}`;
  return { kind: 'text', id, ...originOf(slash.channel_id, slash.user_id), text, at: Date.now() };
}

/** Undoes what Slack makes of typed text: its links, its entities, and a mention of the bot at the start. */
function asTyped(text: string, bot: Bot): string {
  return text
    .replace(/^\s*<@(\w+)>:?\s*/, (whole, user: string) => (user === bot.id ? '' : whole))
    .replace(/<([^<>|]*)(?:\|([^<>]*))?>/g, (_, target: string, label?: string) => linkAsTyped(target, label))
    .replaceAll('&lt;', '<')
    .replaceAll('&gt;', '>')
    .replaceAll('&amp;', '&');
}

function linkAsTyped(target: string, label: string | undefined): string {
  if (!label) return target.replace(/^!/, '@');
  if (target.startsWith('#')) return `#${label}`;
  // Slack links `example.com` by itself. Any other label is the writer's, and the address must not be lost.
  return target.endsWith(label) || /^[@!]/.test(target) ? label : `${label} (${target})`;
}
