import { KEY_NAMES } from '@beckon/shared/protocol/keys';
import { parse } from 'yaml';
import * as z from 'zod';

const NEVER = /(?!)/;

/** A regular expression, or a list of which any may match. */
const pattern = z.union([z.string(), z.array(z.string()).min(1)]).transform((source, context) => {
  try {
    return new RegExp([source].flat().join('|'), 'u');
  } catch (error) {
    context.addIssue({ code: 'custom', message: (error as SyntaxError).message });
    return z.NEVER;
  }
});
const optionalPattern = pattern.default(NEVER);
const key = z.enum(KEY_NAMES);
const signs = z.array(z.string().length(1)).min(1);

/** `server/adapters/claude.yaml` explains each field. */
const adapterSchema = z.strictObject({
  name: z.string().regex(/^[a-z][a-z0-9-]*$/),
  recognise: z.strictObject({ command: pattern, title: optionalPattern, screen: optionalPattern }),
  title_decoration: optionalPattern,
  interrupt_keys: z.array(key).min(1),
  composer: z.strictObject({
    signs,
    mode_signs: z.array(z.string().length(1)).default([]),
    paste: optionalPattern,
  }),
  footer: z.strictObject({ running: optionalPattern, permission_mode: optionalPattern }),
  transcript: z.strictObject({
    user: pattern,
    agent: pattern,
    result: optionalPattern,
    spinner: optionalPattern,
    tool_running: optionalPattern,
    turn_end: optionalPattern,
    error: optionalPattern,
    model: optionalPattern,
  }),
  dialog: z.strictObject({
    pointers: signs,
    settle_ms: z.number().int().min(0).max(2000),
    digits_act: z.boolean(),
    behind_composer: optionalPattern,
    hidden: optionalPattern,
    tabs: optionalPattern,
    note: z.strictObject({ key, hint: pattern, options: pattern }).optional(),
    needs_text: optionalPattern,
    refuses: optionalPattern,
    lasting: optionalPattern,
  }),
});

/** An agent's wording and keys. */
export type Adapter = z.infer<typeof adapterSchema>;

export function parseAdapter(yaml: string, file: string): Adapter {
  const result = adapterSchema.safeParse(parse(yaml));
  if (!result.success) throw new Error(`${file} is not a valid adapter:\n${z.prettifyError(result.error)}`);
  return result.data;
}
