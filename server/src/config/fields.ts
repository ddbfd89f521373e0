import * as z from 'zod';
import { suggest } from './suggest.ts';

// Flags, variables and a file's scalars all arrive as text, so these read all three.

/** Every variable that holds a key is taken from the children, so a short one would take others along. */
const MIN_KEY_LENGTH = 8;

/** A line of a `.env` file. An `=` at the end is Base64's. */
export const ASSIGNMENT = /^(export +)?\w*(key|token|secret|password)\w* *=[^=]/i;

type Read<Value> = (text: string) => Value | undefined;

/** A value that `read` makes sense of, or gives undefined for. */
export function value<Value>(expected: string, read: Read<Value>) {
  return readWith(read, expected, (text) => `, but got ${JSON.stringify(text)}`);
}

/** One that is not repeated when it is refused, since a secret may have been put there. */
export function unquotedValue<Value>(expected: string, read: Read<Value>) {
  return readWith(read, expected, () => '');
}

/** An address may hold a login, or a key in its path or query. */
export function address(expected: string, read: Read<string> = readBaseAddress) {
  return readWith(read, expected, (text) => (/[@?#]/.test(text) ? ', with no login, "?" or "#" in it' : ''));
}

function readWith<Value>(read: Read<Value>, expected: string, remarkOn: (text: string) => string) {
  return z.string({ error: `expected ${expected}` }).transform((text, context) => {
    const result = read(text.trim());
    if (result !== undefined) return result;
    context.addIssue({ code: 'custom', message: `expected ${expected}${remarkOn(text)}` });
    return z.NEVER;
  });
}

/** An http or https address with nothing but a path, given without a slash at its end. */
export function readBaseAddress(written: string): string | undefined {
  if (!/^https?:\/\/[^?#]+$/i.test(written) || !URL.canParse(written)) return undefined;
  const { origin, pathname, username, password } = new URL(written);
  return username || password ? undefined : origin + pathname.replace(/\/+$/, '');
}

/** The key of an outside service. Its messages never repeat the value. */
export const keySchema = z
  .string({ error: 'expected some text' })
  .trim()
  .min(MIN_KEY_LENGTH, `expected a key of at least ${MIN_KEY_LENGTH} characters`)
  .regex(/^[!-~]*$/, 'expected the key alone: one word of ASCII')
  .refine((key) => !ASSIGNMENT.test(key), 'expected the key alone, with no "NAME=" before it')
  .refine((key) => !/^["']/.test(key), 'expected the key alone, with no quotes around it');

export function section<Shape extends z.ZodRawShape>(shape: Shape) {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `no such setting. ${placeOf(issue.keys[0] ?? '', shape) ?? suggest(issue.keys[0] ?? '', Object.keys(shape))}`
        : 'expected settings in the form "key: value"',
  });
}

/** For a key that belongs in a section, and was written beside it or with a dot as the manual names it. */
function placeOf(written: string, shape: z.ZodRawShape): string | undefined {
  for (const [name, schema] of Object.entries(shape)) {
    const inner = schema instanceof z.ZodOptional ? schema.unwrap() : schema;
    const key = written.startsWith(`${name}.`) ? written.slice(name.length + 1) : written;
    if (inner instanceof z.ZodObject && Object.hasOwn(inner.shape, key))
      return `Write it as ${name}: { ${key}: … }`;
  }
  return undefined;
}

/** One value may stand for a list of one. `a, b` may not: it would be read as one name. */
export function list<Item extends z.ZodType>(item: Item) {
  return z.preprocess(
    (input) => (typeof input === 'string' && !input.includes(',') ? [input] : input),
    z.array(item, { error: 'expected a list, such as [one, two]' }),
  );
}

export function amount(unit: string, most: number) {
  return value(`a number of ${unit} from 0 to ${most}`, (text) =>
    /^\d+(\.\d+)?$/.test(text) && Number(text) <= most ? Number(text) : undefined,
  );
}

export function count(most: number) {
  return value(`a whole number from 1 to ${most}`, (written) =>
    /^[1-9]\d*$/.test(written) && Number(written) <= most ? Number(written) : undefined,
  );
}

export function byName<Item extends z.ZodType>(item: Item) {
  return z.record(z.string().regex(/^\w[\w-]{0,39}$/), item, {
    error: (issue) =>
      issue.code === 'invalid_key'
        ? 'expected a name of letters, digits, "-" and "_"'
        : 'expected entries in the form "name: { … }"',
  });
}

export function readSwitch(text: string): boolean | undefined {
  if (/^(true|yes|on|1)$/i.test(text)) return true;
  return /^(false|no|off|0)$/i.test(text) ? false : undefined;
}

export const text = value('some text', (written) => written || undefined);
export const onOrOff = value('true or false', readSwitch);
