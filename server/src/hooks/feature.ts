import { hooksStatusSchema } from '@beckon/shared/protocol/hooks';
import { createRoute } from '@hono/zod-openapi';
import type { Core, CoreOptions } from '../core.ts';
import { createRouter, givesJson, type Router } from '../http/router.ts';
import { HOOKED_AGENTS } from './events.ts';
import { Receiver } from './receive/receiver.ts';

const status = createRoute({
  method: 'get',
  path: '/hooks',
  tags: ['Hooks'],
  summary: 'Say which agents have hooks, and when each last reported',
  responses: givesJson(hooksStatusSchema, 'One entry for each agent that can have them.'),
});

/** Listens for reports, and gives the route. */
export async function startHooks(
  core: Core,
  { home, env, warn }: Pick<CoreOptions, 'home' | 'env' | 'warn'>,
): Promise<{ routes: Router; stop(): void }> {
  const receiver = new Receiver(core.panes, warn);
  await receiver.listen(home);
  const routes = createRouter().openapi(status, async (c) => {
    const { Installer } = await import('./install/installer.ts');
    const installer = new Installer(home, env);
    const agents = HOOKED_AGENTS.map((agent) => ({
      ...installer.status(agent),
      last_report_at: receiver.lastReportAt.get(agent)?.toISOString(),
    }));
    return c.json({ agents, fault: receiver.fault }, 200);
  });
  return { routes, stop: () => receiver.stop() };
}
