import { createHash, ECDH } from 'node:crypto';
import { questionSubject } from '@beckon/shared/notify/subject';
import { taskSubject } from '@beckon/shared/notify/task-subject';
import type { NotifyPreferences, PushStatus, SubscribeRequest } from '@beckon/shared/protocol/notify';
import type { Task } from '@beckon/shared/protocol/tasks';
import type { Settings } from '../../config/settings.ts';
import type { Core } from '../../core.ts';
import { RelayError } from '../../relay-error.ts';
import { type Bulletin, preferenceFor } from '../bulletin.ts';
import type { Delivery, Notice, Recipient } from '../recipient.ts';
import type { Table } from '../table.ts';
import { bulletinWordsOf, taskWordsOf } from '../wording.ts';
import { endpointFault } from './endpoint.ts';
import { type Content, contentOf, payloadOf } from './message.ts';
import type { Outcome, Sender } from './sender.ts';
import { isApple } from './services.ts';

const DEFAULTS: NotifyPreferences = {
  question: true,
  error: true,
  turn: true,
  possibly: true,
  memory: true,
  task: true,
  need: true,
  budget: true,
  hide_text: false,
  quiet: null,
};
const BULLETIN_KINDS = ['need', 'budget', 'workspace'] as const;
const AUTH_BYTES = 16;

export interface PushDevice {
  readonly preferences: NotifyPreferences;
  readonly subscription?: SubscribeRequest & { since: number; mayWrite: boolean };
  readonly last: PushStatus['last'];
  /** The endpoint that the push service has given up, which a browser may go on offering. */
  readonly gone?: string;
  /** The extension that shares its browser. */
  readonly neighbour?: string;
}

export interface PushParts {
  readonly core: Pick<Core, 'panes' | 'replies'>;
  readonly tasks: () => readonly Task[];
  readonly table: Table<PushDevice>;
  readonly settings: Pick<Settings, 'home' | 'notify' | 'readOnly'>;
  readonly warn: (message: string) => void;
}

/** Web Push as an end of the notifier: one subscription for each paired device. */
export class PushDevices {
  readonly #parts: PushParts;
  #sender: Sender | undefined;

  constructor(parts: PushParts) {
    this.#parts = parts;
  }

