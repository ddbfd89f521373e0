import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import type { ErrorBody } from '@beckon/shared/protocol/error';
import { findHome } from '../config/home.ts';
import { readRelayFile } from './relay-file.ts';

interface Call {
  readonly method?: string;
  readonly body?: unknown;
  readonly timeoutMs?: number;
  /** In place of the command's own. */
  readonly token?: string;
}

/** The request may have arrived, but no answer came back. */
export class NoAnswerError extends Error {}

/** The request has not arrived. */
export class NoRelayError extends Error {}

/** Calls the relay of this state folder. It uses node:http, which loads much faster than fetch. */
export async function callRelay<Result>(path: string, call: Call = {}): Promise<Result> {
  const { method = 'GET', body, timeoutMs = 30_000, token } = call;
  const home = findHome();
  const notRunning = new NoRelayError(`No relay is running on ${home}. Start one with \`beckon serve\`.`);
  const relay = readRelayFile(home);
  if (!relay || !isAlive(relay.pid)) throw notRunning;

  let status: number;
  let answer: unknown;
  try {
    const options = {
      method,
      headers: { 'beckon-token': token ?? relay.token },
      signal: AbortSignal.timeout(timeoutMs),
      // The address is this machine's own, and the certificate is for the name that phones use.
      rejectUnauthorized: false,
    };
    const { request } = await (relay.url.startsWith('https:') ? import('node:https') : import('node:http'));
    const sent = request(new URL(path, relay.url), options).end(
      body === undefined ? '' : JSON.stringify(body),
    );
    const [response] = (await once(sent, 'response')) as [IncomingMessage];
    status = response.statusCode ?? 500;
    answer = JSON.parse((await text(response)) || 'null');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ECONNREFUSED') throw notRunning;
    throw new NoAnswerError(`The relay at ${relay.url} did not answer: ${(error as Error).message}.`);
  }
  if (status === 401 && !token) throw notRunning;
  if (status >= 400) throw new Error((answer as ErrorBody).error.message);
  return answer as Result;
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
