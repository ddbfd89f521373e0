import { onApproveSchema } from '@beckon/shared/protocol/projects';
import { Cron } from 'croner';
import * as z from 'zod';
import { list, onOrOff, section, text, value } from '../config/fields.ts';

const MIN_SECRET_LENGTH = 16;
const MAX_MESSAGE_LENGTH = 10_000;

function matching(expected: string, pattern: RegExp) {
  return value(expected, (written) => (pattern.test(written) ? written : undefined));
}

function oneOf<const Choice extends string>(choices: readonly Choice[]) {
  return value(`one of ${choices.join(', ')}`, (written) =>
    choices.find((choice) => choice === written.toLowerCase()),
  );
}

/** It becomes part of a folder's name and of a tmux session's, which can hold no "." or ":". */
const projectName = matching(
  'a name of at most 40 letters, digits, "-" and "_", with no space or dot, that starts with a letter or digit',
  /^[\p{L}\p{N}][\p{L}\p{N}\p{M}_-]{0,39}$/u,
);
const gitName = (what: string) => matching(what, /^[^-\s\p{Cc}~^:?*[\\][^\s\p{Cc}~^:?*[\\]{0,199}$/u);
const names = list(matching('a name', /^\w[\w.:@/-]{0,99}$/)).refine(
  (all) => all.length <= 30,
  'expected at most 30 names',
);

const plainText = text.refine((written) => !written.includes('\0'), 'expected text without a NUL character');

/** No keyword has a comma, so `login, css` can only be two. */
const keywords = z.preprocess(
  (input) => (typeof input === 'string' ? input.split(',').filter((word) => word.trim()) : input),
  list(matching('a word or phrase of at most 100 characters', /^.{1,100}$/)).refine(
    (all) => all.length <= 100,
    'expected at most 100 keywords',
  ),
);

export const projectEntrySchema = section({
  name: projectName,
  path: value('the path of a git repository', (path) => (/^[^\0]+$/.test(path) ? path : undefined)),
  keywords: keywords.default([]),
  agent: text.optional(),
  workspace: matching('the name of a workspace', /^[\w-]{1,60}$/).optional(),
  base: gitName('the name of a branch').optional(),
  setup: plainText.optional(),
  test: plainText.optional(),
  on_approve: oneOf(onApproveSchema.options).default('merge'),
  remote: gitName('the name of a remote, such as origin').default('origin'),
  hold_push: onOrOff.default(false),
  skip_permissions: onOrOff.default(false),
  skills: names.default([]),
  mcps: names.default([]),
  // Read one by one, so that a faulty trigger leaves its project in force.
  triggers: z.unknown().optional(),
});

function readCron(written: string): string | undefined {
  // The library would take a date for a single run.
  if (!/^(@[a-z]+|[^\s:]+(\s+[^\s:]+){4,5})$/i.test(written)) return undefined;
  try {
    return new Cron(written).nextRun() ? written : undefined;
  } catch {
    return undefined;
  }
}

function readTimeZone(written: string): string | undefined {
  try {
    new Intl.DateTimeFormat('en', { timeZone: written });
    return written;
  } catch {
    return undefined;
  }
}

/** Its messages never repeat the value. */
export const secretSchema = z
  .string({ error: 'expected some text' })
  .trim()
  .min(MIN_SECRET_LENGTH, `the secret starts agents, so it needs at least ${MIN_SECRET_LENGTH} characters`);

export const triggerEntrySchema = section({
  name: matching('a name of at most 40 letters a to z, digits, "-" and "_"', /^[a-z\d][\w-]{0,39}$/i),
  msg: plainText.refine((msg) => msg.length <= MAX_MESSAGE_LENGTH, 'expected at most 10,000 characters'),
  cron: value('a schedule that comes true, such as "0 9 * * 1-5"', readCron).optional(),
  timezone: value('a time zone such as Europe/Berlin', readTimeZone).optional(),
  secret: secretSchema.optional(),
  secret_file: text.optional(),
  when: z
    .record(z.string(), text, { error: 'expected fields and values, such as { action: opened }' })
    .optional(),
  agent: text.optional(),
  phase: oneOf(['brainstorm', 'plan', 'execute']).optional(),
  enabled: onOrOff.default(true),
})
  .refine(({ cron, secret, secret_file }) => [cron, secret, secret_file].filter(Boolean).length === 1, {
    error: 'give one of cron (for a schedule), secret or secret_file (for a webhook)',
  })
  .refine(({ cron, timezone }) => cron !== undefined || timezone === undefined, {
    path: ['timezone'],
    error: 'only a schedule has a time zone',
  })
  .refine(({ cron, when }) => cron === undefined || when === undefined, {
    path: ['when'],
    error: 'only a webhook has a payload to look at',
  });

export type TriggerEntry = z.infer<typeof triggerEntrySchema> & { readonly project: string };

export const projectsFileSchema = section({
  projects: z
    .array(z.unknown(), { error: 'expected a list, with "- " before each project' })
    .max(200, 'expected at most 200 projects')
    .default([]),
});

export const triggerListSchema = z
  .array(z.unknown(), { error: 'expected a list, with "- " before each trigger' })
  .max(20, 'expected at most 20 triggers')
  .default([]);
