import type { InputType } from '@beckon/shared/protocol/pane';
import type { Option } from '../reading.ts';
import { meaningOf, UNTITLED_CHOICE } from '../text/wording.ts';

/** An `[INPUT_REQUIRED]` block. */
export interface Marker {
  readonly type: InputType;
  readonly prompt: string;
  readonly options: readonly Option[];
  /** What to type for each option, or for yes and then no. */
  readonly replies: readonly string[];
  /** The indexes of its first and last line. */
  readonly first: number;
  readonly last: number;
}

/** Behind a bullet, or behind a sentence that did not end its line. Never in quotes, as in a command. */
const HEADER = /(?:^[^\p{L}\p{N}"'[]{0,40}|[.…!] ?)\[INPUT_REQUIRED\][*_`]{0,2}\s*$/iu;
const FIELD = /^([^\p{L}\p{N}]{0,40})(type|prompt|message|options)[*_]{0,2} ?:(?:\*\*|__)?(.*)$/iu;
const OPTION = /^(\s*(?:[-*•>│] +)?)(\d{1,3})[.)] +(\S.*)$/;
const TYPES: readonly InputType[] = ['text', 'choice', 'confirm'];

interface Value {
  text: string;
  readonly indent: number;
}

/**
 * The last whole block in `lines`. `wraps` says whether a line had to be broken off the one above it;
 * a line that is indented further than its field continues it too.
 */
export function findMarker(lines: readonly string[], wraps?: (index: number) => boolean): Marker | undefined {
  const first = lines.findLastIndex((line) => line.includes('_') && HEADER.test(line));
  if (first < 0) return undefined;
  const fields = new Map<string, Value>();
  const options = new Map<string, Value>();
  let open: Value | undefined;
  let last = first;
  for (let index = first + 1; index < lines.length; index++) {
    const line = lines[index] ?? '';
    const indent = line.search(/\S/);
    const [, lead = '', name, value = ''] = FIELD.exec(line) ?? [];
    const [, optionLead = '', number, label = ''] = OPTION.exec(line) ?? [];
    if (indent < 0) {
      open = undefined;
      continue;
    }
    if (name && !fields.has(name.toLowerCase())) {
      open = { text: value.trim(), indent: lead.length };
      fields.set(name.toLowerCase(), open);
    } else if (number && !options.has(number) && (typeOf(fields) ?? 'choice') === 'choice') {
      open = { text: label.trim(), indent: optionLead.length };
      options.set(number, open);
    } else if (open && (indent > open.indent || wraps?.(index))) {
      open.text = `${open.text} ${line.trim()}`.trim();
    } else {
      break;
    }
    last = index;
  }

  const type = typeOf(fields);
  const words = [fields.get('message')?.text, fields.get('prompt')?.text].filter(Boolean).join(' ');
  if (!type || (type === 'choice' ? options.size === 0 : words === '')) return undefined;
  const offered = type === 'choice' ? [...options] : [];
  return {
    type,
    prompt: words || UNTITLED_CHOICE,
    options: offered.map(([, { text }]) => ({ label: text, ...meaningOf(text) })),
    replies: type === 'confirm' ? ['yes', 'no'] : offered.map(([number]) => number),
    first,
    last,
  };
}

function typeOf(fields: ReadonlyMap<string, Value>): InputType | undefined {
  const named = fields.get('type')?.text.toLowerCase().replace(/[*_`]/g, '');
  return TYPES.find((type) => type === named);
}
