import type { LangfuseSettings } from '../../config/usage.ts';
import { count, fields, parseFields } from '../../conversation/json.ts';

const TIMEOUT_MS = 20_000;
const MAX_ANSWER_BYTES = 64_000;
const MAX_WAIT_MS = 60 * 60 * 1000;
/** The request was turned away before it was read, and may be welcome later. */
const TURNED_AWAY = [401, 403, 404, 405, 407, 408, 429, 503];
/** No connection was made, so nothing was sent. */
const NOT_CONNECTED = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$/;

export interface Outcome {
  /** What the calls become. Only those that are `waiting` again have certainly not arrived. */
  readonly state: 'sent' | 'waiting' | 'unsure' | 'refused';
  readonly failure?: string;
  readonly waitMs?: number;
}

/** One attempt. It never throws, and follows no redirect, which would take the keys elsewhere. */
export async function post(
  settings: LangfuseSettings,
  body: object,
  stopping: AbortSignal,
): Promise<Outcome> {
  const { url, publicKey, secretKey } = settings;
  const attempt = new AbortController();
  const abort = (): void => attempt.abort();
  const timer = setTimeout(abort, TIMEOUT_MS);
  stopping.addEventListener('abort', abort);
  try {
    const response = await fetch(`${url}/api/public/otel/v1/traces`, {
      method: 'POST',
      headers: {
        authorization: `Basic ${Buffer.from(`${publicKey}:${secretKey}`).toString('base64')}`,
        'content-type': 'application/json',
        'x-langfuse-ingestion-version': '4',
      },
      body: JSON.stringify(body),
      redirect: 'manual',
      signal: attempt.signal,
    });
    return outcomeOf(response, await startOf(response).catch(() => ''));
  } catch (error) {
    const { code = '', message = 'no answer in time' } = ((error as Error).cause ??
      {}) as NodeJS.ErrnoException;
    return {
      state: NOT_CONNECTED.test(code) ? 'waiting' : 'unsure',
      failure: `${url} cannot be reached: ${message || code}.`,
    };
  } finally {
    clearTimeout(timer);
    stopping.removeEventListener('abort', abort);
  }
}

function outcomeOf({ ok, status, headers }: Response, answer: string): Outcome {
  if (ok && headers.get('content-type')?.includes('html'))
    return { state: 'waiting', failure: 'A web page answered, and not Langfuse. Check langfuse.url.' };
  const rejected = count(Number(fields(parseFields(answer).partialSuccess).rejectedSpans));
  if (ok)
    return rejected > 0
      ? { state: 'unsure', failure: `Langfuse rejected ${rejected} of the calls.` }
      : { state: 'sent' };

  const isRedirect = status < 400;
  const hint =
    status === 401 || status === 403
      ? ' Check the two keys.'
      : status === 404 || isRedirect
        ? ' Check langfuse.url.'
        : '';
  const failure = `Langfuse answered ${status}.${hint}`;
  if (!isRedirect && !TURNED_AWAY.includes(status))
    return { state: status < 500 ? 'refused' : 'unsure', failure };
  const after = headers.get('retry-after') ?? '';
  const waitMs = /^\d+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now();
  return { state: 'waiting', failure, waitMs: Math.min(MAX_WAIT_MS, count(waitMs)) };
}

async function startOf({ body }: Response): Promise<string> {
  let text = '';
  for await (const chunk of body ?? []) {
    text += Buffer.from(chunk).toString();
    if (text.length > MAX_ANSWER_BYTES) break;
  }
  return text;
}
