// Telegram's Bot API on loopback, with its documented limits and errors. It shares no code with the relay.
import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { Pace } from './pace.ts';
import { until } from './until.ts';

export const TELEGRAM_TOKEN = '7000001:AAH-stand-in-token-0123456789abcdefg';
const BOT = { id: 7000001, is_bot: true, first_name: 'Beckon', username: 'beckon_test_bot' };
export const ADA = { id: 42, is_bot: false, first_name: 'Ada', username: 'ada' };
const QUERY_LIFE_MS = 15_000;

interface Entity {
  type: string;
  offset: number;
  length: number;
}

interface Params {
  chat_id?: number | string;
  message_id?: number;
  text?: string;
  parse_mode?: string;
  entities?: Entity[];
  disable_notification?: boolean;
  reply_markup?: { inline_keyboard?: { text: string; callback_data?: string }[][] };
  reply_parameters?: { message_id: number; allow_sending_without_reply?: boolean };
  callback_query_id?: string;
  offset?: number;
  limit?: number;
  timeout?: number;
}

/** A message of the bot's, as it now stands. */
export interface Sent {
  id: number;
  chat: number;
  text: string;
  entities: Entity[];
  buttons: { text: string; callback_data?: string }[];
  replyTo?: number;
  isSilent: boolean;
}

interface Origin {
  from?: typeof ADA;
  chat?: number;
}

type Update = { update_id: number } & Record<string, unknown>;

class Refusal extends Error {
  readonly code: number;
  readonly retryAfter: number | undefined;

  constructor(code: number, description: string, retryAfter?: number) {
    super(description);
    this.code = code;
    this.retryAfter = retryAfter;
  }
}

const bad = (why: string) => new Refusal(400, `Bad Request: ${why}`);

export class Telegram {
  url = '';
  token = TELEGRAM_TOKEN;
  readonly messages: Sent[] = [];
  /** What each button press was answered with, by the press's id. */
  readonly toasts = new Map<string, string>();
  /** Every call that broke a limit of size or form. */
  readonly violations: string[] = [];
  /** The name of each method that was called. */
  readonly calls: string[] = [];
  /** Every connection is cut. */
  isDown = false;
  isBlocked = false;
  hasWebhook = false;
  readonly pace = new Pace(this.violations);
  #updates: Update[] = [];
  readonly #delivered = new Set<Update>();
  readonly #news = new EventEmitter();
  readonly #pressedAt = new Map<string, number>();
  readonly #taken = new Set<Sent>();
  readonly #userMessages = new Set<number>();
  #serial = 100;

  /** The line for config.yaml, for Ada's private chat. */
  get config(): string {
    return `telegram: { token: "${TELEGRAM_TOKEN}", chat_id: ${ADA.id}, api_root: "${this.url}" }\n`;
  }

