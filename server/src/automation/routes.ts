import {
  askingSchema,
  automationSchema,
  automationSwitchSchema,
  newRuleSchema,
  ruleDraftSchema,
  takeSuggestionSchema,
} from '@beckon/shared/protocol/automation';
import { replyOutcomeSchema } from '@beckon/shared/protocol/input';
import { paneSchema } from '@beckon/shared/protocol/pane';
import { createRoute, z } from '@hono/zod-openapi';
import { requireWriter } from '../access/authenticate.ts';
import { paneParams } from '../http/parameters.ts';
import { createRouter, givesJson, type Router, takesJson } from '../http/router.ts';
import type { Automaton } from './automaton.ts';
import type { RuleBook } from './rule-book.ts';

const tags = ['Automation'];
const responses = givesJson(automationSchema, 'The master switch and the rules.');
const ruleParams = z.object({ id: z.string() });

const list = createRoute({ method: 'get', path: '/automation', tags, summary: 'List the rules', responses });

const setEnabled = createRoute({
  method: 'patch',
  path: '/automation',
  tags,
  summary: 'Switch automation on or off',
  request: { body: takesJson(automationSwitchSchema) },
  responses,
});

const add = createRoute({
  method: 'post',
  path: '/automation/rules',
  tags,
  summary: 'Add a rule, in place of any for the same question',
  request: { body: takesJson(newRuleSchema) },
  responses,
});

const remove = createRoute({
  method: 'delete',
  path: '/automation/rules/{id}',
  tags,
  summary: 'Remove a rule',
  request: { params: ruleParams },
  responses,
});

const resume = createRoute({
  method: 'post',
  path: '/automation/rules/{id}/resume',
  tags,
  summary: 'Let a paused rule answer again',
  request: { params: ruleParams },
  responses,
});

const draft = createRoute({
  method: 'get',
  path: '/panes/{id}/automation/draft',
  tags,
  summary: 'Get the open question as a rule would name it',
  request: { params: paneParams },
  responses: givesJson(ruleDraftSchema, 'The question, and the answers that a rule may give.'),
});

const take = createRoute({
  method: 'post',
  path: '/panes/{id}/automation/take',
  tags,
  summary: 'Give the answer that a rule suggests',
  request: { params: paneParams, body: takesJson(takeSuggestionSchema) },
  responses: givesJson(replyOutcomeSchema, 'Its outcome. A repeat gets the same.'),
});

const cancel = createRoute({
  method: 'post',
  path: '/panes/{id}/automation/cancel',
  tags,
  summary: 'Cancel a countdown',
  request: { params: paneParams, body: takesJson(askingSchema) },
  responses: givesJson(paneSchema, 'The pane, whose question now waits for a person.'),
});

export function automationRoutes(book: RuleBook, automaton: Automaton): Router {
  return createRouter()
    .openapi(list, (c) => c.json(book.view(), 200))
    .openapi(setEnabled, (c) => {
      requireWriter(c);
      book.setEnabled(c.req.valid('json').enabled);
      return c.json(book.view(), 200);
    })
    .openapi(add, (c) => {
      requireWriter(c);
      book.add(c.req.valid('json'), c.var.caller);
      return c.json(book.view(), 200);
    })
    .openapi(remove, (c) => {
      requireWriter(c);
      book.remove(c.req.valid('param').id);
      return c.json(book.view(), 200);
    })
    .openapi(resume, (c) => {
      requireWriter(c);
      book.resume(c.req.valid('param').id, c.var.caller);
      return c.json(book.view(), 200);
    })
    .openapi(draft, (c) => c.json(automaton.draft(c.req.valid('param').id), 200))
    .openapi(take, async (c) => {
      requireWriter(c);
      const { prompt_id, rule_id } = c.req.valid('json');
      return c.json(await automaton.take(c.req.valid('param').id, prompt_id, rule_id, c.var.sender), 200);
    })
    .openapi(cancel, (c) => {
      requireWriter(c);
      return c.json(
        automaton.cancel(c.req.valid('param').id, c.req.valid('json').prompt_id, c.var.sender),
        200,
      );
    });
}
