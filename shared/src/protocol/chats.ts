import * as z from 'zod';
import { notifyPreferencesSchema, timeZoneSchema } from './notify.ts';

export const chatServiceSchema = z.enum(['telegram', 'slack']);
export type ChatService = z.infer<typeof chatServiceSchema>;

/** Its messages never repeat the value. */
function token(shape: RegExp, expected: string) {
  const error = `expected ${expected}`;
  return z.string({ error }).trim().max(500, error).regex(shape, error);
}

export const telegramTokenSchema = token(/^\d+:[\w-]+$/, 'the token from @BotFather, such as 123456:ABC-def');
export const slackBotTokenSchema = token(/^xoxb-[\w-]+$/, 'the bot token, which starts with xoxb-');
export const slackAppTokenSchema = token(/^xapp-[\w-]+$/, 'the app-level token, which starts with xapp-');

export const telegramTokensSchema = z.strictObject({ token: telegramTokenSchema });
export const slackTokensSchema = z.strictObject({
  token: slackBotTokenSchema,
  app_token: slackAppTokenSchema,
});

export interface ChatTokens {
  readonly token: string;
  /** Slack's, for Socket Mode. */
  readonly app_token?: string;
}

export const chatPreferencesSchema = notifyPreferencesSchema.omit({ hide_text: true }).extend({
  approval: z.boolean().describe('What a rule or the conductor has answered or approved by itself.'),
  heartbeat: z.boolean().describe("The conductor's summary after a heartbeat."),
  time_zone: timeZoneSchema.optional().describe("Of the quiet hours. Left out, the relay's own."),
});
export type ChatPreferences = z.infer<typeof chatPreferencesSchema>;

export const chatFaultSchema = z.object({
  kind: z
    .enum(['outage', 'rate_limit', 'token', 'conflict', 'chat', 'message'])
    .describe(
      'conflict: a second program uses the bot. chat: it may not write there. message: one was refused.',
    ),
  message: z.string(),
  fix: z.string(),
  since: z.string(),
});
export type ChatFaultStatus = z.infer<typeof chatFaultSchema>;

export const chatStatusSchema = z
  .object({
    service: chatServiceSchema,
    state: z
      .enum(['off', 'unlinked', 'connecting', 'connected', 'failing'])
      .describe('unlinked: it has a token, and waits for a code from a chat.'),
    bot: z.string().optional().describe("The bot's user name."),
    chat: z.string().optional().describe("The linked chat's name, or else its id."),
    in_config: z.array(z.enum(['token', 'chat'])).describe('What config.yaml sets, and only it can change.'),
    code: z
      .object({ text: z.string(), expires_at: z.string() })
      .optional()
      .describe('Links the chat that sends it. Not shown to a device that only reads.'),
    faults: z.array(chatFaultSchema),
    preferences: chatPreferencesSchema.optional().describe('Once a chat is linked.'),
  })
  .meta({ id: 'ChatStatus' });
export type ChatStatus = z.infer<typeof chatStatusSchema>;
