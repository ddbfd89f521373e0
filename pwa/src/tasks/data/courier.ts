// Takes the queue to the relay, for a page or the service worker. A `request_id` makes a second sender harmless.
import { messageOf, Refused, Unreachable } from '@beckon/shared/client/errors';
import type { TaskClient } from '@beckon/shared/client/tasks';
import { holdOf, type OutboxSettings } from '@beckon/shared/outbox/rules';
import type { Task } from '@beckon/shared/protocol/tasks';
import { amend, type Orders, type QueuedOrder, type TaskOrder, type TaskQueue } from './queue.ts';

export interface Delivery {
  readonly queue: TaskQueue;
  readonly client: Pick<TaskClient, 'create' | 'createChain' | 'patch' | 'tellConductor'>;
  readonly settings: OutboxSettings;
  readonly sending?: (entry: QueuedOrder) => void;
  readonly taken?: (entry: QueuedOrder, tasks: Task[]) => void;
  readonly refused?: (entry: QueuedOrder, reason: string) => void;
}

/** Sends what may go, in order. Gives the error that kept something from the relay, if any. */
export async function deliver({ queue, client, settings, ...hooks }: Delivery): Promise<unknown> {
  for (;;) {
    const entry = await queue.change((orders) => takeNext(orders, settings));
    if (!entry) return undefined;
    hooks.sending?.(entry);
    let tasks: Task[];
    try {
      tasks = await post(client, entry.id, entry.order);
    } catch (error) {
      if (!isFinal(error)) {
        await queue.change((orders) => noteWaiting(orders, settings));
        return error;
      }
      const reason = messageOf(error);
      const code = error instanceof Refused ? error.code : undefined;
      await queue.change((orders) =>
        amend(orders, entry.id, { state: 'refused', reason, code, tried: false }),
      );
      hooks.refused?.(entry, reason);
      continue;
    }
    hooks.taken?.(entry, tasks);
    await queue.change((orders) => orders.delete(entry.id));
  }
}

export async function post(client: Delivery['client'], id: string, order: TaskOrder): Promise<Task[]> {
  if (order.kind === 'conductor')
    return client.tellConductor({ ...order.body, request_id: id }).then(() => []);
  if (order.kind === 'chain') return client.createChain({ ...order.body, request_id: id });
  if (order.kind === 'create') return [await client.create({ ...order.body, request_id: id })];
  return [await client.patch(order.task, { ...order.body, request_id: id })];
}

/** For when there is no link. */
export function noteWaiting(orders: Orders, settings: OutboxSettings): void {
  for (const { id, state, waited } of orders.values()) {
    if (state === 'queued' && !waited) amend(orders, id, { waited: true });
  }
  applyHolds(orders, settings);
}

/** It is marked before its request leaves, so that nobody takes back what may have arrived. */
function takeNext(orders: Orders, settings: OutboxSettings): QueuedOrder | undefined {
  applyHolds(orders, settings);
  const [next] = [...orders.values()]
    .filter(({ state }) => state === 'queued')
    .sort((a, b) => a.place - b.place);
  if (next && !next.tried) amend(orders, next.id, { tried: true });
  return next;
}

function applyHolds(orders: Orders, settings: OutboxSettings): void {
  for (const entry of orders.values()) {
    if (entry.state === 'refused') continue;
    const reason = holdOf({ writtenAt: entry.writtenAt, terms: entry }, settings, Date.now());
    if (reason !== entry.reason) amend(orders, entry.id, { state: reason ? 'held' : 'queued', reason });
  }
}

/** Another try would get the same. */
function isFinal(error: unknown): boolean {
  if (error instanceof Refused) return error.code !== 'unauthorized' && error.code !== 'rate_limited';
  return error instanceof Unreachable && error.rejectedWith !== undefined && !error.needsLogin;
}
