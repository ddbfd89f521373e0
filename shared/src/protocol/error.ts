import * as z from 'zod';
import { ERROR_STATUS, type ErrorCode } from './error-codes.ts';
import { paneSchema } from './pane.ts';

export const errorBodySchema = z
  .object({
    error: z.object({
      code: z.enum(Object.keys(ERROR_STATUS) as ErrorCode[]),
      message: z.string(),
    }),
    pane: paneSchema.optional().describe('With a refused reply: the pane as it is now.'),
  })
  .meta({ id: 'Error' });
export type ErrorBody = z.infer<typeof errorBodySchema>;
