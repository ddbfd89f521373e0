import * as z from 'zod';
import { address, count, keySchema, list, onOrOff, readSwitch, section, text } from './fields.ts';

// No message here repeats a value: a key is easily put in the wrong place.

const variableSchema = z
  .string({ error: 'expected the name of a variable' })
  .trim()
  .regex(/^[a-z_]\w*$/i, 'expected the name of a variable, such as ANTHROPIC_API_KEY, with no "$"');

const providerSchema = z.preprocess(
  readSwitchedSection,
  section({
    key: keySchema.optional(),
    key_file: text.optional(),
    key_env: variableSchema.optional(),
    upstream: address('an http or https address').optional(),
  })
    .refine(({ key, key_file, key_env }) => [key, key_file, key_env].filter(Boolean).length < 2, {
      error: 'give only one of key, key_file and key_env',
    })
    .optional(),
);

/** The keys of config.yaml that belong here. */
export const apiProxyFields = {
  api_proxy: section({
    anthropic: providerSchema.optional(),
    openai: providerSchema.optional(),
    agents: list(text).optional(),
    audit: section({ bodies: onOrOff.optional(), max_mb: count(100_000).optional() }).optional(),
  }).optional(),
};

/** `on` stands for a section with nothing in it. */
function readSwitchedSection(input: unknown): unknown {
  const isOn = typeof input === 'string' ? readSwitch(input.trim()) : undefined;
  if (isOn === undefined) return input;
  return isOn ? {} : undefined;
}
