import * as z from 'zod';

export const proxyKeySchema = z
  .object({
    id: z.string(),
    name: z.string(),
    agent: z.string().optional().describe('Only on the key of an agent that Beckon launched.'),
    uid: z.string().optional().describe("That agent's pane."),
    project: z.string().optional(),
    made_at: z.string(),
    last_used_at: z.string().optional().describe('To the minute.'),
  })
  .meta({ id: 'ProxyKey' });
export type ProxyKey = z.infer<typeof proxyKeySchema>;

const KEY_NAME = 'expected one line of 1 to 100 characters, such as "laptop"';
const PROJECT_NAME = "expected a project's name";

export const newProxyKeySchema = z.strictObject({
  name: z
    .string(KEY_NAME)
    .trim()
    .min(1, KEY_NAME)
    .max(100, KEY_NAME)
    .refine((name) => !/\p{Cc}/u.test(name), KEY_NAME)
    .describe('No other key may have it.'),
  project: z
    .string()
    .min(1, PROJECT_NAME)
    .max(100, PROJECT_NAME)
    .optional()
    .describe("Its calls count towards this project, and that project's budget refuses them."),
});
export type NewProxyKey = z.infer<typeof newProxyKeySchema>;

export const issuedProxyKeySchema = proxyKeySchema
  .extend({
    key: z.string().describe('It is given this once.'),
    env: z.record(z.string(), z.string()).describe('The variables that send an agent through the proxy.'),
    unset: z.array(z.string()).describe('Those that it must not have.'),
    codex_args: z.array(z.string()).describe('The flags that Codex needs as well.'),
  })
  .meta({ id: 'IssuedProxyKey' });
export type IssuedProxyKey = z.infer<typeof issuedProxyKeySchema>;

export const proxiedProviderSchema = z
  .object({
    name: z.string(),
    host: z.string().describe('That of its upstream.'),
    key_fault: z.string().optional().describe('Why there is no key, although one is to be held.'),
    answered_at: z.string().optional().describe('When the upstream last answered, with any status.'),
    unreached: z
      .object({ at: z.string(), message: z.string() })
      .optional()
      .describe('The last call that got no answer, or a redirect, until one is answered.'),
    key_refused_at: z.string().optional().describe('When the held key last got a 401, until it is taken.'),
  })
  .meta({ id: 'ProxiedProvider' });
export type ProxiedProvider = z.infer<typeof proxiedProviderSchema>;
