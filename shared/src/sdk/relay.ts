import { readFileSync } from 'node:fs';
import { request as plainRequest } from 'node:http';
import { request as secureRequest } from 'node:https';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { BeckonError } from './error.ts';

const USUAL_URL = 'http://127.0.0.1:4380';

export interface RelayOptions {
  /** By default `BECKON_URL`, or else that of the relay on this machine. */
  readonly url?: string;
  /** By default `BECKON_REPORTER_TOKEN`. The relay on this machine needs none. */
  readonly token?: string;
  /** The state folder of the relay on this machine: by default `BECKON_HOME`, or `~/.beckon`. */
  readonly home?: string;
}

interface Call {
  readonly body?: object;
  readonly timeoutMs: number;
  readonly signal?: AbortSignal;
}

interface Address {
  readonly url: string;
  readonly token: string;
}

/** Where a relay is. The local one is looked up for every call, since its token changes at each start. */
export class Relay {
  readonly #url: string | undefined;
  readonly #token: string | undefined;
  readonly #home: string;

  constructor({ url, token, home }: RelayOptions) {
    const { BECKON_URL, BECKON_REPORTER_TOKEN, BECKON_HOME } = process.env;
    this.#url = url || BECKON_URL || undefined;
    this.#token = (token || BECKON_REPORTER_TOKEN)?.trim() || undefined;
    this.#home = (home || BECKON_HOME || '~/.beckon').replace(/^~(?=\/|$)/, homedir);
    if (!this.#url) return;
    if (!/^https?:\/\//i.test(this.#url) || !URL.canParse(this.#url))
      throw new TypeError(`The relay's address must be an http:// or https:// URL, not "${this.#url}".`);
    if (!this.#token)
      throw new TypeError(
        `${this.#url} needs a token, such as BECKON_REPORTER_TOKEN. \`beckon pair --reporter\` makes one.`,
      );
  }

  /** It is found through its state folder, so it can see this process. */
  get isLocal(): boolean {
    return !this.#url && !this.#token;
  }

  /** Gives nothing for 204. What may pass with time is `unreachable`, and the rest is `refused`. */
  async call<Result>(path: string, call: Call): Promise<Result | undefined> {
    const local = this.#url ? undefined : this.#findLocal();
    const token = this.#token ?? local?.token;
    if (!token)
      throw new BeckonError(
        'unreachable',
        `No relay is running on ${this.#home}. Start one with \`beckon serve\`.`,
      );
    const url = this.#url ?? local?.url ?? USUAL_URL;
    const { status, body } = await send({ url, token }, path, call, local !== undefined).catch(
      (error: Error) => {
        throw new BeckonError('unreachable', `The relay at ${url} did not answer: ${error.message}.`);
      },
    );
    if (status === 204) return undefined;
    const json = parse(body);
    if (status === 200 && json) return json as Result;
    const mayPass = status >= 500 || status === 429 || status === 408 || (status === 401 && this.isLocal);
    const message = json?.error?.message ?? `${url} answered with ${status}, and not as a Beckon relay does.`;
    throw new BeckonError(mayPass ? 'unreachable' : 'refused', message, status);
  }

  /** A crash leaves the file behind, and its port may be another program's by now. */
  #findLocal(): Address | undefined {
    try {
      const relay: Address & { pid: number } = JSON.parse(
        readFileSync(join(this.#home, 'relay.json'), 'utf8'),
      );
      process.kill(relay.pid, 0);
      return relay;
    } catch {
      return undefined;
    }
  }
}

function send(
  { url, token }: Address,
  path: string,
  { body, timeoutMs, signal }: Call,
  isThisMachine: boolean,
): Promise<{ status: number; body: string }> {
  return new Promise((resolve, reject) => {
    const target = new URL(path, url.endsWith('/') ? url : `${url}/`);
    const request = (target.protocol === 'https:' ? secureRequest : plainRequest)(target, {
      method: body ? 'POST' : 'GET',
      headers: { 'beckon-token': token, 'content-type': 'application/json' },
      agent: false,
      timeout: timeoutMs,
      signal,
      // The local relay's certificate is for the name that phones use.
      rejectUnauthorized: !isThisMachine,
    });
    request.on('error', reject).on('timeout', () => request.destroy(new Error('it took too long')));
    request.on('response', (response) => {
      text(response).then((answer) => resolve({ status: response.statusCode ?? 500, body: answer }), reject);
    });
    request.end(body && JSON.stringify(body));
  });
}

function parse(body: string): { error?: { message?: string } } | undefined {
  try {
    return JSON.parse(body);
  } catch {
    return undefined;
  }
}
