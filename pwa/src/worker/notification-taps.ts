import { DESK_LABELS, DESK_TARGETS, deskButtonsBeside, openAtDesk } from '@beckon/shared/client/desk';
import type { DeskTarget } from '@beckon/shared/protocol/desk';
import type { PushMessage } from '@beckon/shared/protocol/notify';
import { PUSH_TAG } from '../data/push-shown.ts';
import { openApp } from './open-app.ts';
import { answerThroughOutbox } from './outbox.ts';
import { relayClient } from './relay.ts';

declare const self: ServiceWorkerGlobalScope;

/** All of the answers, or none where the browser would drop one. The ways to the desk fill the room that is left. */
export function actionsFor({ answers, desk }: PushMessage): { action: string; title: string }[] {
  const { maxActions = 0 } = (globalThis.Notification ?? {}) as { maxActions?: number };
  const buttons = answers && answers.buttons.length <= maxActions ? answers.buttons : [];
  const targets = desk ? deskButtonsBeside(buttons.length) : [];
  return [
    ...buttons.map(({ label, value }) => ({ action: actionOf(value), title: label })),
    ...targets.map((target) => ({ action: target, title: DESK_LABELS[target] })),
  ].slice(0, maxActions);
}

export function handleTaps(): void {
  self.addEventListener('notificationclick', (event) => {
    const { notification, action } = event;
    if (!notification.tag.startsWith(PUSH_TAG)) return;
    notification.close();
    event.waitUntil(act(notification.data as PushMessage, action));
  });
}

function actionOf(value: number | boolean): string {
  return `answer:${value}`;
}

async function act(message: PushMessage, action: string): Promise<void> {
  const { answers, uid } = message;
  const target = DESK_TARGETS.find((name) => name === action);
  if (target && uid && (await openDesk(uid, target).catch(() => false))) return;
  const button = answers?.buttons.find(({ value }) => actionOf(value) === action);
  if (!answers || !button) return open(message);
  // An answer that cannot even be stored must not seem given.
  await answerThroughOutbox(answers.pane, { type: button.type, value: button.value }).catch(() =>
    open(message),
  );
}

/** Where it cannot be done, the pane's view has the same button, and then the ways to do it by hand. */
async function openDesk(uid: string, target: DeskTarget): Promise<boolean> {
  const client = await relayClient();
  return client !== undefined && (await openAtDesk(client, uid, target)).opened;
}

async function open({ kind, uid, prompt_id, task }: PushMessage): Promise<void> {
  if (kind === 'budget') return openApp('#/usage');
  if (kind === 'workspace') return openApp('#/workspaces');
  if (kind === 'need') return openApp('#/conductor');
  if (task) return openApp(`#/tasks/${encodeURIComponent(task)}`);
  const asked = prompt_id ? `?asked=${encodeURIComponent(prompt_id)}` : '';
  await openApp(uid ? `#/panes/${encodeURIComponent(uid)}${asked}` : '#/');
}
