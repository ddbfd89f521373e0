// The package's main file is a UMD module that no bundler can follow.
import {
  createScanner,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser/lib/esm/main.js';

/*
 * Edits of JSON with comments that touch nothing else, and of which one undoes the other to the byte.
 * jsonc-parser's own `modify` formats the neighbouring lines and drops the comments around what it removes.
 */

/** Throws, naming the line, unless the text is an object. */
export function parseObject(text: string): Node {
  const errors: ParseError[] = [];
  // A space for the byte order mark keeps the offsets.
  const root = parseTree(text.replace(/^\ufeff/, ' '), errors, { allowTrailingComma: true });
  const [first] = errors;
  if (first) {
    const words = printParseErrorCode(first.error).replace(/(?<=.)[A-Z]/g, ' $&');
    throw faultAt(text, first.offset, words.toLowerCase());
  }
  if (root?.type !== 'object') throw faultAt(text, root?.offset ?? 0, 'expected an object');
  return root;
}

export function faultAt(text: string, offset: number, fault: string): Error {
  return new Error(`line ${text.slice(0, offset).split('\n').length}: ${fault}`);
}

/** Of two with one name the last counts, as it does for the agents. */
export function memberOf(object: Node | undefined, name: string): Node | undefined {
  if (object?.type !== 'object') return undefined;
  return object.children?.findLast((property) => property.children?.[0]?.value === name)?.children?.[1];
}

/** Adds a last member to an array or, with a `name`, to an object, laid out as the file is. */
export function append(text: string, container: Node, value: unknown, name?: string): string {
  const last = container.children?.at(-1);
  const close = container.offset + container.length - 1;
  const end = text.slice(0, close).trimEnd().length;
  const eol = text.includes('\r\n') ? '\r\n' : '\n';
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const outer = indentAt(text, container.offset);
  const isBroken = text.slice(container.offset, close).includes('\n');
  const isInline = !isBroken && (last !== undefined || (container.parent && !text.trim().includes('\n')));

  const label = name === undefined ? '' : `${JSON.stringify(name)}: `;
  const indent = isBroken && last ? indentAt(text, last.offset) : outer + step;
  const member = isInline
    ? label + JSON.stringify(value)
    : `\n${label}${JSON.stringify(value, null, step)}`.replaceAll('\n', eol + indent);
  if (!last) return text.slice(0, end) + member + (isInline || isBroken ? '' : eol + outer) + text.slice(end);

  if (commaAfter(text, last) !== undefined) return `${text.slice(0, end)}${member},${text.slice(end)}`;
  const lastEnd = last.offset + last.length;
  return `${text.slice(0, lastEnd)},${text.slice(lastEnd, end)}${member}${text.slice(end)}`;
}

/** Takes an array's element, or an object's value with its name, out of the text. */
export function remove(text: string, value: Node): string {
  const member = value.parent?.type === 'property' ? value.parent : value;
  const siblings = member.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(member) - 1];
  const comma = commaAfter(text, member) ?? (previous && commaAfter(text, previous));
  const end = member.offset + member.length;
  // The line break before it may end a comment, and must stay if something follows on its line.
  const endsLine = /^,?[ \t]*\r?\n/.test(text.slice(end));
  const before = text.slice(0, member.offset).trimEnd();
  const start =
    endsLine || !text.slice(before.length, member.offset).includes('\n') ? before.length : member.offset;

  const cuts = [[start, end], ...(comma === undefined ? [] : [[comma, comma + 1]])] as [number, number][];
  return cuts
    .sort(([one], [other]) => other - one)
    .reduce((rest, [from, to]) => rest.slice(0, from) + rest.slice(to), text);
}

/** Whether an object or array holds nothing, not even a comment. */
export function isBare(text: string, { offset, length }: Node): boolean {
  return /^[[{]\s*[\]}]$/.test(text.slice(offset, offset + length));
}

function commaAfter(text: string, { offset, length }: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(offset + length);
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
}
