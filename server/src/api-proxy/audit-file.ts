import { appendFileSync, renameSync, statSync } from 'node:fs';
import { jsonLine } from '../cli/output.ts';
import { redactText } from '../terminal/redact.ts';
import { type Call, MAX_AUDITED_BYTES } from './call.ts';
import { type BodyStart, decodeStart } from './decoding.ts';

/** Anyone can call without a key, and must not be able to push the other lines out. */
const KEYLESS_PER_MINUTE = 10;
const MAX_PATH_LENGTH = 200;

interface Options {
  readonly hasBodies: boolean;
  /** For the file and the one before it together. */
  readonly maxBytes: number;
  readonly secrets: readonly string[];
  readonly warn: (message: string) => void;
}

/** One line of JSON a call. A full file takes the place of the one before it. */
export class AuditFile {
  readonly hasBodies: boolean;
  readonly #path: string;
  readonly #options: Options;
  #keyless = { minute: 0, count: 0 };
  #isFailing = false;

  constructor(path: string, options: Options) {
    this.#path = path;
    this.#options = options;
    this.hasBodies = options.hasBodies;
  }

  /** It never fails: a full disk must not stop the agents. */
  async add(call: Call): Promise<void> {
    if (!call.key && !this.#takesKeyless()) return;
    try {
      const bodies = call.bodies && call.answer ? await this.#bodiesOf(call, call.bodies) : {};
      this.#append(`${jsonLine({ ...this.#factsOf(call), ...bodies })}\n`);
      this.#isFailing = false;
    } catch (error) {
      if (!this.#isFailing)
        this.#options.warn(`The API proxy's audit is not written: ${(error as Error).message}`);
      this.#isFailing = true;
    }
  }

  #factsOf(call: Call): object {
    const { provider, request, url, key, spender, status, outcome, reading, startedAt } = call;
    const { id, model, error, tokens } = reading;
    return {
      at: new Date(startedAt).toISOString(),
      provider,
      method: request.method,
      path: this.#masked(url.pathname).slice(0, MAX_PATH_LENGTH),
      key: key?.id,
      key_name: key?.name,
      ...spender,
      status,
      outcome,
      error,
      id,
      request_id: call.requestId,
      model,
      tokens: tokens && {
        input: tokens.input,
        cache_read: tokens.cacheRead,
        cache_write: tokens.cacheWrite,
        output: tokens.output,
      },
      waited_ms: call.waitedMs,
      duration_ms: Date.now() - startedAt,
    };
  }

  async #bodiesOf({ request }: Call, bodies: NonNullable<Call['bodies']>): Promise<object> {
    const encoding = request.headers['content-encoding'];
    const sent = await decodeStart(bodies.request.bytes, encoding, MAX_AUDITED_BYTES);
    const textOf = ({ bytes }: BodyStart): string => this.#masked(bytes.toString());
    const isWhole = [sent, bodies.request, bodies.response].every((body) => body?.isWhole);
    return {
      request_body: sent ? textOf(sent) : null,
      response_body: textOf(bodies.response),
      bodies_cut: isWhole ? undefined : true,
    };
  }

  #masked(text: string): string {
    const hidden = this.#options.secrets.reduce((rest, secret) => rest.replaceAll(secret, '[secret]'), text);
    // Within JSON a line break is `\n`, and its letter would hide that a key begins after it.
    return redactText(hidden).split('\\n').map(redactText).join('\\n');
  }

  #append(line: string): void {
    const size = statSync(this.#path, { throwIfNoEntry: false })?.size ?? 0;
    const isFull = size > 0 && size + Buffer.byteLength(line) > this.#options.maxBytes / 2;
    if (isFull) renameSync(this.#path, `${this.#path}.1`);
    appendFileSync(this.#path, line, { mode: 0o600 });
  }

  #takesKeyless(): boolean {
    const minute = Math.floor(performance.now() / 60_000);
    if (minute !== this.#keyless.minute) this.#keyless = { minute, count: 0 };
    return ++this.#keyless.count <= KEYLESS_PER_MINUTE;
  }
}
