import { KEY_NAMES } from '@beckon/shared/protocol/keys';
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
const signs = z.array(z.string().length(1));
const milliseconds = z.number().int().min(0).max(2000);

const composerSchema = z.strictObject({
  shape: z.enum(['open', 'ruled', 'barred']).default('open'),
  signs: signs.default(['>', '❯', '›']),
  mode_signs: signs.default([]),
  mode_stays: z.boolean().default(false),
  placeholder: optionalPattern,
  paste: optionalPattern,
  enter_pause_ms: milliseconds.default(0),
  stash_key: key.optional(),
});

const transcriptSchema = z.strictObject({
  user: optionalPattern,
  user_tag: optionalPattern,
  agent: optionalPattern,
  result: optionalPattern,
  spinner: optionalPattern,
  tool_running: optionalPattern,
  turn_end: optionalPattern,
  notice: optionalPattern,
  error: optionalPattern,
  usage_limit: optionalPattern,
  model: optionalPattern,
  may_wait: z.array(z.strictObject({ when: pattern, label: z.string().min(1), key })).default([]),
});

const dialogSchema = z.strictObject({
  pointers: signs.min(1).default(['❯', '›', '>', '▸', '▶', '►', '➤', '➜', '→', '»', '●']),
  edge: z.enum(['rule', 'gap']).default('rule'),
  settle_ms: milliseconds.default(100),
  digits_act: z.boolean().default(false),
  no_digits: optionalPattern,
  fields: z.enum(['in_place', 'opened']).default('in_place'),
  pastes: z.boolean().default(false),
  keys: z
    .strictObject({ note: key.optional(), leave_field: key.optional(), submit: key.optional() })
    .default({}),
  title: optionalPattern,
  about_above: optionalPattern,
  behind_composer: optionalPattern,
  hidden: pattern.prefault(String.raw`^\s*(?:[↑↓…+] ?|\.\.\. )+\d+ (?:more|lines|hidden)\b`),
  most_rows: z.number().int().min(5).optional(),
  tabs: optionalPattern,
  note: z.strictObject({ hint: pattern, options: pattern }).optional(),
  needs_text: optionalPattern,
  then_message: optionalPattern,
  reason_field: optionalPattern,
  refuses: optionalPattern,
  lasting: optionalPattern,
  preamble: optionalPattern,
});

const eventSchema = z.strictObject({
  when: z.string().trim().min(1),
  means: z.enum(['thinking', 'tool', 'words', 'more_words', 'done', 'error']),
  text: z.array(z.string()).default([]),
  tool: z.string().optional(),
  session: z.string().optional(),
  model: z.string().optional(),
});

/** `docs/adapters.md` explains each field. */
export const adapterSchema = z.strictObject({
  name: z.string().regex(/^[a-z][a-z0-9-]*$/),
  recognise: z.strictObject({
    command: optionalPattern,
    title: optionalPattern,
    screen: optionalPattern,
    unless: optionalPattern,
  }),
  title: z.strictObject({ decoration: optionalPattern, running: optionalPattern }).prefault({}),
  interrupt_keys: z.array(key).min(1).default(['Escape']),
  composer: composerSchema.prefault({}),
  footer: z
    .strictObject({ running: optionalPattern, permission_mode: optionalPattern, model: optionalPattern })
    .prefault({}),
  transcript: transcriptSchema.prefault({}),
  dialog: dialogSchema.prefault({}),
  events: z.array(eventSchema).default([]),
  command_box: z
    .strictObject({ focused: pattern, unfocused: z.array(z.strictObject({ when: pattern, key })) })
    .optional(),
});

/** An agent's wording and keys. */
export type Adapter = z.infer<typeof adapterSchema>;
export type DialogRules = Adapter['dialog'];

/** For a program that has no adapter. Only arrows, Space and Enter are trusted to work. */
export const CAUTIOUS_DIALOG_RULES: DialogRules = dialogSchema.parse({});

export function parseAdapter(fields: unknown, file: string): Adapter {
  const result = adapterSchema.safeParse(fields);
  if (!result.success) throw new Error(`${file} is not a valid adapter:\n${z.prettifyError(result.error)}`);
  return result.data;
}
