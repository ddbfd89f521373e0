import type { ChatService } from '@beckon/shared/protocol/chats';
import { Table } from '../notify/table.ts';
import type { Tables } from './linked-chat.ts';
import type { ChatParts } from './parts.ts';
import { announceRuleAnswers } from './rule-answers.ts';
import { Service } from './service.ts';
import { SetUps } from './set-ups.ts';

export interface Chats extends Readonly<Record<ChatService, Service>> {
  stop(): Promise<void>;
}

/** Starts the services that have a token. Each loads its SDK only then. */
export async function openChats(parts: ChatParts): Promise<Chats> {
  const { core, database, settings, notifications, bulletins, warn } = parts;
  const tables: Tables = {
    cards: new Table(database, 'chat_cards', warn),
    updates: new Table(database, 'chat_updates', warn),
    links: new Table(database, 'chat_links', warn),
  };
  const setUps = new SetUps(settings.home, warn);
  const telegram = new Service('telegram', parts, tables, setUps);
  const slack = new Service('slack', parts, tables, setUps);
  await Promise.all([telegram.start(), slack.start()]);
  const stopAnnouncing = announceRuleAnswers(core, bulletins);
  notifications.addEnd(() => [...telegram.recipients, ...slack.recipients]);
  notifications.refresh();
  return {
    telegram,
    slack,
    async stop() {
      stopAnnouncing();
      await Promise.all([telegram.stop(), slack.stop()]);
    },
  };
}
