// Slack's Web API and Socket Mode on loopback, with their documented limits. It shares no code with the relay.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { type WebSocket, WebSocketServer } from 'ws';
import { Pace } from './pace.ts';
import { until } from './until.ts';

export const SLACK_TOKEN = 'xoxb-stand-in';
export const SLACK_APP_TOKEN = 'xapp-stand-in';
const BOT = 'U0BOT';
const NAMES: Record<string, string> = { U0ADA: 'Ada', U0EVE: 'Eve' };
const PING_MS = 5000;

interface Node {
  type: string;
  text?: string | { text: string };
  url?: string;
  value?: string;
  action_id?: string;
  elements?: Node[];
}

/** A message of the bot's, as it now stands. */
export interface Posted {
  id: string;
  chat: string;
  /** As a reader sees it. */
  text: string;
  /** The `text` field, which Slack reads as markup. */
  preview: string;
  buttons: { text: string; value?: string }[];
  replyTo?: string;
}

interface Envelope {
  type: string;
  envelope_id: string;
  payload: object;
}

interface Origin {
  from?: string;
  chat?: string;
}

const escaped = (text: string) =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
const unescaped = (text: string) =>
  text.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');

export class Slack {
  url = '';
  token = SLACK_TOKEN;
  appToken = SLACK_APP_TOKEN;
  readonly messages: Posted[] = [];
  /** What was shown to one user alone. */
  readonly whispers: string[] = [];
  /** Every call that broke a limit of size or form. */
  readonly violations: string[] = [];
  /** The name of each method that was called. */
  readonly calls: string[] = [];
  /** Every connection is cut. */
  isDown = false;
  /** The bot is not in the channel. */
  isBlocked = false;
  readonly pace = new Pace(this.violations);
  readonly sockets = new Set<WebSocket>();
  /** A posted message shows at once, and the bot learns its id only after this. */
  beforeResponse: Promise<void> | undefined;
  readonly #unacknowledged = new Map<string, Envelope>();
  readonly #taken = new Set<Posted>();
  #serial = 0;

  /** The line for config.yaml, for Ada's direct messages. */
  get config(): string {
    return `slack: { token: ${SLACK_TOKEN}, app_token: ${SLACK_APP_TOKEN}, chat_id: D0ADA, api_root: "${this.url}" }\n`;
  }

  /** Whether the bot has acknowledged every envelope. */
  get isDrained(): boolean {
    return this.#unacknowledged.size === 0;
  }

