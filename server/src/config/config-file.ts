import { readFileSync } from 'node:fs';
import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import { type Config, configSchema } from './schema.ts';

export type FieldPath = readonly PropertyKey[];

export interface ConfigFile {
  readonly config: Config;
  /** Names the file, the line and the field, for the start of a message. */
  where(field: FieldPath): string;
}

/** Reads config.yaml. A missing or empty file sets nothing; a faulty one throws, listing every fault. */
export function readConfigFile(path: string): ConfigFile {
  const { content, where } = readYamlFile(path);
  const result = configSchema.safeParse(content);
  if (result.success) return { config: result.data, where };

  const faults = result.error.issues.map((issue) => {
    const key = issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [];
    return `${where([...issue.path, ...key])}: ${issue.message}`;
  });
  throw new Error(faults.join('\n'));
}

/** Reads a file that a person wrote. Every scalar is given as text, and a key without a value is left out. */
export function readYamlFile(path: string): { content: unknown; where: ConfigFile['where'] } {
  const lineCounter = new LineCounter();
  const document = parseDocument(readText(path), { lineCounter, prettyErrors: false });
  const at = (offset: number) => `${path}, line ${lineCounter.linePos(offset).line}`;
  const where = (field: FieldPath) =>
    [at(offsetOf(document, field)), fieldName(field)].filter(Boolean).join(': ');

  const [syntaxError] = [...document.errors, ...document.warnings];
  if (syntaxError?.code === 'DUPLICATE_KEY')
    throw new Error(`${at(syntaxError.pos[0])}: this key is given twice. Keep one of the two.`);
  if (syntaxError) throw new Error(`${at(syntaxError.pos[0])}: not valid YAML. ${syntaxError.message}`);

  visit(document, {
    Alias(_, alias) {
      if (alias.resolve(document)) return;
      throw new Error(
        `${at(alias.range?.[0] ?? 0)}: put "*${alias.source}" in quotes, as it starts with "*"`,
      );
    },
    // YAML reads `{ key:value }` as a key without a value, which would be left out with no word.
    Pair(_, { key, value }) {
      if (value === null && isScalar(key) && key.source?.includes(':'))
        throw new Error(`${at(key.range?.[0] ?? 0)}: put a space after the colon, as in "key: value"`);
    },
    // As written, so that a session named 007 or a token of digits stays what it is.
    Scalar(_, scalar) {
      if (scalar.value !== null) scalar.value = scalar.source;
    },
  });

  const withoutEmptyKeys = document.toJS({ reviver: (_, value) => value ?? undefined });
  return { content: withoutEmptyKeys ?? {}, where };
}

/** YAML allows UTF-16, which is what Windows PowerShell writes. Decoding drops a byte order mark. */
export function decodeText(bytes: Uint8Array): string {
  const encoding = { 255: 'utf-16le', 254: 'utf-16be' }[bytes[0] ?? 0] ?? 'utf-8';
  return new TextDecoder(encoding, { fatal: true }).decode(bytes).replace(/\r\n?/g, '\n');
}

function readText(path: string): string {
  try {
    // Text pasted from a web page has no-break spaces, which YAML would take for part of a key.
    return decodeText(readFileSync(path)).replaceAll('\u00a0', ' ');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return '';
    throw new Error(`Cannot read ${path}: ${(error as Error).message}`);
  }
}

function fieldName(field: FieldPath): string {
  const steps = field.map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`));
  return steps.join('').replace(/^\./, '');
}

/** Where a field starts or, if it is not written, where the nearest thing around it does. */
function offsetOf(document: Document, field: FieldPath): number {
  if (field.length === 0) return document.contents?.range?.[0] ?? 0;
  const around = field.slice(0, -1);
  const node = childOf(document.getIn(around, true), field.at(-1));
  return isNode(node) && node.range ? node.range[0] : offsetOf(document, around);
}

function childOf(parent: unknown, step: PropertyKey | undefined): unknown {
  if (isSeq(parent)) return parent.items[Number(step)];
  if (isMap(parent)) return parent.items.find(({ key }) => isScalar(key) && key.value === step)?.key;
  return undefined;
}
