import type { ChatService } from '../protocol/chats.ts';

export const SERVICE_NAMES: Record<ChatService, string> = { telegram: 'Telegram', slack: 'Slack' };

/** The Slack app that a user makes for Beckon. Slack has a `/status` of its own, so that one is `/beckon status`. */
export const SLACK_MANIFEST = {
  display_information: { name: 'Beckon' },
  features: {
    app_home: { messages_tab_enabled: true, messages_tab_read_only_enabled: false },
    bot_user: { display_name: 'Beckon' },
    slash_commands: [
      { command: '/beckon', description: 'Ask Beckon', usage_hint: 'status' },
      { command: '/new', description: 'Start a task', usage_hint: 'what to do' },
    ],
  },
  oauth_config: {
    scopes: {
      bot: ['chat:write', 'commands', 'users:read', 'im:history', 'channels:history', 'groups:history'],
    },
  },
  settings: {
    event_subscriptions: { bot_events: ['message.im', 'message.channels', 'message.groups'] },
    interactivity: { is_enabled: true },
    socket_mode_enabled: true,
  },
};