  /** Waits for a message that holds these words, and that no earlier call has given. */
  async next(words = ''): Promise<Posted> {
    const message = await until(`a Slack message with ${words}`, () =>
      this.messages.find((one) => !this.#taken.has(one) && one.text.includes(words)),
    );
    this.#taken.add(message);
    return message;
  }

  /** A user writes. Slack's client keeps what starts with a slash for a command. */
  say(
    text: string,
    { from = 'U0ADA', chat = 'D0ADA', replyTo }: Origin & { replyTo?: Posted } = {},
  ): Envelope {
    const [, command, rest = ''] = /^(\/\w+)(?: (.*))?$/s.exec(text) ?? [];
    if (command && !replyTo) {
      if (!['/beckon', '/new'].includes(command)) throw new Error(`Slack does not pass on ${command}`);
      const call = {
        command,
        text: escaped(rest),
        channel_id: chat,
        user_id: from,
        trigger_id: this.#stamp(),
      };
      return this.#wrap('slash_commands', call);
    }
    const linked = escaped(text).replace(/https?:\/\/\S+/g, '<$&>');
    const thread = replyTo && { thread_ts: replyTo.replyTo ?? replyTo.id, parent_user_id: BOT };
    return this.#event({ channel: chat, user: from, text: linked, ts: this.#stamp(), ...thread });
  }

  /** Presses a button of the message as given, so a copy from before an edit makes an old button. */
  push(message: Posted, label: string, { from = 'U0ADA' }: Origin = {}): Envelope {
    const button = message.buttons.find(({ text }) => text === label);
    if (!button) throw new Error(`No button "${label}" among ${JSON.stringify(message.buttons)}`);
    return this.#wrap('interactive', {
      type: 'block_actions',
      user: { id: from },
      container: { type: 'message', channel_id: message.chat, message_ts: message.id },
      actions: [{ type: 'button', value: button.value, action_ts: this.#stamp() }],
    });
  }

  /** Sends an envelope, or sends it again. With no socket open, it waits for the next. */
  deliver(envelope: Envelope): Envelope {
    const fresh = { ...envelope, envelope_id: this.#stamp() };
    this.#unacknowledged.set(fresh.envelope_id, fresh);
    [...this.sockets].at(-1)?.send(JSON.stringify(fresh));
    return envelope;
  }

  disconnect(reason: string): void {
    for (const socket of this.sockets) socket.send(JSON.stringify({ type: 'disconnect', reason }));
  }

  cut(): void {
    for (const socket of this.sockets) socket.terminate();
  }

  greet(socket: WebSocket): void {
    this.sockets.add(socket);
    const pinging = setInterval(() => socket.ping(), PING_MS);
    socket.on('close', () => {
      clearInterval(pinging);
      this.sockets.delete(socket);
    });
    socket.on('error', () => {});
    socket.on('message', (data) => this.#unacknowledged.delete(JSON.parse(String(data)).envelope_id));
    socket.send(JSON.stringify({ type: 'hello', num_connections: this.sockets.size }));
    for (const envelope of this.#unacknowledged.values()) socket.send(JSON.stringify(envelope));
  }

  /** Throws the name of the error. */
  answer(token: string, method: string, form: Record<string, string | undefined>): object {
    this.calls.push(method);
    if (token !== (method === 'apps.connections.open' ? this.appToken : this.token))
      throw new Error('invalid_auth');
    if (method === 'apps.connections.open') return { url: this.url.replace('http', 'ws') };
    if (method === 'auth.test') return { user: 'beckon', user_id: BOT };
    if (method === 'users.info') return { user: { real_name: NAMES[form.user ?? ''] } };
    if (!method.startsWith('chat.')) throw new Error('unknown_method');
    if (this.isBlocked) throw new Error('not_in_channel');
    const { channel = '', text = '', blocks = '[]', thread_ts: replyTo } = form;
    if (/[<>]/.test(text)) this.#violate('unescaped markup in text');
    if (method === 'chat.postEphemeral') return { message_ts: this.whispers.push(unescaped(text)) };

    const content = { preview: text, ...this.#read(JSON.parse(blocks)) };
    if (method === 'chat.update') {
      const message = this.messages.find(({ id, chat }) => id === form.ts && chat === channel);
      if (!message) throw new Error('message_not_found');
      Object.assign(message, content);
      this.#event({ subtype: 'message_changed', channel, ts: this.#stamp(), message: { text } });
      return { ts: message.id };
    }
    const ts = this.#stamp();
    this.messages.push({ id: ts, chat: channel, replyTo, ...content });
    this.#event({ channel, user: BOT, bot_id: 'B0BOT', text, ts });
    return { ts };
  }

  #read(blocks: Node[]): Pick<Posted, 'text' | 'buttons'> {
    if (blocks.length === 0 || blocks.length > 50) this.#violate('invalid_blocks');
    const inside = (type: string) =>
      blocks.flatMap((block) => (block.type === type ? (block.elements ?? []) : []));
    const lines = inside('rich_text')
      .flatMap(({ elements = [] }) => elements)
      .map(({ text, url }) => url ?? String(text));
    if (lines.some((line) => line === '' || line.length > 3000)) this.#violate('invalid_blocks');
    const actions = inside('actions');
    if (actions.length > 25 || new Set(actions.map(({ action_id }) => action_id)).size < actions.length)
      this.#violate('invalid_blocks');
    const buttons = actions.map(({ text, value = '' }) => {
      const label = (text as { text: string }).text;
      if (!label || label.length > 75 || value.length > 2000 || /[<>]/.test(label))
        this.#violate('invalid_blocks');
      return { text: unescaped(label), value };
    });
    return { text: lines.map((line) => line.replace(/\n$/, '')).join('\n'), buttons };
  }

  #event(event: object): Envelope {
    return this.#wrap('events_api', { event_id: `Ev${this.#stamp()}`, event: { type: 'message', ...event } });
  }

  #wrap(type: string, payload: object): Envelope {
    return this.deliver({ type, envelope_id: '', payload });
  }

  #stamp(): string {
    return `${Math.floor(Date.now() / 1000)}.${String(++this.#serial).padStart(6, '0')}`;
  }

  #violate(why: string): never {
    this.violations.push(why);
    throw new Error(why);
  }
}

/** It ends with the test, which fails if a limit was broken. */
export async function startSlack(): Promise<Slack> {
  const slack = new Slack();
  const server = createServer(async (request, response) => {
    if (slack.isDown) return void request.socket.destroy();
    const method = request.url?.slice(1) ?? '';
    const form = Object.fromEntries(new URLSearchParams(await readText(request).catch(() => '')));
    const seconds = ['chat.postMessage', 'chat.update'].includes(method) ? slack.pace.spend(60) : 0;
    if (seconds > 0) return void response.writeHead(429, { 'retry-after': seconds }).end();
    response.setHeader('content-type', 'application/json');
    try {
      const token = request.headers.authorization?.replace('Bearer ', '') ?? '';
      const answer = slack.answer(token, method, form);
      if (method === 'chat.postMessage') await slack.beforeResponse;
      response.end(JSON.stringify({ ok: true, ...answer }));
    } catch (error) {
      response.end(JSON.stringify({ ok: false, error: (error as Error).message }));
    }
  });
  new WebSocketServer({ server }).on('connection', (socket) => slack.greet(socket));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  slack.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  onTestFinished(() => {
    slack.cut();
    server.close().closeAllConnections();
    if (slack.violations.length > 0) throw new Error(`Slack refused: ${slack.violations.join('; ')}`);
  });
  return slack;
}
