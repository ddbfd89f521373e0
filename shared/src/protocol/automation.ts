import * as z from 'zod';
import { inputTypeSchema } from './pane.ts';

const ruleQuestionSchema = z.object({
  agent: z.string().trim().min(1).max(100).describe("The pane's `agent`, or its `command` if it has none."),
  source: z.string().trim().min(1).max(100).default('local').describe('`local` covers `terminal` too.'),
  folder: z.string().min(1).max(4096).describe('This folder, and none below it.'),
  input_type: inputTypeSchema,
  prompt: z.string().trim().min(1).max(1000),
  subject: z.string().max(2000).describe("All that is approved: the `context`, less the agent's preamble."),
});
export type RuleQuestion = z.infer<typeof ruleQuestionSchema>;

export const newRuleSchema = z.strictObject({
  ...ruleQuestionSchema.shape,
  answer: z.string().trim().min(1).max(200).describe('An option\'s label, "yes" or "no", or a line of text.'),
  mode: z.enum(['suggest', 'answer']).default('suggest'),
  countdown_s: z.number().int().min(3).max(120).default(10),
});
export type NewRule = z.infer<typeof newRuleSchema>;

export const automationRuleSchema = z
  .object({
    id: z.string(),
    ...newRuleSchema.shape,
    device: z.string().describe('Who made it, or last resumed it.'),
    paused: z.string().optional().describe('Why it only suggests until it is resumed.'),
  })
  .meta({ id: 'AutomationRule' });
export type AutomationRule = z.infer<typeof automationRuleSchema>;

export const automationSchema = z.object({ enabled: z.boolean(), rules: z.array(automationRuleSchema) });
export type Automation = z.infer<typeof automationSchema>;

export const automationSwitchSchema = z.strictObject({ enabled: z.boolean() });

export const ruleDraftSchema = z.object({
  ...ruleQuestionSchema.shape,
  answers: z.array(z.string()).describe('Those that a rule may give. Empty for text.'),
});
export type RuleDraft = z.infer<typeof ruleDraftSchema>;

export const askingSchema = z.strictObject({ prompt_id: z.string().min(1).max(200) });
export const takeSuggestionSchema = z.strictObject({ ...askingSchema.shape, rule_id: z.string().max(200) });
