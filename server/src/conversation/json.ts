/* Transcripts are another program's data, and change with its releases: a field of the wrong type is absent. */

import { PICTURE } from './picture-marks.ts';

export type Fields = Readonly<Record<string, unknown>>;

export function fields(value: unknown): Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as Fields) : {};
}

export function list(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function string(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

export function count(...values: unknown[]): number {
  return values.reduce<number>((sum, value) => sum + (Number.isFinite(value) ? Number(value) : 0), 0);
}

export function parseFields(json: unknown): Fields {
  try {
    return fields(JSON.parse(string(json)));
  } catch {
    return {};
  }
}

/** The words of a message, which is a string or a list of blocks. A picture leaves a mark. */
export function textOf(content: unknown): string {
  if (!Array.isArray(content)) return string(content);
  const texts = content.map(fields).map((block) => {
    return /image/i.test(string(block.type)) || block.inlineData ? PICTURE : string(block.text);
  });
  return texts.filter(Boolean).join('\n');
}

export function inTag(text: string, tag: string): string {
  const start = text.indexOf(`<${tag}>`);
  const end = text.lastIndexOf(`</${tag}>`);
  return start < 0 || end < start ? '' : text.slice(start + tag.length + 2, end);
}

/** An error's own words, where an agent has recorded the service's whole response. */
export function errorText(text: string): string {
  const response = parseFields(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1));
  return string(fields(response.error).message) || text;
}
