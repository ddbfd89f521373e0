import type { ChatTokens } from '@beckon/shared/protocol/chats';
import { SocketModeClient } from '@slack/socket-mode';
import {
  type Logger,
  LogLevel,
  WebAPIHTTPError,
  WebAPIPlatformError,
  WebAPIRateLimitedError,
  WebClient,
  type WebClientOptions,
} from '@slack/web-api';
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
import { escaped, formOf } from './blocks.ts';
import { type Envelope, incomingOf } from './envelopes.ts';

const CALL_MS = 10_000;
const HELLO_MS = 20_000;
/** Slack counts an app's connections only as one opens, so a rival is looked for again with a new one. */
const RECOUNT_MS = 90_000;
const MAX_NAMES = 100;

const BAD_TOKEN = /auth|token|account_inactive|missing_scope/;
const BAD_CHAT = /channel|archived|restricted_action|messages_tab_disabled/;
const PASSING = /internal_error|fatal_error|service_unavailable|request_timeout/;

/** The SDKs would print to the relay's output. What matters reaches Settings as a fault. */
const SILENT: Logger = {
  debug() {},
  info() {},
  warn() {},
  error() {},
  setLevel() {},
  setName() {},
  getLevel: () => LogLevel.ERROR,
};

export class SlackEnd implements ChatEnd {
  readonly scope = 'slack';
  readonly #appToken: string;
  readonly #options: WebClientOptions;
  readonly #web: WebClient;
  readonly #names = new Map<string, string>();

  constructor({ token, app_token = '' }: ChatTokens, apiRoot: string) {
    this.#appToken = app_token;
    this.#options = {
      slackApiUrl: `${apiRoot}/`,
      timeout: CALL_MS,
      retryConfig: { retries: 0 },
      rejectRateLimitedCalls: true,
    };
    this.#web = new WebClient(token, { ...this.#options, logger: SILENT });
  }

  gapMs(): number {
    return 1000;
  }

  async identify(): Promise<Bot> {
    const { user_id = '', user = '' } = await this.#web.auth.test().catch(explain);
    return { id: user_id, name: user };
  }

  async listen(bot: Bot, listener: Listener, signal: AbortSignal): Promise<void> {
    const socket = new SocketModeClient({
      appToken: this.#appToken,
      clientOptions: { ...this.#options },
      logger: SILENT,
      // A reconnection of the SDK's own that fails for good would end the process.
      autoReconnectEnabled: false,
    });
    socket.on('slack_event', (envelope: Envelope) => this.#hear(envelope, bot, listener));
    let timer: NodeJS.Timeout | undefined;
    let abort = (): void => {};
    try {
      await new Promise<void>((resolve, reject) => {
        abort = resolve;
        signal.addEventListener('abort', abort);
        timer = setTimeout(() => reject(outage('Slack', 'no greeting')), HELLO_MS);
        socket.on('ws_message', (data: unknown) => {
          const { type, reason, num_connections: count = 1 } = noticeIn(data);
          if (type === 'disconnect' && reason === 'link_disabled') reject(socketModeIsOff());
          if (type !== 'hello') return;
          clearTimeout(timer);
          if (count > 1) timer = setTimeout(resolve, RECOUNT_MS);
          listener.connected(count > 1 ? secondRelay(count) : undefined);
        });
        socket.start().then(() => socket.once('disconnected', resolve), reject);
      }).catch((error: unknown) => explain(error, 'app-level token'));
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', abort);
      await socket.disconnect();
    }
  }

  async send(channel: string, message: ChatMessage, { replyTo }: Posting): Promise<string> {
    // For a preview, Slack would fetch an address that an agent has written.
    const plain = { unfurl_links: false, unfurl_media: false, mrkdwn: false };
    const request = { channel, ...formOf(message), ...plain, thread_ts: replyTo };
    return (await this.#web.chat.postMessage(request).catch(explain)).ts ?? '';
  }

  async edit(channel: string, ts: string, message: ChatMessage): Promise<void> {
    await this.#web.chat
      .update({ channel, ts, ...formOf(message), parse: 'none' })
      .catch((error: unknown) => {
        if (!(error instanceof WebAPIPlatformError && error.data.error === 'message_not_found'))
          explain(error);
      });
  }

  #hear(envelope: Envelope, bot: Bot, listener: Listener): void {
    const incoming = incomingOf(envelope, bot, {
      nameOf: (user) => this.#nameOf(user),
      whisper: async (channel, user, text) => {
        await this.#web.chat.postEphemeral({ channel, user, text: escaped(text) }).catch(explain);
      },
    });
    if (incoming) void listener.heard(incoming);
    // Slack waits three seconds for this, and otherwise sends the envelope again.
    envelope.ack().catch(() => {});
  }

  async #nameOf(user: string): Promise<string> {
    const known = this.#names.get(user);
    if (known) return known;
    const found = await this.#web.users.info({ user }).catch(() => undefined);
    const name = found?.user?.real_name || found?.user?.name;
    if (name && this.#names.size < MAX_NAMES) this.#names.set(user, name);
    return name ?? user;
  }
}

function noticeIn(data: unknown): { type?: string; reason?: string; num_connections?: number } {
  try {
    return JSON.parse(String(data)) ?? {};
  } catch {
    return {};
  }
}

function secondRelay(count: number): ChatFault {
  const message = `This Slack app has ${count} connections, and each answer goes to any one of them.`;
  return new ChatFault('conflict', message, 'End the other program, or give this relay an app of its own.');
}

function socketModeIsOff(): ChatFault {
  return new ChatFault('token', 'Socket Mode was turned off.', "Turn it on in the Slack app's settings.");
}

function explain(error: unknown, token = 'bot token'): never {
  if (error instanceof ChatFault) throw error;
  if (error instanceof WebAPIRateLimitedError) throw rateLimit('Slack', error.retryAfter);
  if (error instanceof WebAPIHTTPError) throw outage('Slack', `it answered ${error.statusCode}`);
  if (!(error instanceof WebAPIPlatformError)) throw outage('Slack', 'no answer');
  const cause = error.data.error;
  if (BAD_TOKEN.test(cause)) {
    const fix = "Copy it anew from the Slack app's settings, and compare the app with Beckon's manifest.";
    throw new ChatFault('token', `Slack does not accept the ${token} (${cause}).`, fix);
  }
  if (BAD_CHAT.test(cause)) {
    const fix = 'Invite the bot to the channel, or link the chat anew.';
    throw new ChatFault('chat', `The bot cannot write to the chat (${cause}).`, fix);
  }
  if (/rate_?limited/.test(cause)) throw rateLimit('Slack', 5);
  throw PASSING.test(cause) ? outage('Slack', cause) : refusedMessage('Slack', cause);
}
