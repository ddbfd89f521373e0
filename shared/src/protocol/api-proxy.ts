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

export const newProxyKeySchema = z.strictObject({
  name: z.string().trim().min(1).max(100),
  project: z.string().min(1).max(100).optional().describe('Its calls count towards this project.'),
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
