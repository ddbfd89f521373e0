import {
  neighbourRequestSchema,
  neighbourSchema,
  notifyPreferencesSchema,
  pushKeySchema,
  pushStatusSchema,
  subscribeRequestSchema,
} from '@beckon/shared/protocol/notify';
import { createRoute } from '@hono/zod-openapi';
import type { Caller } from '../../access/caller.ts';
import { RateLimit } from '../../access/rate-limit.ts';
import { createRouter, givesJson, type Router, takesJson } from '../../http/router.ts';
import { RelayError } from '../../relay-error.ts';
import type { Notifier } from '../notifier.ts';
import type { PushDevices } from './push-devices.ts';

/** Each test is a request to the outside, which any device can cause. */
const TESTS_PER_MINUTE = 20;

const tags = ['Notifications'];
const responses = givesJson(pushStatusSchema, 'How push stands for the calling device.');

const status = createRoute({
  method: 'get',
  path: '/push',
  tags,
  summary: "Read this device's push",
  responses,
});

const key = createRoute({
  method: 'get',
  path: '/push/key',
  tags,
  summary: 'Get the key to subscribe with',
  responses: givesJson(pushKeySchema, 'It is made at the first request.'),
});

const subscribe = createRoute({
  method: 'post',
  path: '/push/subscription',
  tags,
  summary: "Set this device's subscription",
  request: { body: takesJson(subscribeRequestSchema) },
  responses,
});

const unsubscribe = createRoute({
  method: 'delete',
  path: '/push/subscription',
  tags,
  summary: 'Stop pushes to this device',
  responses,
});

const choose = createRoute({
  method: 'patch',
  path: '/push/preferences',
  tags,
  summary: 'Choose what this device is told',
  request: { body: takesJson(notifyPreferencesSchema.partial()) },
  responses,
});

const test = createRoute({
  method: 'post',
  path: '/push/test',
  tags,
  summary: 'Send a test push',
  responses,
});

const readNeighbour = createRoute({
  method: 'get',
  path: '/push/neighbour',
  tags,
  summary: 'Ask whether the app in this browser notifies',
  responses: givesJson(neighbourSchema, 'For the extension, which then keeps quiet.'),
});

const nameNeighbour = createRoute({
  method: 'put',
  path: '/push/neighbour',
  tags,
  summary: 'Name the extension that shares this browser',
  request: { body: takesJson(neighbourRequestSchema) },
  responses,
});

/** A device changes only what is its own here, so a read-only one may too. */
export function pushRoutes(devices: PushDevices, notifier: Notifier): Router {
  const tests = new RateLimit(TESTS_PER_MINUTE, 'Too many test pushes.');
  return createRouter()
    .openapi(status, (c) => c.json(devices.status(c.var.caller.id), 200))
    .openapi(key, async (c) => c.json({ key: await devices.publicKey() }, 200))
    .openapi(subscribe, (c) => {
      const id = deviceOf(c.var.caller);
      if (devices.subscribe(id, c.var.caller.scope === 'write', c.req.valid('json')))
        notifier.forgetRecipient(id);
      notifier.refresh();
      return c.json(devices.status(id), 200);
    })
    .openapi(unsubscribe, (c) => {
      const id = deviceOf(c.var.caller);
      devices.unsubscribe(id);
      return c.json(devices.status(id), 200);
    })
    .openapi(choose, (c) => {
      const id = deviceOf(c.var.caller);
      devices.choose(id, c.req.valid('json'));
      notifier.refresh();
      return c.json(devices.status(id), 200);
    })
    .openapi(readNeighbour, (c) => c.json({ app_notifies: devices.notifiesBeside(c.var.caller.id) }, 200))
    .openapi(nameNeighbour, (c) => {
      const id = deviceOf(c.var.caller);
      devices.nameNeighbour(id, c.req.valid('json').device);
      return c.json(devices.status(id), 200);
    })
    .openapi(test, async (c) => {
      const id = deviceOf(c.var.caller);
      tests.spend();
      await devices.test(id);
      return c.json(devices.status(id), 200);
    });
}

function deviceOf({ device }: Caller): string {
  if (!device) throw new RelayError('invalid', "Push is for paired devices. Use a device's token.");
  return device.id;
}
