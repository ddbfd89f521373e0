import { Api, GrammyError, HttpError } from 'grammy';
import type { MessageEntity } from 'grammy/types';
import {
  type Bot,
  type ChatEnd,
  ChatFault,
  type ChatMessage,
  type Listener,
  outage,
  type Posting,
  rateLimit,
  refusedMessage,
} from '../end.ts';
import { incomingOf } from './updates.ts';

const CALL_SECONDS = 10;
const POLL_SECONDS = 30;
const MAX_TOAST_LENGTH = 200;
const COMMANDS = [
  { command: 'status', description: 'What waits, and what works' },
  { command: 'new', description: 'Start a task' },
  { command: 'help', description: 'How to answer' },
];

/** grammY's types name a stand-in for `AbortSignal`. It takes the real one too. */
type Signal = Parameters<Api['getMe']>[0];

/** The loop is ours: `bot.start()` hides an outage, and takes the bot away from a webhook unasked. */
export class TelegramEnd implements ChatEnd {
  readonly scope: string;
  readonly #api: Api;
  readonly #poller: Api;
  #offset = 0;

  constructor(token: string, apiRoot: string) {
    this.scope = `telegram-${token.split(':')[0]}`;
    this.#api = new Api(token, { apiRoot, timeoutSeconds: CALL_SECONDS });
    this.#poller = new Api(token, { apiRoot, timeoutSeconds: POLL_SECONDS + CALL_SECONDS });
  }

  gapMs(chat: string): number {
    return chat.startsWith('-') ? 3000 : 1000;
  }

  async identify(signal?: AbortSignal): Promise<Bot> {
    const { id, username } = await this.#api.getMe(signal as Signal).catch(explain);
    return { id: String(id), name: username };
  }

  async listen(bot: Bot, listener: Listener, signal: AbortSignal): Promise<void> {
    const toast = async (id: string, text = ''): Promise<void> => {
      const fitting = text.slice(0, MAX_TOAST_LENGTH).replace(/\p{Surrogate}$/u, '');
      await this.#api.answerCallbackQuery(id, { text: fitting, show_alert: text !== '' }).catch(explain);
    };
    // The first poll does not wait, so that it shows at once whether polling works.
    for (let timeout = 0; !signal.aborted; timeout = POLL_SECONDS) {
      const request = {
        offset: this.#offset,
        timeout,
        allowed_updates: ['message', 'callback_query'] as const,
      };
      const updates = await this.#poller.getUpdates(request, signal as Signal).catch(explain);
      listener.connected();
      // The commands work without their menu.
      if (timeout === 0) this.#api.setMyCommands(COMMANDS, {}, signal as Signal).catch(() => {});
      // After an idle week ids start anew, perhaps below the offset.
      if (updates.length === 0) this.#offset = 0;
      for (const update of updates) {
        if (signal.aborted) return;
        const incoming = incomingOf(update, bot, toast);
        if (incoming) await listener.heard(incoming);
        this.#offset = update.update_id + 1;
      }
    }
  }

  async send(chat: string, message: ChatMessage, { replyTo, isSilent }: Posting): Promise<string> {
    const { text, ...form } = formOf(message);
    const reply_parameters = replyTo
      ? { message_id: Number(replyTo), allow_sending_without_reply: true }
      : undefined;
    const options = { ...form, reply_parameters, disable_notification: isSilent };
    return String((await this.#api.sendMessage(chat, text, options).catch(explain)).message_id);
  }

  async edit(chat: string, messageId: string, message: ChatMessage): Promise<void> {
    const { text, ...form } = formOf(message);
    await this.#api.editMessageText(chat, Number(messageId), text, form).catch((error: unknown) => {
      const isMoot = error instanceof GrammyError && /not modified|to edit not found/.test(error.description);
      if (!isMoot) explain(error);
    });
  }
}

/** Styles go beside the text as entities, so that nothing in it needs escaping. */
function formOf({ parts, link, buttons = [] }: ChatMessage) {
  const entities: MessageEntity[] = [];
  let text = '';
  for (const part of [...parts, ...(link ? [{ text: link, style: undefined }] : [])]) {
    if (text) text += '\n';
    const type = part.style === 'code' ? 'pre' : part.style;
    if (type) entities.push({ type, offset: text.length, length: part.text.length });
    text += part.text;
  }
  const inline_keyboard = buttons.map(({ label, data }) => [{ text: label, callback_data: data }]);
  // For a preview, Telegram would fetch an address that an agent has written.
  return { text, entities, reply_markup: { inline_keyboard }, link_preview_options: { is_disabled: true } };
}

function explain(error: unknown): never {
  if (error instanceof GrammyError) throw faultOf(error);
  // Only its code: a message may hold the address, and so the token.
  const failure = error instanceof HttpError ? (error.error as { cause?: { code?: string } }) : undefined;
  throw outage(
    'Telegram',
    failure?.cause?.code?.replace(/^UND_ERR_.*/, 'the connection broke') ?? 'no answer',
  );
}

function faultOf({ error_code: code, description, parameters }: GrammyError): ChatFault {
  if (code === 429) return rateLimit('Telegram', parameters.retry_after ?? 5);
  if (code === 401 || code === 404)
    return new ChatFault('token', 'Telegram does not accept the token.', 'Get a new one from @BotFather.');
  if (code === 409) {
    const rival = /webhook/i.test(description) ? 'A webhook takes' : 'A second program polls for';
    const fix = 'End that, or give this relay a bot of its own.';
    return new ChatFault('conflict', `${rival} this bot's updates, so answers can go astray (409).`, fix);
  }
  if (code === 403 || /chat not found|upgraded to a supergroup|rights/i.test(description)) {
    const fix = 'Open the chat and start or unblock the bot, or link the chat anew.';
    return new ChatFault('chat', `The bot cannot write to the chat (${description}).`, fix);
  }
  return code === 400 ? refusedMessage('Telegram', description) : outage('Telegram', `it answered ${code}`);
}
