import type { QueuedOrder, TaskOrder } from './queue.ts';

const DECISIONS: Record<string, string> = { approve: 'Approval', reject: 'Rejection', push: 'Push' };

export function nameOfOrder(order: TaskOrder): string {
  if (order.kind === 'conductor') return 'Message to the conductor';
  if (order.kind === 'chain') return `Chain of ${order.body.steps.length} tasks`;
  if (order.kind === 'decide') return `${DECISIONS[order.body.action ?? ''] ?? 'Change'} of ${order.task}`;
  if (order.body.project === null) return 'New brainstorm';
  return order.body.project ? `New task in ${order.body.project}` : 'New task';
}

/** All that the person wrote in it. */
export function textOfOrder(order: TaskOrder): string {
  if (order.kind === 'conductor') return order.body.text;
  if (order.kind === 'create') return order.body.msg;
  if (order.kind === 'chain') return order.body.steps.map(({ msg }) => msg).join(', then ');
  const { message, note, comments = [] } = order.body;
  const lines = comments.map(({ path, line, text }) => `${path}:${line} ${text}`);
  return [message, note, ...lines].filter(Boolean).join('\n');
}

export interface OrderFate {
  readonly label: string;
  readonly detail: string;
  readonly tone: 'warn' | 'bad';
}

export function fateOfOrder(entry: QueuedOrder, isSending: boolean, sendsWhenClosed: boolean): OrderFate {
  const { state, reason = '', code, tried, order } = entry;
  if (state === 'refused') {
    return { label: code === 'approval_stopped' ? 'Stopped' : 'Refused', detail: reason, tone: 'bad' };
  }
  const doubt = tried ? ' It may have arrived already; it is never done twice.' : '';
  if (state === 'held') return { label: 'Held', detail: reason + doubt, tone: 'warn' };
  if (isSending) return { label: 'Sending', detail: 'It is on its way.', tone: 'warn' };
  const when = sendsWhenClosed ? 'the link is back' : 'the link is back and Beckon is open';
  const check = order.kind === 'decide' ? ' It counts only if what you saw has not changed.' : '';
  return { label: 'Queued', detail: `It goes when ${when}.${check}${doubt}`, tone: 'warn' };
}
