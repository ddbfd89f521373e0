import * as z from 'zod';

export const spendSchema = z
  .object({
    tokens: z.number(),
    cost: z.number().nullable().describe('In US dollars at list prices. Null when no model has a price.'),
    unpriced_tokens: z.number().describe('Those of `tokens` that `cost` leaves out.'),
  })
  .meta({ id: 'Spend' });
export type Spend = z.infer<typeof spendSchema>;

export const tallySchema = z
  .object({
    ...spendSchema.shape,
    calls: z.number(),
    input: z.number().describe('The four kinds of token do not overlap, and add up to `tokens`.'),
    cache_read: z.number(),
    cache_write: z.number(),
    output: z.number().describe('Reasoning included.'),
  })
  .meta({ id: 'Tally' });
export type Tally = z.infer<typeof tallySchema>;

const shareSchema = z.object({
  name: z.string().nullable().describe('Null for what is unknown, and for all after the largest 50.'),
  ...tallySchema.shape,
});
export type Share = z.infer<typeof shareSchema>;

export const budgetSchema = z
  .object({
    kind: z.enum(['day', 'project', 'task']),
    name: z.string().describe("The date, the project's name or the task's id."),
    limit: z.number().describe('In US dollars, as is `spent`.'),
    spent: z.number(),
    unpriced_tokens: z.number().describe('They fall under it, and `spent` leaves them out.'),
    state: z.enum(['ok', 'near', 'spent']).describe('near: from 80%. spent: from 100%.'),
    text: z.string().describe('The same in words.'),
    way_out: z.string().describe('In words: how there is room again once it is spent.'),
  })
  .meta({ id: 'Budget' });
export type Budget = z.infer<typeof budgetSchema>;

export const exportStatusSchema = z.object({
  sent: z.number().describe('Like the next three, a number of calls.'),
  waiting: z.number(),
  unsure: z.number().describe('They may have arrived, and so are not sent again.'),
  refused: z.number(),
  failure: z.string().nullable().describe('Why the last attempt failed, until one succeeds.'),
});
export type ExportStatus = z.infer<typeof exportStatusSchema>;

export const usageReportSchema = z
  .object({
    time_zone: z.string().describe('That of the days.'),
    total: tallySchema,
    by_day: z
      .array(z.object({ day: z.string(), ...tallySchema.shape, agents: z.array(shareSchema) }))
      .describe('Every day of the period, ending with today.'),
    by_project: z.array(shareSchema).describe('A folder outside any project is named by its path.'),
    by_task: z.array(shareSchema.extend({ title: z.string().optional() })),
    by_agent: z.array(shareSchema),
    by_model: z.array(shareSchema),
    budgets: z.array(budgetSchema),
    warnings: z.array(z.string()).describe('Settings under `budgets` that have no effect.'),
    langfuse: exportStatusSchema.nullable(),
    reading: z.boolean().describe('Transcripts are still being read. A `usage_update` follows.'),
  })
  .meta({ id: 'Usage' });
export type UsageReport = z.infer<typeof usageReportSchema>;
