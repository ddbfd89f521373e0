import { randomUUID } from 'node:crypto';
import type { PushStatus } from '@beckon/shared/protocol/notify';
import { createRoute } from '@hono/zod-openapi';
import { streamSSE } from 'hono/streaming';
import * as z from 'zod';
import type { Access } from '../access/access.ts';
import { requireWriteScope } from '../access/authenticate.ts';
import { newToken } from '../access/secrets.ts';
import type { Settings } from '../config/settings.ts';
import { VERSION } from '../config/version.ts';
import { createRouter, givesJson, type Router, refusal } from '../http/router.ts';

/** Whoever gets both events at once is behind a proxy that held the first one back. */
const STREAM_PAUSE_MS = 3000;

const tags = ['Diagnosis'];

const diagnosisSchema = z.object({
  version: z.string(),
  app_url: z.string().describe('The address in pairing links.'),
  own_tls: z.boolean().describe('The relay serves HTTPS itself.'),
  probe: z.string().describe('Opens /diagnosis/stream once, within two minutes.'),
  run: z.string().describe('What that stream says, by which this relay is known.'),
  push: z.array(z.object({ device: z.string(), subscribed: z.boolean(), failure: z.string().optional() })),
  has_conductor: z.boolean().describe('It should run, or has failed.'),
});
export type Diagnosis = z.infer<typeof diagnosisSchema>;

const diagnose = createRoute({
  method: 'post',
  path: '/diagnosis',
  tags,
  summary: 'Get what `beckon doctor` needs to know',
  responses: givesJson(diagnosisSchema, 'How the relay is set up, and a probe.'),
});

const stream = createRoute({
  method: 'get',
  path: '/diagnosis/stream',
  tags,
  summary: 'Try whether a proxy passes a stream on',
  request: { query: z.object({ probe: z.string().optional().describe('In place of a token.') }) },
  responses: {
    200: {
      description: 'The event `first` at once, and `last` after three seconds.',
      content: { 'text/event-stream': { schema: z.string() } },
    },
    ...refusal,
  },
});

interface Parts {
  readonly access: Access;
  readonly conductor: { readonly isInUse: boolean };
  readonly settings: Pick<Settings, 'tls'>;
  readonly appUrl: string;
  readonly pushStatus: (deviceId: string) => PushStatus;
}

export function diagnosisRoutes({ access, conductor, settings, appUrl, pushStatus }: Parts): Router {
  const run = randomUUID();
  return createRouter()
    .openapi(diagnose, (c) => {
      const { caller } = c.var;
      requireWriteScope(caller);
      const probe = newToken();
      access.probes.issue(probe, caller, caller);
      const devices = access.devices.list().filter(({ scope }) => scope !== 'report');
      const push = devices.map(({ id, name }) => {
        const { subscribed, last } = pushStatus(id);
        return { device: name, subscribed, failure: last?.failure };
      });
      const relay = { version: VERSION, app_url: appUrl, own_tls: Boolean(settings.tls) };
      return c.json({ ...relay, probe, run, push, has_conductor: conductor.isInUse }, 200);
    })
    .openapi(stream, (c) => {
      // As /events does, so that a proxy treats the two alike.
      c.header('X-Accel-Buffering', 'no');
      return streamSSE(c, async (sse) => {
        await sse.writeSSE({ event: 'first', data: run });
        await sse.sleep(STREAM_PAUSE_MS);
        await sse.writeSSE({ event: 'last', data: run });
      });
    });
}
