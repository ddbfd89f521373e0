// What Telegram and Slack each provide. All that decides anything is shared, and stands on this.
import type { ChatFaultStatus } from '@beckon/shared/protocol/chats';

const LONGEST_PAUSE_MS = 60 * 60_000;

/** Always literal text: no end reads markup in it. */
export interface Part {
  readonly text: string;
  readonly style?: 'bold' | 'code';
}

export interface Button {
  readonly label: string;
  /** A few bytes, which come back with a press. */
  readonly data: string;
}

export interface ChatMessage {
  readonly parts: readonly Part[];
  /** To the same thing in the app. */
  readonly link?: string;
  readonly buttons?: readonly Button[];
}

export interface Posting {
  readonly replyTo?: string;
  readonly isSilent?: boolean;
}

interface Origin {
  /** The same for every repeat of it, and for nothing else. */
  readonly id: string;
  readonly chat: string;
  readonly chatTitle?: string;
  readonly isPrivate: boolean;
  readonly user: string;
  userName(): Promise<string>;
  /** What an answer to it replies to. */
  readonly thread?: string;
}

export interface Written extends Origin {
  readonly kind: 'text';
  /** Undefined for what is not the sender's own plain text: a picture, say, or a forwarded message. */
  readonly text: string | undefined;
  readonly at: number;
  /** Ids of messages are numbers that rise within a chat. A slash command has none. */
  readonly messageId?: string;
  readonly replyTo?: { readonly messageId: string; readonly isBots: boolean };
}

export interface Press extends Origin {
  readonly kind: 'press';
  readonly messageId: string;
  readonly data: string;
  /** Ends the wait of whoever pressed, and tells that person alone of a refusal. */
  acknowledge(refusal?: string): Promise<void>;
}

export type Incoming = Written | Press;

export interface Listener {
  /** `rival` says that another program listens too. */
  connected(rival?: ChatFault): void;
  /** It has noted the update by the time that it returns. It never rejects. */
  heard(incoming: Incoming): Promise<void>;
}

export interface Bot {
  readonly id: string;
  readonly name: string;
}

/** Every method throws only `ChatFault`s. */
export interface ChatEnd {
  /** Ids of messages mean something only within this and their chat. */
  readonly scope: string;
  /** The service's own guide for the time between two messages. */
  gapMs(chat: string): number;
  /** Tries the tokens. */
  identify(signal?: AbortSignal): Promise<Bot>;
  /** Lasts as long as one connection does. */
  listen(bot: Bot, listener: Listener, signal: AbortSignal): Promise<void>;
  /** Gives the id of the message. */
  send(chat: string, message: ChatMessage, posting: Posting): Promise<string>;
  edit(chat: string, messageId: string, message: ChatMessage): Promise<void>;
}

/** Its words are for the owner, and hold no token. */
export class ChatFault extends Error {
  constructor(
    readonly kind: ChatFaultStatus['kind'],
    message: string,
    readonly fix: string,
    readonly waitMs = 0,
  ) {
    super(message);
  }
}

export function outage(service: string, cause: string): ChatFault {
  const fix = `Beckon keeps trying. If it lasts, check that this machine can reach ${service}.`;
  return new ChatFault('outage', `${service} is out of reach (${cause}).`, fix);
}

export function rateLimit(service: string, seconds: number): ChatFault {
  const fix = 'Beckon waits, and sends then. If it is frequent, choose fewer kinds of message.';
  return new ChatFault(
    'rate_limit',
    `${service} asks for a pause of ${seconds} s (429).`,
    fix,
    Math.min(seconds * 1000, LONGEST_PAUSE_MS),
  );
}

export function refusedMessage(service: string, cause: string): ChatFault {
  return new ChatFault(
    'message',
    `${service} refused a message (${cause}).`,
    'Look in Beckon for what waits.',
  );
}
