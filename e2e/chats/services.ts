import type { ChatStatus } from '@beckon/shared/protocol/chats';
import { parse } from 'yaml';
import { SLACK_APP_TOKEN, SLACK_TOKEN, startSlack } from '../support/slack.ts';
import { ADA, startTelegram, TELEGRAM_TOKEN } from '../support/telegram.ts';
import { until, type World } from '../support/world.ts';

/** What differs between the services, for the tests that both must pass. */
export const SERVICES = {
  telegram: {
    start: startTelegram,
    name: 'Telegram',
    tokens: { token: TELEGRAM_TOKEN },
    status: '/status',
    stranger: { ...ADA, id: 66, first_name: 'Eve' },
    strangersChat: 66,
    group: { chat_id: -100, users: [ADA.id] },
  },
  slack: {
    start: startSlack,
    name: 'Slack',
    tokens: { token: SLACK_TOKEN, app_token: SLACK_APP_TOKEN },
    status: '/beckon status',
    stranger: 'U0EVE',
    strangersChat: 'D0EVE',
    group: { chat_id: 'C0TEAM', users: ['U0ADA'] },
  },
};
export type ServiceName = keyof typeof SERVICES;
export const BOTH = Object.keys(SERVICES) as ServiceName[];

/** Starts the stand-in, and gives the settings that link it. `own` changes those of the service. */
export async function standIn(service: ServiceName, own: object = {}) {
  const chat = await SERVICES[service].start();
  const settings = { [service]: { ...parse(chat.config)[service], ...own }, notify: { hold_seconds: 0 } };
  return { chat, settings };
}

/** Starts the relay with a linked chat. */
export async function linked(world: World, service: ServiceName, config: object = {}, own: object = {}) {
  const { chat, settings } = await standIn(service, own);
  world.write('state/config.yaml', JSON.stringify({ ...settings, ...config }));
  await world.start();
  await reaches(world, service, 'connected');
  return chat;
}

export async function statusOf(world: World, service: ServiceName): Promise<ChatStatus> {
  const { body } = await world.api('GET', '/chats');
  return body.find((status: ChatStatus) => status.service === service);
}

/** Waits for a state, or for a kind of fault. */
export function reaches(world: World, service: ServiceName, what: string): Promise<ChatStatus> {
  return until(`${service} to show ${what}`, async () => {
    const status = await statusOf(world, service);
    if (status.state === what || status.faults.some(({ kind }) => kind === what)) return status;
    throw new Error(JSON.stringify(status));
  });
}

export const labels = ({ buttons }: { buttons: { text: string }[] }) => buttons.map(({ text }) => text);
