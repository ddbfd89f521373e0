import {
  editorWindowSchema,
  focusSchema,
  openedSchema,
  openRequestSchema,
} from '@beckon/shared/protocol/desk';
import { createRoute } from '@hono/zod-openapi';
import { requireWriter } from '../access/authenticate.ts';
import type { CoreOptions, CorePanes } from '../core.ts';
import { paneParams } from '../http/parameters.ts';
import { createRouter, givesJson, givesNothing, type Router, takesJson } from '../http/router.ts';
import type { EditorWindows } from './editor-windows.ts';
import { openEditor, openFarEditor } from './open-editor.ts';
import { TerminalOpener } from './open-terminal.ts';

const opening = {
  tags: ['Desk'],
  request: { params: paneParams, body: takesJson(openRequestSchema) },
  responses: givesJson(openedSchema, 'What was opened, or else the ways to do it by hand.'),
};

const terminal = createRoute({
  ...opening,
  method: 'post',
  path: '/panes/{id}/open-terminal',
  summary: "Show a pane's terminal at the desk",
});

const editor = createRoute({
  ...opening,
  method: 'post',
  path: '/panes/{id}/open-editor',
  summary: "Open a pane's repository in an editor",
});

const focus = createRoute({
  method: 'get',
  path: '/desk/focus',
  tags: ['Desk'],
  summary: 'Wait, as an editor window, until one of its terminals is wanted',
  request: { query: editorWindowSchema },
  responses: { ...givesJson(focusSchema, 'The terminal to show.'), ...givesNothing('None yet. Ask again.') },
});

export function deskRoutes(panes: CorePanes, windows: EditorWindows, options: CoreOptions): Router {
  const terminals = new TerminalOpener(options, windows);
  return createRouter()
    .openapi(terminal, async (c) => {
      requireWriter(c);
      const pane = panes.get(c.req.valid('param').id);
      return c.json(await terminals.open(pane, panes.desk(pane.uid), c.req.valid('json').host), 200);
    })
    .openapi(editor, async (c) => {
      requireWriter(c);
      const { uid, cwd } = panes.get(c.req.valid('param').id);
      const desk = panes.desk(uid);
      if (desk?.kind === 'remote') return c.json(openFarEditor(cwd, desk.server), 200);
      if (desk?.kind === 'confined') return c.json(openFarEditor(cwd, { name: desk.source, exec: [] }), 200);
      return c.json(await openEditor(cwd, c.req.valid('json').host, options.env), 200);
    })
    .openapi(focus, async (c) => {
      requireWriter(c);
      const pid = await windows.wait(c.req.valid('query'), c.req.raw.signal);
      return pid === undefined ? c.body(null, 204) : c.json({ pid }, 200);
    });
}
