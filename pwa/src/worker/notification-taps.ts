import type { PushMessage } from '@beckon/shared/protocol/notify';
import { PUSH_TAG } from '../data/push-shown.ts';
import { openApp } from './open-app.ts';
import { answerThroughOutbox } from './outbox.ts';

declare const self: ServiceWorkerGlobalScope;

/** All of the buttons, or none where the browser would drop one. */
export function actionsFor({ answers }: PushMessage): { action: string; title: string }[] {
  const { maxActions = 0 } = (globalThis.Notification ?? {}) as { maxActions?: number };
  if (!answers || answers.buttons.length > maxActions) return [];
  return answers.buttons.map(({ label, value }) => ({ action: actionOf(value), title: label }));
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
  const { answers } = message;
  const button = answers?.buttons.find(({ value }) => actionOf(value) === action);
  if (!answers || !button) return open(message);
  // An answer that cannot even be stored must not seem given.
  await answerThroughOutbox(answers.pane, { type: button.type, value: button.value }).catch(() =>
    open(message),
  );
}

async function open({ uid, prompt_id }: PushMessage): Promise<void> {
  const asked = prompt_id ? `?asked=${encodeURIComponent(prompt_id)}` : '';
  await openApp(uid ? `#/panes/${encodeURIComponent(uid)}${asked}` : '#/');
}
