import {
  type ChatService,
  type ChatTokens,
  slackAppTokenSchema,
  slackBotTokenSchema,
  telegramTokenSchema,
} from '@beckon/shared/protocol/chats';
import type * as z from 'zod';
import type { ConfigFile } from './config-file.ts';
import { address, list, onOrOff, section, text, unquotedValue } from './fields.ts';
import { readSecret } from './secret-file.ts';

const API_ROOTS = { telegram: 'https://api.telegram.org', slack: 'https://slack.com/api' };
const GROUP_NEEDS_USERS = 'a group needs `users`: the ids of those whom the bot obeys';

function id(expected: string, shape: RegExp) {
  return unquotedValue(expected, (written) => (shape.test(written) ? written : undefined));
}

const common = {
  token_file: text.optional(),
  heartbeat: onOrOff.optional(),
  api_root: address('an address such as http://127.0.0.1:9000').optional(),
};

const telegramSchema = section({
  token: telegramTokenSchema.optional(),
  chat_id: id("the chat's number, such as 42 or -1001234", /^-?[1-9]\d*$/).optional(),
  users: list(id("a user's number, such as 42", /^[1-9]\d*$/)).optional(),
  ...common,
}).refine(({ chat_id, users }) => !chat_id?.startsWith('-') || users?.length, {
  path: ['chat_id'],
  error: GROUP_NEEDS_USERS,
});

const slackSchema = section({
  token: slackBotTokenSchema.optional(),
  app_token: slackAppTokenSchema.optional(),
  app_token_file: text.optional(),
  chat_id: id("the channel's id, such as C0123ABC or D0123ABC", /^[CDG][A-Z\d]+$/).optional(),
  users: list(id('a member id, such as U0123ABC', /^[UW][A-Z\d]+$/)).optional(),
  ...common,
}).refine(({ chat_id, users }) => !chat_id || chat_id.startsWith('D') || users?.length, {
  path: ['chat_id'],
  error: GROUP_NEEDS_USERS,
});

/** The keys of config.yaml that belong here. */
export const chatsFields = { telegram: telegramSchema.optional(), slack: slackSchema.optional() };

/** What config.yaml says of one service. The guided set-up gives the tokens and the chat that it leaves out. */
export interface ServiceSettings {
  readonly tokens: ChatTokens | undefined;
  readonly chatId: string | undefined;
  readonly users: readonly string[];
  readonly heartbeat: boolean;
  /** Without a slash at its end. */
  readonly apiRoot: string;
}

export type ChatSettings = Readonly<Record<ChatService, ServiceSettings>>;

export function chatsSettings(file: ConfigFile, home: string): ChatSettings {
  return { telegram: serviceSettings('telegram', file, home), slack: serviceSettings('slack', file, home) };
}

function serviceSettings(service: ChatService, { config, where }: ConfigFile, home: string): ServiceSettings {
  const written: z.infer<typeof slackSchema> = config[service] ?? {};
  const fault = (key: string, message: string) => new Error(`${where([service, key])}: ${message}`);

  function secret(key: 'token' | 'app_token', schema: z.ZodType<string>): string | undefined {
    const path = written[`${key}_file`];
    if (path === undefined) return written[key];
    if (written[key] !== undefined) throw fault(`${key}_file`, `give either ${key} or ${key}_file, not both`);
    return readSecret({ path, base: home, where: where([service, `${key}_file`]) }, schema);
  }

  const token = secret('token', service === 'slack' ? slackBotTokenSchema : telegramTokenSchema);
  const app_token = secret('app_token', slackAppTokenSchema);
  if (service === 'slack' && !token !== !app_token)
    throw fault(token ? 'app_token' : 'token', 'Slack needs both token (xoxb-…) and app_token (xapp-…)');
  return {
    tokens: token === undefined ? undefined : { token, app_token },
    chatId: written.chat_id,
    users: written.users ?? [],
    heartbeat: written.heartbeat ?? false,
    apiRoot: written.api_root ?? API_ROOTS[service],
  };
}
