import * as z from 'zod';

const list = z.array(z.string());

export const quickRepliesSchema = z.object({ replies: list }).meta({ id: 'QuickReplies' });
export type QuickReplies = z.infer<typeof quickRepliesSchema>;

export const quickRepliesRequestSchema = z.strictObject({
  replies: list.describe('The whole list, in order. White space around each is dropped.'),
  previous: list.optional().describe('The list that was edited. If it has changed since: 409 `stale_list`.'),
});
export type QuickRepliesRequest = z.infer<typeof quickRepliesRequestSchema>;
