import { isDeepStrictEqual } from 'node:util';
import type { ConversationEntry, ConversationFacts, ToolCall } from '@beckon/shared/protocol/conversation';
import type { Call } from './calls.ts';
import { clip, clipOutput, label, MAX_LABEL } from './clip.ts';
import { withPictureMarks } from './picture-marks.ts';

/** Days of work, in some 16 MB. Past either limit the oldest entries go. */
export const MAX_ENTRIES = 10_000;
const MAX_CHARACTERS = 8_000_000;
const MAX_MCP_SERVERS = 50;
const MAX_OVERTAKEN = 8;

export interface Held {
  readonly entry: ConversationEntry;
  /** When it last changed, in the transcript's own measure, so that it outlasts the relay. */
  readonly revision: number;
}

/** Where in a transcript a record stands. */
export interface Place {
  readonly position: number;
  readonly revision: number;
  readonly at: string | undefined;
}

export interface Result {
  readonly output: string;
  readonly failed: boolean;
  /** What the call really changed, where the result tells. */
  readonly diff?: string;
}

type Content = Omit<ConversationEntry, 'id' | 'position'>;

interface Usage {
  readonly input: number;
  readonly output: number;
  readonly cost?: number;
}

/** One conversation, as an agent's reader builds it up. All text is bounded and redacted on its way in. */
export class History {
  /** Earlier entries exist, and are not held. */
  truncated = false;
  /** All changes up to this revision are held. */
  cursor = 0;
  /** Counts the changes since this object was made. */
  changes = 0;
  readonly #held = new Map<string, Held>();
  readonly #usage = new Map<string, Usage>();
  readonly #mcpServers = new Set<string>();
  #facts: ConversationFacts = {};
  #characters = 0;
  #newest: ConversationEntry[] = [];
  #place: Place = { position: 0, revision: 0, at: undefined };
  #isInFile = true;

  get facts(): ConversationFacts {
    const usage = [...this.#usage.values()];
    const sum = (field: keyof Usage) => usage.reduce((all, one) => all + (one[field] ?? 0), 0) || undefined;
    // The sum of a part would pass for the whole.
    const totals = this.truncated
      ? {}
      : { input_tokens: sum('input'), output_tokens: sum('output'), cost_usd: sum('cost') };
    const mcp_servers = this.#mcpServers.size > 0 ? [...this.#mcpServers].sort() : undefined;
    return { ...totals, mcp_servers, ...this.#facts };
  }

  /** Oldest first. */
  all(): Held[] {
    return [...this.#held.values()].sort(
      (a, b) => a.entry.position - b.entry.position || (a.entry.id < b.entry.id ? -1 : 1),
    );
  }

  get(id: string): ConversationEntry | undefined {
    return this.#held.get(id)?.entry;
  }

  /** What is added next comes from this line of a file. Its entries take the offsets that follow. */
  atLine(offset: number, at: unknown, revision = offset + 1): void {
    this.#place = { position: offset, revision, at: isoTime(at) };
    this.#isInFile = true;
  }

  /** Puts what is added next above the few entries before it whose time is later. */
  backdate(): void {
    const { at } = this.#place;
    const later = this.#newest.find((entry) => at && entry.at && entry.at > at);
    // That offset is the newline of the line before, which no entry has.
    if (later?.position) this.#place = { ...this.#place, position: later.position - 1 };
  }

  /** What is added next comes from this row of a database. */
  atRow(position: number, revision: number): void {
    this.#place = { position, revision, at: isoTime(position) };
    this.#isInFile = false;
  }

  say(kind: Exclude<ConversationEntry['kind'], 'tool'>, text: string, id?: string): void {
    const words = (kind === 'user' ? withPictureMarks(text) : text).trim();
    if (words) this.#put(id, { kind, ...clip(words) });
  }

  /** Gives the entry's id. */
  call({ name, summary, format, text, notes }: Call, id?: string, result?: Result): string {
    const words = { name: label(name), summary: label(summary), notes: notes?.map(label) };
    const content: Content = { kind: 'tool', ...clip(text), tool: { ...words, format, state: 'pending' } };
    return this.#put(id, result ? withResult(content, result) : content);
  }

  finish(id: string, result: Result): void {
    const entry = this.get(id);
    if (entry?.tool) this.#put(id, withResult(entry, result));
  }

  note(facts: Omit<ConversationFacts, 'mcp_servers'>): void {
    const before = this.#facts;
    for (const [name, value] of Object.entries(facts)) {
      if (value) this.#facts = { ...this.#facts, [name]: typeof value === 'string' ? label(value) : value };
    }
    if (!isDeepStrictEqual(before, this.#facts)) this.changes++;
  }

  /** Agents write a response's usage more than once. */
  spend(responseId: string, usage: Usage): void {
    if (usage.input === 0 || isDeepStrictEqual(usage, this.#usage.get(responseId))) return;
    this.#usage.set(responseId, usage);
    this.note({ context_tokens: usage.input + usage.output });
    if (this.#usage.size <= MAX_ENTRIES) return;
    this.#usage.clear();
    this.truncated = true;
  }

  noteMcpServer(name: string | undefined): void {
    if (name && this.#mcpServers.size < MAX_MCP_SERVERS) this.#mcpServers.add(label(name));
  }

  #put(given: string | undefined, content: Content): string {
    const { position, revision, at } = this.#place;
    const id = given && given.length <= MAX_LABEL ? given : `@${position}`;
    const before = this.get(id);
    const entry = { ...content, id, position: before?.position ?? position, at: before?.at ?? at };
    if (this.#isInFile && !before) this.#place = { position: position + 1, revision, at };

    if (isDeepStrictEqual(entry, before)) return id;
    if (!before) this.#newest = [...this.#newest, entry].slice(-MAX_OVERTAKEN);
    this.#held.set(id, { entry, revision });
    this.#characters += sizeOf(entry) - (before ? sizeOf(before) : 0);
    this.changes++;
    this.#makeRoom();
    return id;
  }

  #makeRoom(): void {
    for (const [id, { entry }] of this.#held) {
      if (this.#held.size <= MAX_ENTRIES && this.#characters <= MAX_CHARACTERS) return;
      this.#held.delete(id);
      this.#characters -= sizeOf(entry);
      this.truncated = true;
    }
  }
}

export function sizeOf({ text, tool }: ConversationEntry): number {
  return text.length + (tool?.output?.length ?? 0);
}

function withResult(content: Content, { output, failed, diff }: Result): Content {
  if (!content.tool) return content;
  const tool: ToolCall = { ...content.tool, state: failed ? 'failed' : 'done', output: clipOutput(output) };
  return diff ? { ...content, ...clip(diff), tool: { ...tool, format: 'diff' } } : { ...content, tool };
}

function isoTime(at: unknown): string | undefined {
  const time = typeof at === 'string' || typeof at === 'number' ? new Date(at) : undefined;
  return time?.toJSON() ?? undefined;
}
