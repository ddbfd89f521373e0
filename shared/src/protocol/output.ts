import * as z from 'zod';

export const gapSchema = z.object({
  before: z.number().describe('The number of the first line after the loss.'),
  reason: z.string().describe('In plain words.'),
});
export type Gap = z.infer<typeof gapSchema>;

export const outputSchema = z
  .object({
    log_id: z.string().describe('Line numbers mean something only within one log.'),
    first: z.number().describe('The oldest line still kept.'),
    next: z.number().describe('The line after these. The first of them is `next - lines.length`.'),
    end: z.number().describe('The line after the newest finished one.'),
    lines: z.array(z.string()).describe('Finished lines, unwrapped, with SGR colour only.'),
    gaps: z.array(gapSchema),
    screen: z.array(z.string()).describe('The live rest, unwrapped.'),
    cols: z.number().describe("The pane's width."),
    screen_id: z.string(),
  })
  .meta({ id: 'Output' });
export type Output = z.infer<typeof outputSchema>;

export const searchResultSchema = z
  .object({
    matches: z.array(
      z.object({
        uid: z.string(),
        pane_id: z.string(),
        line: z.number().describe("The line's number. From the log's `end` on, it is on the live screen."),
        text: z.string().describe('The line without colour, cut around the match when long.'),
      }),
    ),
    more: z.boolean().describe('The search stopped at `limit`.'),
  })
  .meta({ id: 'SearchResult' });
export type SearchResult = z.infer<typeof searchResultSchema>;
