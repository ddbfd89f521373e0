import type { ProviderName } from '../config/api-proxy.ts';
import type { ProxiedCall } from '../usage/api.ts';

export type Tokens = Pick<ProxiedCall, 'input' | 'cacheRead' | 'cacheWrite' | 'cacheWriteHour' | 'output'>;
type Fields = Readonly<Record<string, unknown>>;

const MAX_NAME_LENGTH = 200;
const LAST_EVENTS = ['message_stop', 'response.completed', 'response.incomplete', 'response.failed'];

/** What an answer has said of itself so far. It takes a whole body, or the events of a stream one by one. */
export class Reading {
  id: string | undefined;
  model: string | undefined;
  /** The kind of error that it reported, which may come within a stream that began well. */
  error: string | undefined;
  /** Its last event has come, so a client that leaves now has missed nothing. */
  isComplete = false;
  readonly #provider: ProviderName;
  #usage: Fields | undefined;

  constructor(provider: ProviderName) {
    this.#provider = provider;
  }

  get tokens(): Tokens | undefined {
    if (!this.#usage) return undefined;
    return this.#provider === 'anthropic' ? anthropicTokens(this.#usage) : openaiTokens(this.#usage);
  }

  take(json: string): void {
    if (json === '[DONE]') this.isComplete = true;
    const event = parse(json);
    if (!event) return;
    const answer = fieldsIn(event.message) ?? fieldsIn(event.response) ?? event;
    this.id ??= nameIn(answer.id);
    this.model = nameIn(answer.model) ?? this.model;
    const error = fieldsIn(answer.error) ?? (event.type === 'error' ? event : {});
    this.error ??= nameIn(error.code) ?? nameIn(error.type);
    this.isComplete ||= LAST_EVENTS.includes(nameIn(event.type) ?? '');
    // Later figures are totals: each replaces the earlier one, unless it is null.
    const figures = Object.entries(fieldsIn(answer.usage) ?? {}).filter(([, figure]) => figure !== null);
    if (figures.length > 0) this.#usage = { ...this.#usage, ...Object.fromEntries(figures) };
  }
}

function anthropicTokens(usage: Fields): Tokens {
  return {
    input: countIn(usage.input_tokens),
    cacheRead: countIn(usage.cache_read_input_tokens),
    cacheWrite: countIn(usage.cache_creation_input_tokens),
    cacheWriteHour: countIn(fieldsIn(usage.cache_creation)?.ephemeral_1h_input_tokens),
    output: countIn(usage.output_tokens),
  };
}

/** Its input includes the cache. The second names are those of Chat Completions and embeddings. */
function openaiTokens(usage: Fields): Tokens {
  const details = fieldsIn(usage.input_tokens_details ?? usage.prompt_tokens_details);
  const cacheRead = countIn(details?.cached_tokens);
  const cacheWrite = countIn(details?.cache_write_tokens);
  const input = Math.max(0, countIn(usage.input_tokens ?? usage.prompt_tokens) - cacheRead - cacheWrite);
  return { input, cacheRead, cacheWrite, output: countIn(usage.output_tokens ?? usage.completion_tokens) };
}

function parse(json: string): Fields | undefined {
  try {
    return fieldsIn(JSON.parse(json));
  } catch {
    return undefined;
  }
}

function fieldsIn(value: unknown): Fields | undefined {
  return typeof value === 'object' && value !== null ? (value as Fields) : undefined;
}

function nameIn(value: unknown): string | undefined {
  return typeof value === 'string' && value ? value.slice(0, MAX_NAME_LENGTH) : undefined;
}

function countIn(value: unknown): number {
  return typeof value === 'number' && Number.isSafeInteger(value) && value > 0 ? value : 0;
}