  /** Waits for a message that holds these words, and that no earlier call has given. */
  async next(words: string | RegExp = ''): Promise<Sent> {
    const holds = ({ text }: Sent) => (typeof words === 'string' ? text.includes(words) : words.test(text));
    const message = await until(`a Telegram message with ${words}`, () =>
      this.messages.find((one) => !this.#taken.has(one) && holds(one)),
    );
    this.#taken.add(message);
    return message;
  }

  /** A user writes to the bot. */
  say(
    text: string,
    { from = ADA, chat = from.id, replyTo, ...more }: Origin & { replyTo?: Sent } = {},
  ): Update {
    const message_id = ++this.#serial;
    this.#userMessages.add(message_id);
    const reply_to_message = replyTo && this.#wire(replyTo);
    const date = Math.floor(Date.now() / 1000);
    const message = { message_id, date, from, chat: chatOf(chat), text, reply_to_message, ...more };
    return this.deliver({ update_id: ++this.#serial, message });
  }

  /** Presses a button of the message as given, so a copy from before an edit makes an old button. */
  push(message: Sent, label: string, { from = ADA }: Origin = {}): Update {
    const button = message.buttons.find(({ text }) => text === label);
    if (!button) throw new Error(`No button "${label}" among ${JSON.stringify(message.buttons)}`);
    const update_id = ++this.#serial;
    const id = String(update_id);
    this.#pressedAt.set(id, Date.now());
    const query = { id, from, chat_instance: '1', message: this.#wire(message), data: button.callback_data };
    return this.deliver({ update_id, callback_query: query });
  }

  /** The same, and gives the toast once the button has stopped spinning. */
  async press(message: Sent, label: string, origin?: Origin): Promise<string> {
    const id = String(this.push(message, label, origin).update_id);
    await until('the press to be answered', () => this.toasts.has(id));
    return this.toasts.get(id) ?? '';
  }

  /** What was shown to one user alone. */
  get whispers(): string[] {
    return [...this.toasts.values()].filter(Boolean);
  }

  /** Sends an update, or sends it again. */
  deliver(update: Update): Update {
    const isRepeat = this.#delivered.has(update);
    this.#delivered.add(update);
    this.#updates.push(isRepeat ? { ...update, update_id: ++this.#serial } : update);
    this.#news.emit('change');
    return update;
  }

  /** Whether the bot has confirmed every update. */
  get isDrained(): boolean {
    return this.#updates.length === 0;
  }

  async answer(token: string, method: string, params: Params, gone: AbortSignal): Promise<unknown> {
    this.calls.push(method);
    if (token !== this.token) throw new Refusal(401, 'Unauthorized');
    if (method === 'getMe') return BOT;
    if (method === 'setMyCommands') return true;
    if (method === 'getUpdates') return this.#poll(params, gone);
    if (method === 'sendMessage') return this.#send(params);
    if (method === 'editMessageText') return this.#edit(params);
    if (method === 'answerCallbackQuery') return this.#toast(params);
    if (method !== 'deleteWebhook') throw new Refusal(404, 'Not Found');
    this.hasWebhook = false;
    return true;
  }

  async #poll({ offset = 0, limit = 100, timeout = 0 }: Params, gone: AbortSignal): Promise<Update[]> {
    if (this.hasWebhook)
      throw new Refusal(409, "Conflict: can't use getUpdates method while webhook is active");
    this.#updates = this.#updates.filter(({ update_id }) => update_id >= offset);
    const fresh = () => this.#updates.filter(({ update_id }) => update_id >= offset).slice(0, limit);
    this.#news.emit('change', 'poll');
    if (fresh().length > 0 || timeout === 0) return fresh();
    const signal = AbortSignal.any([gone, AbortSignal.timeout(Math.min(timeout, 50) * 1000)]);
    const [cause] = await once(this.#news, 'change', { signal }).catch(() => []);
    if (cause !== 'poll') return fresh();
    throw new Refusal(
      409,
      'Conflict: terminated by other getUpdates request; make sure that only one bot instance is running',
    );
  }

  #send(params: Params): unknown {
    const chat = Number(params.chat_id);
    if (!chat) throw bad('chat not found');
    if (this.isBlocked) throw new Refusal(403, 'Forbidden: bot was blocked by the user');
    const content = this.#contentOf(params);
    const { message_id: replyTo, allow_sending_without_reply } = params.reply_parameters ?? {};
    const isKnown = this.#userMessages.has(replyTo ?? 0) || this.messages.some(({ id }) => id === replyTo);
    if (replyTo && !isKnown && !allow_sending_without_reply) throw bad('message to be replied not found');
    this.#spend(chat);
    const message = {
      id: ++this.#serial,
      chat,
      ...content,
      replyTo,
      isSilent: !!params.disable_notification,
    };
    this.messages.push(message);
    return this.#wire(message);
  }

  #edit(params: Params): unknown {
    const message = this.messages.find(
      ({ id, chat }) => id === params.message_id && chat === Number(params.chat_id),
    );
    if (!message) throw bad('message to edit not found');
    const content = this.#contentOf(params);
    const { text, entities, buttons } = message;
    if (JSON.stringify(content) === JSON.stringify({ text, entities, buttons }))
      throw bad('message is not modified');
    this.#spend(message.chat);
    return this.#wire(Object.assign(message, content));
  }

  #toast({ callback_query_id: id = '', text = '' }: Params): boolean {
    if (text.length > 200) this.#violate('MESSAGE_TOO_LONG');
    if (this.toasts.has(id) || Date.now() - (this.#pressedAt.get(id) ?? 0) > QUERY_LIFE_MS)
      throw bad('query is too old and response timeout expired or query ID is invalid');
    this.toasts.set(id, text);
    return true;
  }

  #contentOf({ text = '', parse_mode, entities = [], reply_markup }: Params) {
    if (parse_mode) this.#violate("can't parse entities: this stand-in takes no markup");
    if (text.trim() === '') this.#violate('message text is empty');
    if (text.length > 4096) this.#violate('message is too long');
    if (/\p{Surrogate}/u.test(text)) this.#violate('text must be encoded in UTF-8');
    if (entities.some(({ offset, length }) => length < 1 || offset + length > text.length))
      this.#violate('entity ends after the end of the text');
    const buttons = reply_markup?.inline_keyboard?.flat() ?? [];
    if (buttons.length > 100) this.#violate('reply markup is too long');
    for (const { text: label, callback_data: data = '' } of buttons) {
      if (!label.trim() || !data || Buffer.byteLength(data) > 64) this.#violate('BUTTON_DATA_INVALID');
    }
    return { text, entities, buttons };
  }

  #spend(chat: number): void {
    const seconds = this.pace.spend(chat < 0 ? 20 : 60);
    if (seconds > 0) throw new Refusal(429, `Too Many Requests: retry after ${seconds}`, seconds);
  }

  #violate(why: string): never {
    this.violations.push(why);
    throw bad(why);
  }

  #wire({ id, chat, text }: Sent) {
    return { message_id: id, date: Math.floor(Date.now() / 1000), from: BOT, chat: chatOf(chat), text };
  }
}

function chatOf(id: number) {
  return id > 0 ? { id, type: 'private', first_name: 'Ada' } : { id, type: 'supergroup', title: 'Workshop' };
}

/** It ends with the test, which fails if a limit was broken. */
export async function startTelegram(): Promise<Telegram & { cut(): void }> {
  const telegram = new Telegram();
  const server = createServer(async (request, response) => {
    if (telegram.isDown) return void request.socket.destroy();
    const [, token = '', method = ''] = /^\/bot([^/]*)\/(\w+)/.exec(request.url ?? '') ?? [];
    const gone = new AbortController();
    response.on('close', () => gone.abort());
    const body = await readText(request).catch(() => '');
    const answer = await telegram.answer(token, method, JSON.parse(body || '{}'), gone.signal).then(
      (result) => ({ ok: true, result, error_code: undefined }),
      ({ code, message, retryAfter }: Refusal) => {
        const parameters = retryAfter && { retry_after: retryAfter };
        return { ok: false, error_code: code, description: message, parameters };
      },
    );
    response.writeHead(answer.error_code ?? 200, { 'content-type': 'application/json' });
    response.end(JSON.stringify(answer));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  telegram.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  onTestFinished(() => {
    server.close().closeAllConnections();
    if (telegram.violations.length > 0)
      throw new Error(`Telegram refused: ${telegram.violations.join('; ')}`);
  });
  /** Ends the calls under way, such as a long poll. */
  const cut = () => server.closeAllConnections();
  return Object.assign(telegram, { cut });
}
