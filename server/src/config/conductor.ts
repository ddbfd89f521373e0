import { conductorRightSchema } from '@beckon/shared/protocol/conductor';
import * as z from 'zod';
import { amount, list, section, text, value } from './fields.ts';

const RIGHTS = conductorRightSchema.options;

const right = value(`one of ${RIGHTS.join(', ')}`, (written) =>
  RIGHTS.find((known) => known === written.toLowerCase()),
);

export const conductorSchema = section({
  agent: text.optional(),
  model: value("a model's name, such as haiku", (name) =>
    /^\w[\w.:/@[\]-]{0,199}$/.test(name) ? name : undefined,
  ).optional(),
  heartbeat_minutes: amount('minutes', 1440).optional(),
  may: z
    .record(z.string(), list(right), { error: 'expected entries in the form "project: [answer, start]"' })
    .optional(),
});
