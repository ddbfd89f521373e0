import { once } from 'node:events';
import { request as httpRequest, type IncomingMessage, type OutgoingHttpHeaders } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { lookUpPublic } from './endpoint.ts';

const TIMEOUT_MS = 10_000;
const MAX_BODY_LENGTH = 2000;

export interface Answer {
  readonly status: number;
  readonly retryAfter: string | undefined;
  readonly body: string;
}

/** One request, which follows no redirect. Unless `isTrusted`, it connects to public addresses alone. */
export async function post(
  url: URL,
  headers: OutgoingHttpHeaders,
  body: Buffer,
  isTrusted: boolean,
): Promise<Answer> {
  const request = (url.protocol === 'https:' ? httpsRequest : httpRequest)(url, {
    method: 'POST',
    headers,
    agent: false,
    lookup: isTrusted ? undefined : lookUpPublic,
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  const answered = once(request, 'response');
  // A fault after the status has come changes nothing, but must have a listener.
  request.on('error', () => {}).end(body);
  const [response] = (await answered) as [IncomingMessage];
  const status = response.statusCode ?? 0;
  return {
    status,
    retryAfter: response.headers['retry-after'],
    body: await startOf(response).catch(() => ''),
  };
}

async function startOf(response: IncomingMessage): Promise<string> {
  let text = '';
  for await (const piece of response.setEncoding('utf8')) {
    text += piece;
    if (text.length >= MAX_BODY_LENGTH) break;
  }
  return text;
}
