import * as z from 'zod';
import { count, list, onOrOff, readSwitch, section, text } from './fields.ts';

/** Every variable that holds the key is taken from the children, so a short one would take others along. */
const MIN_KEY_LENGTH = 8;

// No message here repeats a value: a key is easily put in the wrong place.

export const keySchema = z
  .string({ error: 'expected some text' })
  .trim()
  .min(MIN_KEY_LENGTH, `expected a key of at least ${MIN_KEY_LENGTH} characters`)
  .regex(/^[!-~]*$/, 'expected the key alone: one word of ASCII');

const variableSchema = z
  .string({ error: 'expected the name of a variable' })
  .trim()
  .regex(/^[a-z_]\w*$/i, 'expected the name of a variable, such as ANTHROPIC_API_KEY, with no "$"');

const upstreamSchema = z
  .string({ error: 'expected an address' })
  .trim()
  .refine(isPlainAddress, 'expected an http or https address with no login, "?" or "#" in it');

const providerSchema = z.preprocess(
  readSwitchedSection,
  section({
    key: keySchema.optional(),
    key_file: text.optional(),
    key_env: variableSchema.optional(),
    upstream: upstreamSchema.optional(),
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

function isPlainAddress(written: string): boolean {
  if (!/^https?:\/\/[^\s?#]+$/i.test(written) || !URL.canParse(written)) return false;
  const { username, password } = new URL(written);
  return !username && !password;
}

/** `on` stands for a section with nothing in it. */
function readSwitchedSection(input: unknown): unknown {
  const isOn = typeof input === 'string' ? readSwitch(input.trim()) : undefined;
  if (isOn === undefined) return input;
  return isOn ? {} : undefined;
}
