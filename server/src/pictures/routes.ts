import { pictureRequestSchema, savedPictureSchema } from '@beckon/shared/protocol/input';
import { createRoute } from '@hono/zod-openapi';
import { requireWriter } from '../access/authenticate.ts';
import type { Core, CoreOptions } from '../core.ts';
import { paneParams } from '../http/parameters.ts';
import { createRouter, givesJson, type Router, takesJson } from '../http/router.ts';
import { RelayError } from '../relay-error.ts';
import type { Pictures } from './pictures.ts';

const save = createRoute({
  method: 'post',
  path: '/panes/{id}/pictures',
  tags: ['Input'],
  summary: "Save a picture in an agent's folder",
  request: { params: paneParams, body: takesJson(pictureRequestSchema) },
  responses: givesJson(
    savedPictureSchema,
    'A message attaches it by ending with its path, on a line of its own.',
  ),
});

export function pictureRoutes(
  pictures: Pictures,
  { panes, sources }: Core,
  input: CoreOptions['input'],
): Router {
  return createRouter().openapi(save, async (c) => {
    requireWriter(c);
    if (input === 'answers_only') {
      throw new RelayError('answers_only', 'This relay takes nothing but answers to open questions.');
    }
    const bytes = Buffer.from(c.req.valid('json').data, 'base64');
    const pane = panes.get(c.req.valid('param').id);
    if (pane.remote) return c.json(await pictures.saveFar(pane, bytes, sources.shell(pane.source)), 200);
    return c.json(pictures.save(pane, bytes), 200);
  });
}
