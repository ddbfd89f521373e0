import type { Chat, Message, Update, User } from 'grammy/types';
import type { Bot, Incoming } from '../end.ts';

export function incomingOf(
  { message, callback_query: query }: Update,
  bot: Bot,
  toast: (queryId: string, text?: string) => Promise<void>,
): Incoming | undefined {
  if (query?.message) {
    const messageId = String(query.message.message_id);
    return {
      kind: 'press',
      id: `press-${query.id}`,
      ...originOf(query.message.chat, query.from),
      messageId,
      thread: messageId,
      data: query.data ?? '',
      acknowledge: (refusal) => toast(query.id, refusal),
    };
  }
  if (!message?.from || message.from.is_bot) return undefined;
  const messageId = String(message.message_id);
  // In a forum, every message is a reply to the start of its topic.
  const target = message.reply_to_message?.forum_topic_created ? undefined : message.reply_to_message;
  return {
    kind: 'text',
    id: messageId,
    ...originOf(message.chat, message.from),
    messageId,
    thread: messageId,
    text: textOf(message, bot),
    at: message.date * 1000,
    replyTo: target && { messageId: String(target.message_id), isBots: String(target.from?.id) === bot.id },
  };
}

function originOf(chat: Chat, user: User) {
  return {
    chat: String(chat.id),
    chatTitle: chat.title,
    isPrivate: chat.type === 'private' && chat.id === user.id,
    user: String(user.id),
    userName: async () => user.first_name,
  };
}

/** In a group, a command names its bot: `/status@beckon_bot`. */
function textOf({ text, forward_origin }: Message, bot: Bot): string | undefined {
  if (forward_origin) return undefined;
  return text?.replace(/^(\/\w+)@(\w+)/, (whole, command: string, name: string) =>
    name.toLowerCase() === bot.name.toLowerCase() ? command : whole,
  );
}