  recipients(): Recipient[] {
    return this.#parts.table.entries().flatMap(([id]) => {
      const { subscription, preferences } = this.#get(id);
      if (!subscription) return [];
      const recipient: Recipient = {
        id,
        preferences,
        timeZone: subscription.time_zone,
        since: subscription.since,
        bulletinKinds: BULLETIN_KINDS.filter((kind) => preferences[preferenceFor(kind)]),
        tell: (notice) => this.#tell(id, notice),
        withdraw: (question) => this.#withdraw(id, question),
        tellTask: (task) => this.#tellTask(id, task),
        withdrawTask: (taskId) => this.#withdrawTask(id, taskId),
        tellBulletin: (bulletin) => this.#tellBulletin(id, bulletin),
      };
      return [recipient];
    });
  }

  async publicKey(): Promise<string> {
    return (await this.#loadSender()).vapid.publicKey;
  }

  status(id: string): PushStatus {
    const { subscription, preferences, last } = this.#get(id);
    return { subscribed: subscription !== undefined, preferences, last };
  }

  /** Gives whether the endpoint is a new one. One that the push service has given up is not taken. */
  subscribe(id: string, mayWrite: boolean, request: SubscribeRequest): boolean {
    const fault = endpointFault(request.endpoint, this.#parts.settings.notify.pushOrigins);
    if (fault) throw new RelayError('invalid', `endpoint: ${fault}`);
    requireUsableKeys(request.keys);
    const { subscription, gone, last } = this.#get(id);
    if (request.endpoint === gone) return false;

    // A browser that was paired anew keeps its subscription, and must not buzz twice.
    for (const [other, { subscription: held }] of this.#parts.table.entries()) {
      const isSame = held?.endpoint === request.endpoint && held.keys.auth === request.keys.auth;
      if (other !== id && isSame) this.unsubscribe(other);
    }
    const isNew = subscription?.endpoint !== request.endpoint;
    const since = subscription?.since ?? Date.now();
    this.#change(id, { subscription: { ...request, since, mayWrite }, last: isNew ? null : last });
    return isNew;
  }

  unsubscribe(id: string): void {
    this.#change(id, { subscription: undefined, last: null });
  }

  choose(id: string, patch: Partial<NotifyPreferences>): void {
    this.#change(id, { preferences: { ...this.#get(id).preferences, ...patch } });
  }

  nameNeighbour(id: string, neighbour: string): void {
    this.#change(id, { neighbour });
  }

  /** A read-only device silences nobody, and neither does one whose last push failed. */
  notifiesBeside(extensionId: string): boolean {
    return this.#parts.table.entries().some(([, { neighbour, subscription, preferences, last }]) => {
      return neighbour === extensionId && subscription?.mayWrite && preferences.question && !last?.failure;
    });
  }

  remove(id: string): void {
    this.#parts.table.delete(id);
  }

  async test(id: string): Promise<void> {
    if (!this.#get(id).subscription) throw new RelayError('invalid', 'This device has no subscription.');
    const body = 'Notifications reach this device.';
    await this.#send(id, { kind: 'test', title: 'A test from Beckon', body, subjects: [] });
  }

  #tell(id: string, notice: Notice): Promise<Delivery> {
    const { core, settings } = this.#parts;
    const { preferences, subscription } = this.#get(id);
    const mayAnswer = subscription?.mayWrite === true && !settings.readOnly;
    const lastWords = notice.kind === 'turn' ? core.panes.session(notice.panes[0].uid).lastWords : undefined;
    return this.#send(id, contentOf(notice, { hidesText: preferences.hide_text, mayAnswer }, lastWords));
  }

  async #withdraw(id: string, { uid, promptId }: { uid: string; promptId: string }): Promise<void> {
    const { subscription, preferences } = this.#get(id);
    // Safari shows every push as a new alert, and cannot replace the old one.
    if (!subscription || isApple(subscription)) return;
    const replies = this.#parts.core.replies.audit({ prompt_id: promptId, action: 'answer', limit: 50 });
    const answer = replies.find(({ state }) => state !== 'refused');
    const title = answer ? 'Answered' : 'No longer waiting';
    const body = answer && !preferences.hide_text ? `By ${answer.device}` : '';
    const subjects = [questionSubject(promptId)];
    await this.#send(id, { kind: 'settled', title, body, subjects, uid, prompt_id: promptId });
  }

  #tellTask(id: string, task: Task): Promise<Delivery> {
    const words = taskWordsOf(task, this.#get(id).preferences.hide_text);
    return this.#send(id, { kind: 'task', ...words, subjects: [taskSubject(task.id)], task: task.id });
  }

  async #withdrawTask(id: string, task: string): Promise<void> {
    const { subscription } = this.#get(id);
    if (!subscription || isApple(subscription)) return;
    const words = { title: 'No longer waiting', body: '' };
    await this.#send(id, { kind: 'settled', ...words, subjects: [taskSubject(task)], task });
  }

  #tellBulletin(id: string, bulletin: Bulletin): Promise<Delivery> {
    const { uid, task } = bulletin;
    const kind = BULLETIN_KINDS.find((known) => known === bulletin.kind) ?? 'need';
    const words = bulletinWordsOf(bulletin, this.#get(id).preferences.hide_text);
    const subject = createHash('sha256').update(bulletin.id).digest('base64url');
    return this.#send(id, { kind, ...words, subjects: [`${kind}:${subject}`], uid, task });
  }

  async #send(id: string, content: Content): Promise<Delivery> {
    const sender = await this.#loadSender().catch((error: Error) => error);
    // Read after the wait, in which the device may have been revoked.
    const { subscription } = this.#get(id);
    if (!subscription) return { state: 'refused' };
    const { core, tasks } = this.#parts;
    const outcome: Outcome =
      sender instanceof Error
        ? { delivery: { state: 'later' }, failure: sender.message }
        : await sender.send(subscription, content, payloadOf(content, core.panes.list(), tasks()));
    this.#record(id, subscription.endpoint, outcome);
    return outcome.delivery;
  }

  #record(id: string, endpoint: string, { failure, isGone }: Outcome): void {
    const { subscription, last } = this.#get(id);
    if (subscription?.endpoint !== endpoint) return;
    if (failure && failure !== last?.failure) this.#parts.warn(`a push to device ${id} failed: ${failure}`);
    const ended = isGone && { subscription: undefined, gone: endpoint };
    this.#change(id, { last: { at: new Date().toISOString(), failure }, ...ended });
  }

  async #loadSender(): Promise<Sender> {
    const { Sender } = await import('./sender.ts');
    this.#sender ??= new Sender(this.#parts.settings.home, this.#parts.settings.notify);
    return this.#sender;
  }

  #get(id: string): PushDevice {
    const stored = this.#parts.table.get(id);
    // What an earlier release stored lacks the kinds that have come since.
    return { last: null, ...stored, preferences: { ...DEFAULTS, ...stored?.preferences } };
  }

  #change(id: string, patch: Partial<PushDevice>): void {
    this.#parts.table.set(id, { ...this.#get(id), ...patch });
  }
}

function requireUsableKeys({ p256dh, auth }: SubscribeRequest['keys']): void {
  if (Buffer.from(auth, 'base64url').length !== AUTH_BYTES) {
    throw new RelayError('invalid', `keys.auth: expected ${AUTH_BYTES} bytes in base64url`);
  }
  try {
    const point = Buffer.from(p256dh, 'base64url');
    if (point.length !== 65) throw new RangeError('not an uncompressed point');
    ECDH.convertKey(point, 'prime256v1');
  } catch {
    throw new RelayError('invalid', 'keys.p256dh: expected an uncompressed P-256 public key in base64url');
  }
}
