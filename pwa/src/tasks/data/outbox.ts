import { isRefused } from '@beckon/shared/client/errors';
import { newReplyId } from '@beckon/shared/client/reply';
import { TaskClient } from '@beckon/shared/client/tasks';
import type { ConductorMessage } from '@beckon/shared/protocol/conductor';
import type { NewChain, NewTask, Task, TaskPatch } from '@beckon/shared/protocol/tasks';
import { Store } from '@beckon/shared/ui/state/store';
import { access, live, replies } from '../../data/index.ts';
import { makeRoom } from '../../data/storage.ts';
import { router } from '../../router.ts';
import { toasts } from '../../toasts.ts';
import { taskClient } from './client.ts';
import { deliver, noteWaiting, post } from './courier.ts';
import { nameOfOrder, textOfOrder } from './order-words.ts';
import { amend, isOpen, type Orders, type QueuedOrder, type TaskOrder, taskQueue } from './queue.ts';
import { tasks } from './tasks.ts';

/** Refused ones count, since their text is never dropped unasked. */
export const MAX_ORDERS = 100;
const RETRY_MS = 3000;

/** New tasks, decisions and messages to the conductor. Each is stored, and then goes when it can. */
class TaskOutbox extends Store {
  /** The id of the one that is on its way from this page. */
  sending: string | undefined;
  /** The last that the relay took from this page, and what came of it. */
  lastTaken: { readonly id: string; readonly tasks: readonly Task[] } | undefined;
  private flight: AbortController | undefined;
  private isDueAgain = false;

  get entries(): readonly QueuedOrder[] {
    return taskQueue.entries;
  }

  /** The decisions on a task that wait or were refused. */
  about(taskId: string): QueuedOrder[] {
    return this.entries.filter(({ order }) => order.kind === 'decide' && order.task === taskId);
  }

  /** Like the three below, it gives the `request_id` once the request is stored, and throws if it was not. */
  create(body: NewTask): Promise<string> {
    return this.add({ kind: 'create', body });
  }

  createChain(body: NewChain): Promise<string> {
    return this.add({ kind: 'chain', body });
  }

  tellConductor(body: ConductorMessage): Promise<string> {
    return this.add({ kind: 'conductor', body });
  }

  /** `body.diff_id` must name what was on the screen. The task's own may be newer. */
  async decide(task: Task, body: TaskPatch): Promise<string> {
    if (!body.diff_id) throw new Error('Open the task and look at it first.');
    return this.add({ kind: 'decide', task: task.id, body });
  }

  /** Lets held ones go. */
  async release(ids: readonly string[]): Promise<void> {
    await taskQueue.change((orders) => {
      for (const id of ids) amend(orders, id, { approvedAt: Date.now() });
    });
    void this.flush();
  }

  /** Gives false if it has gone out since the person saw it. */
  remove({ id, tried }: QueuedOrder): Promise<boolean> {
    return taskQueue.change((orders) => orders.get(id)?.tried === tried && orders.delete(id));
  }

  start(): void {
    const flushIfDue = (): void => {
      if (this.entries.some(isOpen)) void this.flush();
    };
    let { link } = live;
    live.subscribe(() => {
      if (live.link === link) return;
      // What has hung since before the link came or went would hold up the next try.
      if (live.link === 'offline' || link === 'offline') this.flight?.abort();
      link = live.link;
      flushIfDue();
    });
    setInterval(flushIfDue, RETRY_MS);
    taskQueue.subscribe(() => this.changed());
    // The service worker may have sent some while this page was frozen.
    document.addEventListener('visibilitychange', () => document.hidden || taskQueue.refresh());
    void taskQueue.refresh().then(flushIfDue);
  }

  async flush(): Promise<void> {
    this.isDueAgain = this.flight !== undefined;
    if (this.flight || !access.paired) return;
    this.flight = new AbortController();
    // If the browser's storage fails, the next round tries again.
    await this.sendAll(this.flight.signal).catch(() => {});
    this.flight = undefined;
    this.sending = undefined;
    this.changed();
    if (this.isDueAgain) await this.flush();
  }

  private async sendAll(signal: AbortSignal): Promise<void> {
    await replies.store.refresh();
    const { settings } = replies.store;
    if (live.isDown) return taskQueue.change((orders) => noteWaiting(orders, settings));
    if (live.link !== 'live') return;
    const { client } = access;
    const error = await deliver({
      queue: taskQueue,
      client: new TaskClient(client.until(signal)),
      settings,
      sending: ({ id }) => {
        this.sending = id;
        this.changed();
      },
      taken: ({ id, order }, made) => this.take(id, order, made),
      refused: ({ order }, reason) => {
        if (!isOnScreen(order)) toasts.show({ label: `${nameOfOrder(order)}:`, detail: reason, tone: 'bad' });
      },
    });
    if (isRefused(error, 'unauthorized') && client === access.client) access.forgetToken({ revoked: true });
  }

  private async add(order: TaskOrder): Promise<string> {
    const id = newReplyId();
    const put = () => taskQueue.change((orders) => enqueue(orders, id, order));
    let refusal: string | undefined;
    try {
      refusal = await put().catch(() => makeRoom().then(put));
    } catch {
      // The browser stores nothing. It goes now, or the caller keeps its text.
      this.take(id, order, await post(taskClient(), id, order));
      return id;
    }
    if (refusal) throw new Error(refusal);
    if (live.isDown) toasts.show({ label: 'Queued', detail: nameOfOrder(order), tone: 'warn' });
    void this.flush();
    return id;
  }

  private take(id: string, order: TaskOrder, made: Task[]): void {
    if (order.kind === 'conductor') {
      const detail = order.body.route
        ? 'No keyword names a project, so it will choose.'
        : 'Its reply comes in its view.';
      if (router.route.view !== 'conductor')
        toasts.show({ label: 'Sent to the conductor', detail, tone: 'good' });
      return;
    }
    this.lastTaken = { id, tasks: made };
    for (const task of made) tasks.take(task);
    const ids = made.map((task) => task.id).join(', ');
    const verdict = order.kind === 'decide' && order.body.action === 'reject' ? 'Sent back' : 'Approved';
    toasts.show({ label: order.kind === 'decide' ? verdict : 'Created', detail: ids, tone: 'good' });
    this.changed();
  }
}

/** A task's view tells in full why a decision was refused, on every tab but the conversation. */
function isOnScreen(order: TaskOrder): boolean {
  const { view, id, params } = router.route;
  return order.kind === 'decide' && view === 'task' && id === order.task && params.get('tab') !== 'agent';
}

/** Gives the reason if it cannot be added. */
function enqueue(orders: Orders, id: string, order: TaskOrder): string | undefined {
  const all = [...orders.values()];
  if (all.length >= MAX_ORDERS)
    return `${MAX_ORDERS} requests are in the outbox. Send or discard some first.`;
  const isRival = ({ order: other }: QueuedOrder) =>
    order.kind === 'decide' && other.kind === 'decide' && other.task === order.task;
  if (all.filter(isOpen).some(isRival)) return 'A decision on this task is in the outbox already.';
  // An earlier refusal is settled by this decision, unless it holds words that this one lacks.
  for (const earlier of all.filter(isRival)) {
    if (textOfOrder(order).includes(textOfOrder(earlier.order))) orders.delete(earlier.id);
  }
  const place = Math.max(0, ...all.map((entry) => entry.place)) + 1;
  orders.set(id, { id, order, place, writtenAt: Date.now(), state: 'queued', waited: live.isDown });
  return undefined;
}

export const taskOutbox = new TaskOutbox();
