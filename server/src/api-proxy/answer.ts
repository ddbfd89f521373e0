import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { BodyStart, decodeStart } from './decoding.ts';
import { headersForClient } from './headers.ts';
import type { Meter } from './meter.ts';
import { Refusal } from './refusal.ts';

const MAX_ERROR_BYTES = 1024 * 1024;

export interface Passage {
  readonly answer: IncomingMessage;
  readonly client: ServerResponse;
  readonly meter: Meter;
  readonly signal: AbortSignal;
}

/** Hands on each piece as it comes, and takes no more than the client does. The caller ends the response. */
export async function passAnswer({ answer, client, meter, signal }: Passage): Promise<void> {
  client.writeHead(answer.statusCode ?? 200, headersForClient(answer.headers));
  if (answer.readableLength === 0) client.flushHeaders();
  for await (const chunk of answer) {
    // Otherwise it would leave only after the meter has read it.
    // The socket is corked, since under Node 24 a corked response can ask for a 'drain' that never comes.
    client.socket?.cork();
    const hasRoom = client.write(chunk);
    client.socket?.uncork();
    meter.add(chunk);
    if (!hasRoom) await once(client, 'drain', { signal });
  }
}

/** An error is read whole, since some servers quote the key that they refuse. But for that key it stays as it was. */
export async function passError({ answer, client, meter }: Passage, key: string | undefined): Promise<void> {
  const body = new BodyStart(MAX_ERROR_BYTES);
  for await (const chunk of answer) {
    body.add(chunk);
    meter.add(chunk);
    if (!body.isWhole)
      throw new Refusal('unreachable', `The upstream's error ${answer.statusCode} is over 1 MiB long.`);
  }
  const headers = headersForClient(answer.headers);
  let { bytes } = body;
  const text = (
    await decodeStart(bytes, answer.headers['content-encoding'], MAX_ERROR_BYTES)
  )?.bytes.toString();
  if (key && text?.includes(key)) {
    bytes = Buffer.from(text.replaceAll(key, '[secret]'));
    delete headers['content-encoding'];
    delete headers['content-length'];
  }
  for (const [name, value] of Object.entries(headers))
    if (key && String(value).includes(key)) delete headers[name];
  client.writeHead(answer.statusCode ?? 500, headers).write(bytes);
}
