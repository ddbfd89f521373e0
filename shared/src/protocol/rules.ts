import * as z from 'zod';
import { inputTypeSchema } from './pane.ts';

export const rulesStatusSchema = z
  .object({
    path: z.string().describe("Where the user's `adapters.yaml` is, or would be."),
    agents: z.array(z.string()).describe('The adapters in force.'),
    adapters: z.array(z.object({ name: z.string(), origin: z.enum(['built_in', 'changed', 'own', 'off']) })),
    thresholds: z.record(z.string(), z.number()),
    ranges: z.record(z.string(), z.object({ usual: z.number(), least: z.number(), most: z.number() })),
    faults: z.array(z.string()).describe('What of the file is not in force, each with its line.'),
  })
  .meta({ id: 'Rules' });
export type RulesStatus = z.infer<typeof rulesStatusSchema>;

export const thresholdsPatchSchema = z
  .record(z.string().max(100), z.number())
  .describe('Milliseconds, by the name of the threshold. The others stay.');

const cursor = z.object({ x: z.number(), y: z.number(), visible: z.boolean() });

const labelSchema = z.object({
  status: z.enum(['waiting_input', 'not_waiting', 'running', 'idle', 'error']),
  input_type: inputTypeSchema.optional(),
  prompt_contains: z.string().optional(),
  options: z.array(z.string()).optional(),
  multi: z.boolean().optional(),
  secret: z.boolean().optional(),
});
export type Label = z.infer<typeof labelSchema>;

const screenCaseSchema = z.object({
  agent: z.string(),
  about: z.string(),
  expect: labelSchema,
  cols: z.number(),
  rows: z.number(),
  command: z.string(),
  script: z.string().optional(),
  title: z.string(),
  cursor,
  alternate: z.boolean(),
  tty: z.object({ canonical: z.boolean(), echo: z.boolean(), blocked_in: z.string() }),
  screen: z.array(z.string()),
});
export type ScreenCase = z.infer<typeof screenCaseSchema>;

export const explanationSchema = z
  .object({
    pane_id: z.string(),
    command: z.string(),
    script: z.string().optional(),
    title: z.string(),
    tty: z.object({ input: z.string(), canonical: z.boolean().optional(), echo: z.boolean().optional() }),
    cursor,
    screen: z.array(z.string()).describe('The rows, with SGR colour. They count from 0.'),
    rule: z.string().nullable().describe('The rule that gave the reading.'),
    rows: z.object({ top: z.number(), bottom: z.number() }).optional().describe('The rows that it went by.'),
    reading: z.object({
      agent: z.string().nullable(),
      status: z.string(),
      detail: z.string().optional(),
      summary: z.string(),
      draft: z.string().optional(),
      input_type: inputTypeSchema.optional(),
      prompt: z.string().optional(),
      context: z.string().optional(),
      options: z.array(z.string()).optional(),
    }),
    case: screenCaseSchema.describe('The screen without names, labelled as the built-in rules read it.'),
  })
  .meta({ id: 'Explanation' });
export type Explanation = z.infer<typeof explanationSchema>;
