import { createHash } from 'node:crypto';
import { cut } from '@beckon/shared/notify/question';
import type { SubscribeRequest } from '@beckon/shared/protocol/notify';
import { generateRequestDetails } from 'web-push';
import type { NotifySettings } from '../../config/notify.ts';
import type { Delivery } from '../recipient.ts';
import { endpointFault, NotPublic } from './endpoint.ts';
import type { Content } from './message.ts';
import { type Answer, post } from './post.ts';
import { isApple } from './services.ts';
import { Vapid } from './vapid.ts';

/** How long a push service keeps a push for a phone that is out of reach. */
const TTL_SECONDS = 24 * 60 * 60;
const MAX_REASON_LENGTH = 160;

export interface Outcome {
  readonly delivery: Delivery;
  /** In words for the owner. */
  readonly failure?: string;
  /** The subscription has ended for good. */
  readonly isGone?: boolean;
}

/** Encrypts, signs and posts. This module and `web-push` are loaded at the first need. */
export class Sender {
  readonly vapid: Vapid;
  readonly #trusted: readonly string[];

  constructor(home: string, { contact, pushOrigins }: NotifySettings) {
    this.vapid = new Vapid(home, contact);
    this.#trusted = pushOrigins;
  }

  async send(subscription: SubscribeRequest, { kind, subjects }: Content, payload: string): Promise<Outcome> {
    // The settings may have changed since the device subscribed.
    const fault = endpointFault(subscription.endpoint, this.#trusted);
    if (fault) return { delivery: { state: 'refused' }, failure: `The address is not allowed: ${fault}.` };

    const url = new URL(subscription.endpoint);
    const { headers, body } = generateRequestDetails(subscription, payload, {
      TTL: TTL_SECONDS,
      urgency: kind === 'settled' ? 'normal' : 'high',
      // Apple is known to refuse topics that are well formed.
      topic: isApple(subscription) ? undefined : topicOf(subjects),
      vapidDetails: null,
    });
    const signed = { ...headers, Authorization: this.vapid.authorizationFor(url.origin) };
    try {
      return judge(url.host, await post(url, signed, body, this.#trusted.includes(url.origin)));
    } catch (error) {
      const { name, code, message } = error as NodeJS.ErrnoException;
      const cause = name === 'AbortError' ? 'no answer in time' : (code ?? message);
      const hint = error instanceof NotPublic ? ' If that is meant, list it in notify.push_origins.' : '';
      return {
        delivery: { state: 'later' },
        failure: `The relay could not reach ${url.host} (${cause}).${hint}`,
      };
    }
  }
}

/** A later push on the same subject replaces one that has not been delivered yet. */
function topicOf([subject]: readonly string[]): string | undefined {
  return subject && createHash('sha256').update(subject).digest('base64url').slice(0, 32);
}

function judge(host: string, { status, retryAfter, body }: Answer): Outcome {
  if (status >= 200 && status < 300) return { delivery: { state: 'sent' } };
  const reason = reasonIn(body);
  const said = `${host} answered ${status}${reason && ` (${reason})`}.`;
  if (status === 408 || status === 429 || status >= 500) {
    return { delivery: { state: 'later', afterMs: waitOf(retryAfter) }, failure: `${said} It may pass.` };
  }
  const delivery = { state: 'refused' } as const;
  if (status === 404 || status === 410) {
    return { delivery, isGone: true, failure: `${said} This device's subscription has ended.` };
  }
  const cure = " It does not accept the relay's signature. Check the server's clock, and set notify.contact.";
  return { delivery, failure: status === 401 || status === 403 ? said + cure : said };
}

/** Apple and Mozilla answer in JSON, and Google in plain text. */
function reasonIn(body: string): string {
  const named = /"(?:reason|message)"\s*:\s*"([^"]*)"/.exec(body)?.[1];
  const reason = named ?? (/^\s*[<{]/.test(body) ? '' : body);
  return cut(reason.replace(/[\s\p{C}]+/gu, ' ').trim(), MAX_REASON_LENGTH);
}

/** Retry-After is a number of seconds or a date. */
function waitOf(retryAfter = ''): number | undefined {
  const waitMs = /^\d+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - Date.now();
  return waitMs > 0 ? waitMs : undefined;
}
