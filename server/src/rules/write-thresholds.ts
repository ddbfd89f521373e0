import { rmSync, writeFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { type Document, isMap, isScalar, parseDocument } from 'yaml';
import { readYamlFile } from '../config/config-file.ts';
import { suggest } from '../config/suggest.ts';
import { readUserFile, writeUserFile } from '../config/user-file.ts';
import { RelayError } from '../relay-error.ts';
import { readRulesFile } from './rules-file.ts';
import { THRESHOLDS } from './thresholds.ts';

/** Sets thresholds in the user's adapters.yaml. Nothing is written unless the whole file is then in force. */
export function writeThresholds(path: string, values: Readonly<Record<string, unknown>>): void {
  const changes = Object.entries(values).map(([name, value]) => [name, checked(name, value)] as const);
  if (changes.length === 0) return;
  const trial = `${path}.trial`;
  try {
    // Throws, naming the line, if it does not parse.
    readYamlFile(path);
    let text = readUserFile(path) ?? '';
    for (const [name, value] of changes) text = withThreshold(text, name, value);
    writeFileSync(trial, text, { mode: 0o600 });
    readRulesFile(trial);
    writeUserFile(path, text);
  } catch (error) {
    const cause = (error as Error).message.replaceAll(trial, path);
    throw new RelayError('invalid', `adapters.yaml was left as it is: ${cause}`);
  } finally {
    rmSync(trial, { force: true });
  }
}

function checked(name: string, value: unknown): number {
  if (!Object.hasOwn(THRESHOLDS, name)) {
    throw new RelayError('invalid', `${name}: no such threshold. ${suggest(name, Object.keys(THRESHOLDS))}`);
  }
  const { least, most } = THRESHOLDS[name as keyof typeof THRESHOLDS];
  if (typeof value === 'number' && Number.isInteger(value) && value >= least && value <= most) return value;
  throw new RelayError('invalid', `${name}: expected a whole number from ${least} to ${most}.`);
}

/** The library keeps comments but lays the file out anew, so it writes only what cannot be edited in place. */
function withThreshold(text: string, name: string, value: number): string {
  const document = parse(text);
  const edited = editInPlace(text, document, name, value);
  if (isMap(document.get('thresholds', true))) {
    document.setIn(['thresholds', name], value);
  } else {
    const written: unknown = document.get('thresholds');
    if (written !== undefined && written !== null)
      throw new Error('thresholds: expected "key: value" under it.');
    const section = document.createNode({ [name]: value });
    const blank: unknown = document.get('thresholds', true);
    if (isScalar(blank))
      section.commentBefore = [blank.commentBefore, blank.comment].filter(Boolean).join('\n');
    document.set('thresholds', section);
  }
  const result = parse(edited);
  const isRight = result.errors.length === 0 && isDeepStrictEqual(result.toJS(), document.toJS());
  return isRight ? edited : document.toString({ lineWidth: 0 });
}

function editInPlace(text: string, document: Document, name: string, value: number): string {
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const old = document.getIn(['thresholds', name], true);
  if (isScalar(old) && old.range) return text.slice(0, old.range[0]) + value + text.slice(old.range[1]);

  const section = document.get('thresholds', true);
  const last = isMap(section) ? section.items.at(-1)?.key : undefined;
  if (!isScalar(last) || !last.range) {
    const ended = text === '' || text.endsWith('\n') ? text : text + newline;
    return `${ended}thresholds:${newline}  ${name}: ${value}${newline}`;
  }
  const [start] = last.range;
  const indent = text.slice(text.lastIndexOf('\n', start) + 1, start);
  const end = start + text.slice(start).search(/\r?\n|$/);
  return `${text.slice(0, end)}${newline}${indent}${name}: ${value}${text.slice(end)}`;
}

/** As the file is read: a no-break space is a space. */
function parse(text: string): Document {
  return parseDocument(text.replaceAll('\u00a0', ' '));
}
