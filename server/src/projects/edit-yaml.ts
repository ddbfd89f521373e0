import { isDeepStrictEqual } from 'node:util';
import {
  Document,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  parseDocument,
  stringify,
  visit,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml';

export type YamlPath = readonly (string | number)[];

type Collection = YAMLMap | YAMLSeq;

/**
 * Sets one field or item, or takes it out if `value` is undefined. The library keeps comments but lays the
 * file out anew, so it writes only what cannot be edited in place.
 */
export function editYaml(text: string, path: YamlPath, value: unknown): string {
  const document = parse(text);
  // What follows a `---` with nothing under it.
  if (isScalar(document.contents) && document.contents.value === null) document.contents = null;
  if (value === undefined && !document.hasIn(path)) return text;
  const edited = editInPlace(text.replaceAll('\r\n', '\n'), path, value);
  if (value === undefined) document.deleteIn(path);
  else document.setIn(path, document.createNode(value));

  const result = parse(edited);
  const isRight = result.errors.length === 0 && isDeepStrictEqual(meaning(result), meaning(document));
  const written = isRight ? edited : layOut(document);
  return text.includes('\r\n') ? written.replaceAll('\n', '\r\n') : written;
}

/** Adds an item to a list, which need not be there yet. */
export function appendYaml(text: string, path: YamlPath, item: unknown): string {
  const list = parse(text).getIn(path);
  if (isCollection(list) && list.items.length > 0) return editYaml(text, [...path, list.items.length], item);
  return editYaml(text, path, [item]);
}

function editInPlace(original: string, path: YamlPath, value: unknown): string {
  const text = original.replace(/[^\n\ufeff]$/, '$&\n');
  const parent = parse(text).getIn(path.slice(0, -1));
  const key = path.at(-1);
  if (!isCollection(parent)) return text + block({ [String(key)]: value }, '');
  const index = isMap(parent)
    ? parent.items.findIndex((pair) => isScalar(pair.key) && pair.key.value === key)
    : Number(key);
  if (parent.items[index] === undefined) return insert(text, parent, String(key), value);
  return value === undefined ? remove(text, parent, index) : replace(text, parent, index, value);
}

function insert(text: string, parent: Collection, key: string, value: unknown): string {
  const { end } = spanOf(text, parent.items.at(-1));
  if (parent.flow) return splice(text, end, end, `, ${isMap(parent) ? `${key}: ` : ''}${inline(value)}`);
  const indent = indentOf(text, parent);
  const at = lineEnd(text, end);
  if (!isMap(parent)) return splice(text, at, at, block([value], indent));
  const lines = isListOfMaps(value) ? block({ [key]: value }, indent) : `${indent}${key}: ${inline(value)}\n`;
  return splice(text, at, at, lines);
}

function replace(text: string, parent: Collection, index: number, value: unknown): string {
  const item = parent.items[index];
  if (!isPair(item)) return text;
  const afterKey = spanOf(text, item.key).end;
  const old = spanOf(text, item.value);
  const isBlank = old.start >= old.end;
  const isBelow = !isBlank && text.slice(afterKey, old.start).includes('\n');
  const end = isBlank ? text.indexOf(':', afterKey) + 1 : old.end;
  if (!parent.flow && isListOfMaps(value)) {
    const at = lineEnd(text, end);
    return splice(splice(text, at, at, block(value, `${indentOf(text, parent)}  `)), afterKey, end, ':');
  }
  if (isBlank || isBelow) return splice(text, afterKey, end, `: ${inline(value)}`);
  return splice(text, old.start, end, inline(value));
}

function remove(text: string, parent: Collection, index: number): string {
  const { start, end } = spanOf(text, parent.items[index]);
  const [previous, next] = [parent.items[index - 1], parent.items[index + 1]];
  if (parent.flow) {
    if (previous) return splice(text, spanOf(text, previous).end, end, '');
    return splice(text, start, next ? spanOf(text, next).start : end, '');
  }
  const from = lineStart(text, start);
  // The first field of an item shares its line with the item's dash.
  if (isMap(parent) && text.slice(from, start).trim() !== '')
    return splice(text, start, spanOf(text, next).start, '');
  return splice(text, from, lineEnd(text, end), '');
}

/** Where an item's own text is, less the comments and blank lines after it. */
function spanOf(text: string, item: unknown): { start: number; end: number } {
  if (isPair(item)) {
    const [key, value] = [spanOf(text, item.key), spanOf(text, item.value)];
    return { start: key.start, end: value.end > value.start ? value.end : key.end + 1 };
  }
  const [start, end] = (isNode(item) && item.range) || [0, 0];
  if (isCollection(item) && !item.flow) return { start, end: spanOf(text, item.items.at(-1)).end };
  return { start, end: start + text.slice(start, end).trimEnd().length };
}

function indentOf(text: string, collection: Collection): string {
  const { start } = spanOf(text, collection);
  return ' '.repeat(start - lineStart(text, start));
}

function lineStart(text: string, at: number): number {
  return text.lastIndexOf('\n', at) + 1 || (text.startsWith('\ufeff') ? 1 : 0);
}

function lineEnd(text: string, at: number): number {
  return text.indexOf('\n', at) + 1 || text.length;
}

function splice(text: string, start: number, end: number, inserted: string): string {
  return text.slice(0, start) + inserted + text.slice(end);
}

function isListOfMaps(value: unknown): boolean {
  return Array.isArray(value) && typeof value[0] === 'object';
}

/** Written as the one item of a list, so that it is quoted as it must be within brackets too. */
function inline(value: unknown): string {
  const options = { lineWidth: 0, flowCollectionPadding: false, doubleQuotedAsJSON: true };
  const isMultiline = JSON.stringify(value).includes('\\n');
  const defaultStringType = isMultiline ? 'QUOTE_DOUBLE' : 'PLAIN';
  const list = stringify([value], {
    ...options,
    collectionStyle: 'flow',
    defaultStringType,
    defaultKeyType: 'PLAIN',
  });
  return list.trim().slice(1, -1);
}

function block(value: unknown, indent: string): string {
  return layOut(new Document(value)).replace(/^(?=.)/gm, indent);
}

function layOut(document: Document): string {
  visit(document, {
    // In a block, which the library would choose, a first line of spaces is read as indentation.
    Scalar(_, scalar) {
      if (typeof scalar.value === 'string' && /^\s*[ \t]\n|^\s+$/.test(scalar.value))
        scalar.type = 'QUOTE_DOUBLE';
    },
  });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false, doubleQuotedAsJSON: true });
}

/** A key with an empty list under it means the same as one with nothing. */
function meaning(document: Document): unknown {
  return document.toJS({
    reviver: (_, value) => (Array.isArray(value) && value.length === 0 ? null : value),
  });
}

/** As the file is read: a no-break space is a space. */
function parse(text: string): Document {
  return parseDocument(text.replaceAll('\u00a0', ' '));
}
