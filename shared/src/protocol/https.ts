import * as z from 'zod';

export const httpsWaySchema = z
  .object({
    name: z.enum(['Tailscale Serve', 'Caddy']),
    state: z.enum(['serving', 'installed', 'missing']).describe('serving: it forwards to the relay already.'),
    note: z.string().describe('What was found, and what it takes.'),
    commands: z.array(z.string()).describe('To run on the server, in this order.'),
  })
  .meta({ id: 'HttpsWay' });
export type HttpsWay = z.infer<typeof httpsWaySchema>;
