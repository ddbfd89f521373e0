import { readFile } from 'node:fs/promises';
import { request as plainRequest } from 'node:http';
import { request as secureRequest } from 'node:https';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { RelayClient } from '@beckon/shared/client/relay-client';

/** The relay on this machine. It is looked up for every request, since its token changes at each start. */
export class LocalClient extends RelayClient {
  readonly home: string;

  constructor(home: string) {
    super('http://127.0.0.1/');
    this.home = home;
  }

  protected override async fetch({ pathname, search }: URL, init: RequestInit): Promise<Response> {
    const relay = JSON.parse(await readFile(join(this.home, 'relay.json'), 'utf8'));
    // A crash leaves the file behind, and its port may be another program's by now.
    process.kill(relay.pid, 0);
    const url = new URL(pathname + search, relay.url);
    const options = {
      method: init.method,
      headers: { ...(init.headers as Record<string, string>), 'Beckon-Token': relay.token },
      signal: init.signal ?? undefined,
      agent: false,
      // Its certificate is for the name that phones use.
      rejectUnauthorized: false,
    };
    return new Promise((resolve, reject) => {
      const request = (url.protocol === 'https:' ? secureRequest : plainRequest)(url, options, (response) => {
        const { statusCode: status, headers } = response;
        const body = status === 204 ? null : (Readable.toWeb(response) as ReadableStream);
        if (!body) response.resume();
        resolve(new Response(body, { status, headers: { 'Content-Type': headers['content-type'] ?? '' } }));
      });
      request.on('error', reject).end(init.body ?? undefined);
    });
  }
}
