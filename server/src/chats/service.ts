import { SERVICE_NAMES } from '@beckon/shared/notify/chat-services';
import type { ChatPreferences, ChatService, ChatStatus, ChatTokens } from '@beckon/shared/protocol/chats';
import { removeSecrets } from '../access/secrets.ts';
import type { ServiceSettings } from '../config/chats.ts';
import type { Recipient } from '../notify/recipient.ts';
import { RelayError } from '../relay-error.ts';
import { Connection } from './connection.ts';
import { type Bot, type ChatEnd, ChatFault, type Incoming } from './end.ts';
import { Health } from './health.ts';
import { HELP } from './interpreter.ts';
import { LinkCode } from './link-code.ts';
import { LinkedChat, type Tables } from './linked-chat.ts';
import type { ChatParts } from './parts.ts';
import type { SetUps } from './set-ups.ts';
import { line } from './words.ts';

const MAX_NAME_LENGTH = 60;

interface Running {
  readonly end: ChatEnd;
  readonly health: Health;
  readonly connection: Connection;
}

/** Telegram or Slack: its tokens, its connection, and the chat that is linked. config.yaml beats the guided set-up. */
export class Service {
  readonly #service: ChatService;
  readonly #parts: ChatParts;
  readonly #tables: Tables;
  readonly #setUps: SetUps;
  readonly #settings: ServiceSettings;
  #running: Running | undefined;
  #chat: LinkedChat | undefined;
  #code: LinkCode | undefined;
  /** Changes of the set-up go one at a time. */
  #lastChange: Promise<unknown> = Promise.resolve();

  constructor(service: ChatService, parts: ChatParts, tables: Tables, setUps: SetUps) {
    this.#service = service;
    this.#parts = parts;
    this.#tables = tables;
    this.#setUps = setUps;
    this.#settings = parts.settings.chats[service];
  }

  /** It waits for no service. */
  async start(): Promise<void> {
    const tokens = this.#settings.tokens ?? this.#setUps.get(this.#service).tokens;
    // Features post bulletins as they start, which is before this.
    if (tokens) await this.#connect(await this.#endFor(tokens), performance.timeOrigin);
  }

  get recipients(): Recipient[] {
    return this.#chat ? [this.#chat.recipient] : [];
  }

  get status(): ChatStatus {
    const { tokens, chatId } = this.#settings;
    const faults = this.#running?.health.faults ?? [];
    const bot = this.#running?.connection.bot?.name;
    const linked = faults.length > 0 ? 'failing' : bot ? 'connected' : 'connecting';
    return {
      service: this.#service,
      state: this.#chat ? linked : this.#running ? 'unlinked' : 'off',
      bot,
      chat: this.#chat && (chatId ?? this.#setUps.get(this.#service).link?.name),
      in_config: [...(tokens ? (['token'] as const) : []), ...(chatId ? (['chat'] as const) : [])],
      code: this.#code?.view,
      faults,
      preferences: this.#chat?.preferences,
    };
  }

  /** Tokens that the service does not accept change nothing. New ones for the same bot keep its chat. */
  setTokens(tokens: ChatTokens): Promise<void> {
    return this.#change(async () => {
      if (this.#settings.tokens) throw this.#setInConfig('token');
      const end = await this.#endFor(tokens);
      const bot = await end.identify().catch(asRefusal);
      const { link } = this.#setUps.get(this.#service);
      const kept = link?.bot === bot.id ? link : undefined;
      this.#setUps.set(this.#service, { tokens, link: kept });
      await this.#disconnect({ forget: link !== kept });
      await this.#connect(end, Date.now());
      if (!this.#chat) this.#code = new LinkCode();
    });
  }

