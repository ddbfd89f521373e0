import type { Adapter } from '../detect/agents/adapter.ts';
import { shownLine, shownText } from './shown-text.ts';

const SESSION_ID = /^[\w.:-]{1,200}$/;
/** Of a message that comes in pieces, or of a tool's input. */
const MAX_TEXT_LENGTH = 8000;
const THINKING = 'Thinking…';

type EventKind = Adapter['events'][number];

export interface AgentEvent {
  readonly agent: string;
  readonly means: EventKind['means'];
  readonly text: string;
  readonly tool: string;
  readonly sessionId: string | undefined;
  readonly model: string | undefined;
}

/** What an agent's events come to. Its text is redacted. */
export interface Progress {
  readonly agent: string;
  readonly state: 'thinking' | 'tool' | 'done' | 'error';
  readonly summary: string;
  /** Its newest message in this turn, and whether more of that may follow. */
  readonly words: string;
  readonly isSpeaking: boolean;
  readonly sessionId?: string;
  readonly model?: string;
}

interface Condition {
  readonly path: string;
  /** Left out, any value will do. */
  readonly value?: string;
}

interface Vocabulary {
  /** A line without a match is not worth parsing. */
  readonly hint: RegExp;
  readonly kinds: readonly { agent: string; kind: EventKind; conditions: readonly Condition[] }[];
}

const vocabularies = new WeakMap<readonly Adapter[], Vocabulary>();

/** Undefined for a line that is no event of any adapter. */
export function readEvent(line: string, adapters: readonly Adapter[]): AgentEvent | undefined {
  const { hint, kinds } = vocabularyOf(adapters);
  const json = line.startsWith('{') && hint.test(line) ? parse(line) : undefined;
  const holds = ({ path, value }: Condition): boolean => {
    const found = valueAt(json, path) ?? undefined;
    return value === undefined ? found !== undefined : typeof found !== 'object' && String(found) === value;
  };
  const match = json === undefined ? undefined : kinds.find(({ conditions }) => conditions.every(holds));
  if (!match) return undefined;
  const { means, text, tool, session, model } = match.kind;
  return {
    agent: match.agent,
    means,
    text: text.map((path) => textAt(json, path)).find(Boolean) ?? '',
    tool: textAt(json, tool),
    sessionId: SESSION_ID.exec(shownLine(textAt(json, session)))?.[0],
    model: shownLine(textAt(json, model)) || undefined,
  };
}

export function afterEvent(earlier: Progress | undefined, event: AgentEvent): Progress {
  const { agent, means, text } = event;
  const before = earlier?.agent === agent ? earlier : undefined;
  const known = {
    agent,
    sessionId: event.sessionId ?? before?.sessionId,
    model: event.model ?? before?.model,
  };
  const said = before && !hasEnded(before) ? before.words : '';
  const quiet = { ...known, words: said, isSpeaking: false };
  switch (means) {
    case 'thinking':
      return { ...quiet, state: 'thinking', summary: THINKING };
    case 'tool': {
      const summary = shownLine([event.tool, text.slice(0, MAX_TEXT_LENGTH)].filter(Boolean).join(': '));
      return { ...quiet, state: 'tool', summary };
    }
    case 'words':
    case 'more_words': {
      const start = means === 'more_words' && before?.isSpeaking ? said : '';
      const words = shownText(start + text).slice(-MAX_TEXT_LENGTH);
      return {
        ...known,
        words,
        isSpeaking: true,
        state: 'thinking',
        summary: lastParagraph(words) || THINKING,
      };
    }
    case 'done':
      return { ...quiet, state: 'done', summary: lastParagraph(shownText(text) || said) || 'Finished' };
    case 'error':
      return { ...quiet, state: 'error', summary: shownLine(messageIn(text)) || 'The turn failed' };
  }
}

export function hasEnded({ state }: Progress): boolean {
  return state === 'done' || state === 'error';
}

/** What the events among these lines come to. */
export function progressOf(lines: readonly string[], adapters: readonly Adapter[]): Progress | undefined {
  return lines
    .flatMap((line) => readEvent(line, adapters) ?? [])
    .reduce<Progress | undefined>(afterEvent, undefined);
}

function vocabularyOf(adapters: readonly Adapter[]): Vocabulary {
  const known = vocabularies.get(adapters);
  if (known) return known;
  const kinds = adapters.flatMap(({ name, events }) =>
    events.map((kind) => ({ agent: name, kind, conditions: kind.when.trim().split(/\s+/).map(conditionOf) })),
  );
  const hints = new Set(kinds.flatMap(({ conditions }) => conditions.slice(0, 1).map(hintOf)));
  const vocabulary = { kinds, hint: new RegExp([...hints].join('|') || '(?!)') };
  vocabularies.set(adapters, vocabulary);
  return vocabulary;
}

function conditionOf(written: string): Condition {
  const at = written.indexOf('=');
  return at < 0 ? { path: written } : { path: written.slice(0, at), value: written.slice(at + 1) };
}

function hintOf({ path, value = '' }: Condition): string {
  const literal = (text: string): string => text.replace(/\W/g, '\\$&');
  return `"${literal(path.split('.').at(-1) ?? '')}": ?"?${literal(value)}`;
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function valueAt(json: unknown, path: string): unknown {
  let value = json;
  for (const step of path.split('.')) {
    if (typeof value !== 'object' || value === null) return undefined;
    value = Array.isArray(value) && step === 'last' ? value.at(-1) : Reflect.get(value, step);
  }
  return value;
}

function textAt(json: unknown, path: string | undefined): string {
  const value = path === undefined ? undefined : valueAt(json, path);
  return typeof value === 'string' ? value : '';
}

function lastParagraph(text: string): string {
  return shownLine(text.split(/\n\s*\n/).findLast((paragraph) => /[\p{L}\p{N}]/u.test(paragraph)) ?? '');
}

/** Some agents pass a service's whole response on as their error. */
function messageIn(text: string): string {
  const json = parse(text);
  return textAt(json, 'error.message') || textAt(json, 'message') || textAt(json, 'detail') || text;
}
