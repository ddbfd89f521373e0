import {
  type ChatService,
  type ChatStatus,
  chatPreferencesSchema,
  chatServiceSchema,
  chatStatusSchema,
  slackTokensSchema,
  telegramTokensSchema,
} from '@beckon/shared/protocol/chats';
import { createRoute, z } from '@hono/zod-openapi';
import type { Context } from 'hono';
import { requireWriteScope } from '../access/authenticate.ts';
import { RateLimit } from '../access/rate-limit.ts';
import { createRouter, givesJson, type RelayEnv, type Router, takesJson } from '../http/router.ts';
import type { Chats } from './chats.ts';
import type { Service } from './service.ts';

/** Each waits for its turn in the chat, and holds up what is real. */
const TESTS_PER_MINUTE = 10;

const tags = ['Chats'];
const params = z.object({ service: chatServiceSchema });
const responses = givesJson(chatStatusSchema, 'How the service stands now.');

const list = createRoute({
  method: 'get',
  path: '/chats',
  tags,
  summary: 'Read how Telegram and Slack stand',
  responses: givesJson(z.array(chatStatusSchema), 'One entry for each service. No token is ever given back.'),
});

const setTelegram = createRoute({
  method: 'put',
  path: '/chats/telegram/token',
  tags,
  summary: "Set the Telegram bot's token",
  request: { body: takesJson(telegramTokensSchema) },
  responses,
});

const setSlack = createRoute({
  method: 'put',
  path: '/chats/slack/token',
  tags,
  summary: "Set the Slack app's tokens",
  request: { body: takesJson(slackTokensSchema) },
  responses,
});

const newCode = createRoute({
  method: 'post',
  path: '/chats/{service}/code',
  tags,
  summary: 'Make a code that links the chat that sends it',
  request: { params },
  responses,
});

const choose = createRoute({
  method: 'patch',
  path: '/chats/{service}/preferences',
  tags,
  summary: 'Choose what the chat is told',
  request: { params, body: takesJson(chatPreferencesSchema.partial()) },
  responses,
});

const test = createRoute({
  method: 'post',
  path: '/chats/{service}/test',
  tags,
  summary: 'Send a test message',
  request: { params },
  responses,
});

const remove = createRoute({
  method: 'delete',
  path: '/chats/{service}',
  tags,
  summary: 'Forget the token and the chat of the guided set-up',
  request: { params },
  responses,
});

interface Loader {
  load(): Promise<Chats>;
  loaded(): Promise<Chats | undefined>;
}

/** Linking a chat is like pairing a device, so a read-only relay allows it too. */
export function chatRoutes({ load, loaded }: Loader): Router {
  const tests = new RateLimit(TESTS_PER_MINUTE, 'Too many test messages.');

  async function change(c: Context<RelayEnv>, name: ChatService, act: (service: Service) => unknown) {
    requireWriteScope(c.var.caller);
    const service = (await load())[name];
    await act(service);
    return c.json(service.status, 200);
  }

  return createRouter()
    .openapi(list, async (c) => {
      const chats = await loaded();
      const all = chatServiceSchema.options.map((service) => chats?.[service].status ?? off(service));
      // With the code, a device that only reads could link a chat that answers.
      return c.json(c.var.caller.scope === 'write' ? all : all.map(({ code, ...status }) => status), 200);
    })
    .openapi(setTelegram, (c) => change(c, 'telegram', (service) => service.setTokens(c.req.valid('json'))))
    .openapi(setSlack, (c) => change(c, 'slack', (service) => service.setTokens(c.req.valid('json'))))
    .openapi(newCode, (c) => change(c, c.req.valid('param').service, (service) => service.newCode()))
    .openapi(choose, (c) =>
      change(c, c.req.valid('param').service, (service) => service.choose(c.req.valid('json'))),
    )
    .openapi(test, (c) =>
      change(c, c.req.valid('param').service, (service) => {
        tests.spend();
        return service.test();
      }),
    )
    .openapi(remove, (c) => change(c, c.req.valid('param').service, (service) => service.remove()));
}

function off(service: ChatService): ChatStatus {
  return { service, state: 'off', in_config: [], faults: [] };
}
