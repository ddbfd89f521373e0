// A push service and a browser's end of it, from RFC 8030, 8291 and 8292. It shares no code with the relay.
import { createDecipheriv, createECDH, createPublicKey, hkdfSync, randomBytes, verify } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import type { PushMessage } from '@beckon/shared/protocol/notify';
import { onTestFinished } from 'vitest';
import { until } from './until.ts';

interface Refusal {
  status: number;
  headers?: Record<string, string>;
  body?: string;
}

/** One browser's subscription, and what it has been sent. */
export class Mailbox {
  readonly messages: PushMessage[] = [];
  /** What the next requests get in place of 201. */
  readonly refusals: Refusal[] = [];
  requests = 0;
  readonly #pair = createECDH('prime256v1');
  readonly #publicKey = this.#pair.generateKeys();
  readonly #auth = randomBytes(16);
  readonly #endpoint: string;
  #taken = 0;

  constructor(endpoint: string) {
    this.#endpoint = endpoint;
  }

  get subscription() {
    const keys = { p256dh: this.#publicKey.toString('base64url'), auth: this.#auth.toString('base64url') };
    return { endpoint: this.#endpoint, expirationTime: null, keys };
  }

  async next(): Promise<PushMessage> {
    const message = await until('a push', () => this.messages[this.#taken]);
    this.#taken += 1;
    return message;
  }

  decrypt(body: Buffer): PushMessage {
    const salt = body.subarray(0, 16);
    const senderKey = body.subarray(21, 21 + body.readUInt8(20));
    const sealed = body.subarray(21 + senderKey.length);
    const info = Buffer.concat([Buffer.from('WebPush: info\0'), this.#publicKey, senderKey]);
    const secret = Buffer.from(hkdfSync('sha256', this.#pair.computeSecret(senderKey), this.#auth, info, 32));
    const derive = (name: string, length: number) =>
      Buffer.from(hkdfSync('sha256', secret, salt, `Content-Encoding: ${name}\0`, length));
    const cipher = createDecipheriv('aes-128-gcm', derive('aes128gcm', 16), derive('nonce', 12));
    cipher.setAuthTag(sealed.subarray(-16));
    const padded = Buffer.concat([cipher.update(sealed.subarray(0, -16)), cipher.final()]);
    return JSON.parse(padded.subarray(0, padded.lastIndexOf(2)).toString());
  }
}

/** As strict as Apple's. It ends with the test. */
export async function startPushService() {
  const mailboxes = new Map<string, Mailbox>();
  const signers = new Set<string>();
  const server = createServer(async (request, response) => {
    const body = await buffer(request);
    const mailbox = mailboxes.get(request.url ?? '');
    if (!mailbox) return void response.writeHead(404).end();
    mailbox.requests += 1;
    const refusal = mailbox.refusals.shift() ?? faultOf(request.headers, body, origin);
    if (refusal) return void response.writeHead(refusal.status, refusal.headers).end(refusal.body);
    signers.add(request.headers.authorization?.split('k=').at(-1) ?? '');
    mailbox.messages.push(mailbox.decrypt(body));
    response.writeHead(201).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  function mailbox(): Mailbox {
    const path = `/push/${mailboxes.size}`;
    const made = new Mailbox(origin + path);
    mailboxes.set(path, made);
    return made;
  }
  return { origin, mailbox, signers };
}

function faultOf(headers: IncomingHttpHeaders, body: Buffer, origin: string): Refusal | undefined {
  const refuse = (status: number, reason: string) => ({ status, body: JSON.stringify({ reason }) });
  if (!(Number(headers.ttl) > 0)) return refuse(400, 'BadTtl');
  if (!/^[\w-]{0,32}$/.test(String(headers.topic ?? ''))) return refuse(400, 'BadWebPushTopic');
  if (headers['content-encoding'] !== 'aes128gcm') return refuse(400, 'BadWebPushRequest');
  if (body.length > 4096) return refuse(413, 'PayloadTooLarge');
  return isSigned(headers.authorization ?? '', origin) ? undefined : refuse(403, 'BadJwtToken');
}

function isSigned(authorization: string, origin: string): boolean {
  const [, head, claims, signature, signer] = /^vapid t=(.+)\.(.+)\.(.+), ?k=(.+)$/.exec(authorization) ?? [];
  if (!claims || !signature || !signer) return false;
  const point = Buffer.from(signer, 'base64url');
  const [x, y] = [point.subarray(1, 33), point.subarray(33)].map((half) => half.toString('base64url'));
  const key = createPublicKey({ key: { kty: 'EC', crv: 'P-256', x, y }, format: 'jwk' });
  const signed = Buffer.from(`${head}.${claims}`);
  if (!verify('sha256', signed, { key, dsaEncoding: 'ieee-p1363' }, Buffer.from(signature, 'base64url')))
    return false;

  const { aud, exp, sub } = JSON.parse(Buffer.from(claims, 'base64url').toString());
  const hoursLeft = (exp * 1000 - Date.now()) / 3_600_000;
  const isPublic =
    /^(mailto:.+@|https:\/\/)[\w-]+\.[a-z]/.test(sub) && !/localhost|\.local|\.invalid/.test(sub);
  return aud === origin && hoursLeft > 0 && hoursLeft <= 24 && isPublic;
}
