// The outbox of tasks in IndexedDB, shared by every tab and the service worker.
import { database } from '@beckon/shared/client/database';
import type { ConductorMessage } from '@beckon/shared/protocol/conductor';
import type { ErrorCode } from '@beckon/shared/protocol/error-codes';
import type { NewChain, NewTask, TaskPatch } from '@beckon/shared/protocol/tasks';
import { Store } from '@beckon/shared/ui/state/store';
import type { DBSchema } from 'idb';
import { scoped } from '../../data/base.ts';

export type TaskOrder =
  | { readonly kind: 'create'; readonly body: NewTask }
  | { readonly kind: 'chain'; readonly body: NewChain }
  | { readonly kind: 'conductor'; readonly body: ConductorMessage }
  | { readonly kind: 'decide'; readonly body: TaskPatch; readonly task: string };

/** One that the relay has taken leaves the queue. */
export interface QueuedOrder {
  /** Its `request_id`. */
  readonly id: string;
  readonly order: TaskOrder;
  /** Its place in the queue, which a clock that is set back does not change. */
  readonly place: number;
  readonly writtenAt: number;
  readonly state: 'queued' | 'held' | 'refused';
  /** Why it is held or was refused. */
  readonly reason?: string;
  readonly code?: ErrorCode;
  /** A request has left, and may have arrived. */
  readonly tried?: boolean;
  /** It could not go when it was written. */
  readonly waited?: boolean;
  /** When the person last pressed Send. */
  readonly approvedAt?: number;
  /** The state that a notification has told of. */
  readonly told?: QueuedOrder['state'];
}

export type Orders = Map<string, QueuedOrder>;

interface Schema extends DBSchema {
  orders: { key: string; value: QueuedOrder };
}

export function isOpen({ state }: QueuedOrder): boolean {
  return state !== 'refused';
}

export function amend(orders: Orders, id: string, change: Partial<QueuedOrder>): void {
  const entry = orders.get(id);
  if (entry) orders.set(id, { ...entry, ...change });
}

export class TaskQueue extends Store {
  /** In their order, as of the last read or change. */
  entries: readonly QueuedOrder[] = [];
  readonly name: string;
  private readonly use: ReturnType<typeof database<Schema>>;
  private readonly channel: BroadcastChannel;

  constructor(name: string) {
    super();
    this.name = name;
    this.use = database<Schema>(name, [(created) => created.createObjectStore('orders', { keyPath: 'id' })]);
    this.channel = new BroadcastChannel(name);
    this.channel.onmessage = () => this.refresh();
  }

  /** Where the browser keeps nothing, the queue stays empty. */
  refresh(): Promise<void> {
    return this.change(() => {}).catch(() => {});
  }

  /** Calls `edit` with the entries as they are stored now. Nobody else changes them meanwhile. */
  async change<Result>(edit: (orders: Orders) => Result): Promise<Result> {
    const { result, orders, isChanged } = await this.use(async (opened) => {
      const { store, done } = opened.transaction('orders', 'readwrite', { durability: 'strict' });
      const write = async () => {
        const before: Orders = new Map((await store.getAll()).map((entry) => [entry.id, entry]));
        const orders = new Map(before);
        const result = edit(orders);
        const gone = [...before.keys()].filter((id) => !orders.has(id));
        const written = [...orders.values()].filter((entry) => entry !== before.get(entry.id));
        await Promise.all([
          ...gone.map((id) => store.delete(id)),
          ...written.map((entry) => store.put(entry)),
        ]);
        return { result, orders, isChanged: gone.length + written.length > 0 };
      };
      return (await Promise.all([write(), done]))[0];
    });
    this.entries = [...orders.values()].sort((a, b) => a.place - b.place);
    if (isChanged) this.channel.postMessage(null);
    this.changed();
    return result;
  }

  /** For a revoked device: nothing more goes, and only what the person wrote stays. */
  abandon(): Promise<void> {
    return this.change((orders) => {
      for (const { id, order, tried } of [...orders.values()]) {
        const reason = `This device's access was revoked.${tried ? ' It may have arrived before that.' : ''}`;
        amend(orders, id, { state: 'refused', reason, code: 'unauthorized', order: withoutQuotes(order) });
      }
    });
  }
}

function withoutQuotes(order: TaskOrder): TaskOrder {
  if (order.kind !== 'decide') return order;
  const comments = order.body.comments?.map((comment) => ({ ...comment, quote: undefined }));
  return { ...order, body: { ...order.body, comments } };
}

export const taskQueue = new TaskQueue(scoped('task-outbox'));