  newCode(): void {
    if (!this.#running) throw new RelayError('wrong_state', `${this.#name} has no token yet.`);
    if (this.#chat)
      throw new RelayError('wrong_state', `${this.#name} has a chat already. Disconnect that first.`);
    this.#code = new LinkCode();
    this.#changed();
  }

  /** Forgets what the guided set-up was given. */
  remove(): Promise<void> {
    return this.#change(async () => {
      if (this.#settings.tokens && this.#settings.chatId) throw this.#setInConfig('chat');
      this.#setUps.set(this.#service, undefined);
      await this.#disconnect({ forget: true });
      await this.start();
    });
  }

  choose(patch: Partial<ChatPreferences>): void {
    this.#linked().choose(patch);
    this.#parts.notifications.refresh();
    this.#changed();
  }

  async test(): Promise<void> {
    const fault = await this.#linked().test();
    if (fault) throw new RelayError('unreachable', `${fault.message} ${fault.fix}`);
  }

  stop(): Promise<void> {
    return this.#change(() => this.#disconnect({ forget: false }));
  }

  get #name(): string {
    return SERVICE_NAMES[this.#service];
  }

  async #endFor(tokens: ChatTokens): Promise<ChatEnd> {
    const { apiRoot } = this.#settings;
    for (const secret of Object.values(tokens).filter(Boolean)) {
      this.#parts.hide(secret);
      removeSecrets(this.#parts.env, secret);
    }
    if (this.#service === 'slack') return new (await import('./slack/end.ts')).SlackEnd(tokens, apiRoot);
    return new (await import('./telegram/end.ts')).TelegramEnd(tokens.token, apiRoot);
  }

  async #connect(end: ChatEnd, since: number): Promise<void> {
    const health = new Health(() => this.#changed(), this.#parts.warn);
    await this.#openChat(end, health, since);
    const connection = new Connection({
      serviceName: this.#name,
      end,
      health,
      heard: (incoming) =>
        this.#hear(incoming).catch((error: Error) => this.#parts.warn(`${this.#name}: ${error.message}`)),
      connected: () => {
        this.#chat?.resume();
        this.#changed();
      },
    });
    this.#running = { end, health, connection };
  }

  async #openChat(end: ChatEnd, health: Health, since: number): Promise<void> {
    const { link } = this.#setUps.get(this.#service);
    const { chatId, users: listed } = this.#settings;
    const chat = chatId ?? link?.chat;
    if (chat === undefined) return;
    const users = listed.length === 0 && !chatId && link ? [link.user] : listed;
    this.#chat = new LinkedChat(this.#parts, this.#tables, {
      service: this.#service,
      end,
      health,
      chat,
      users,
      since,
    });
    await this.#chat.start();
  }

  async #disconnect({ forget }: { forget: boolean }): Promise<void> {
    await this.#running?.connection.stop();
    const chat = this.#chat;
    this.#running = this.#chat = this.#code = undefined;
    await chat?.stop();
    if (forget) chat?.forget();
  }

  async #hear(incoming: Incoming): Promise<void> {
    if (this.#chat) return this.#chat.hear(incoming);
    const { users } = this.#settings;
    const running = this.#running;
    const bot = running?.connection.bot;
    const mayLink = incoming.kind === 'text' && (users.length === 0 || users.includes(incoming.user));
    if (!running || !bot || !mayLink || !this.#code?.isIn(incoming.text ?? '')) return;
    this.#code = undefined;
    await this.#link(running, bot, incoming);
  }

  async #link(running: Running, bot: Bot, incoming: Incoming): Promise<void> {
    const { chat, chatTitle, user, isPrivate } = incoming;
    const name = line(chatTitle ?? (isPrivate ? await incoming.userName() : chat), MAX_NAME_LENGTH);
    if (this.#running !== running) return;
    this.#setUps.set(this.#service, {
      ...this.#setUps.get(this.#service),
      link: { bot: bot.id, chat, user, name },
    });
    await this.#openChat(running.end, running.health, Date.now());
    this.#chat?.welcome(incoming, `This chat is linked to Beckon.\n${HELP}`);
    this.#parts.notifications.refresh();
    this.#changed();
  }

  #change(work: () => Promise<void>): Promise<void> {
    const done = this.#lastChange.then(work).then(() => {
      this.#parts.notifications.refresh();
      this.#changed();
    });
    this.#lastChange = done.catch(() => {});
    return done;
  }

  #changed(): void {
    this.#parts.publish({ event: 'chats_update' });
  }

  #linked(): LinkedChat {
    if (!this.#chat) throw new RelayError('wrong_state', `No ${this.#name} chat is linked.`);
    return this.#chat;
  }

  #setInConfig(what: string): RelayError {
    return new RelayError(
      'wrong_state',
      `The ${what} of ${this.#name} is set in config.yaml. Change it there.`,
    );
  }
}

function asRefusal(error: unknown): never {
  if (!(error instanceof ChatFault)) throw error;
  if (error.kind === 'token') throw new RelayError('invalid', `${error.message} ${error.fix}`);
  throw new RelayError('unreachable', `${error.message} The token could not be tried, so it was not saved.`);
}
