import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { generateVAPIDKeys, getVapidHeaders } from 'web-push';
import * as z from 'zod';
import { writePrivateFile } from '../../config/home.ts';
import { RelayError } from '../../relay-error.ts';

/** A token lasts twelve hours. Apple asks that it be renewed no more than hourly. */
const RENEW_AFTER_MS = 6 * 60 * 60_000;
const MAX_TOKENS = 100;

const keysSchema = z.object({ publicKey: z.base64url().length(87), privateKey: z.base64url().length(43) });
type Keys = z.infer<typeof keysSchema>;

/** How the relay proves itself to push services. The keys are made on first use. */
export class Vapid {
  readonly #keys: Keys;
  readonly #contact: string;
  readonly #tokens = new Map<string, { header: string; at: number }>();

  constructor(home: string, contact: string) {
    this.#keys = storedKeys(join(home, 'push-keys.json'));
    this.#contact = contact;
  }

  get publicKey(): string {
    return this.#keys.publicKey;
  }

  authorizationFor(origin: string): string {
    const known = this.#tokens.get(origin);
    if (known && Math.abs(Date.now() - known.at) < RENEW_AFTER_MS) return known.header;
    const { publicKey, privateKey } = this.#keys;
    const header = getVapidHeaders(origin, this.#contact, publicKey, privateKey, 'aes128gcm').Authorization;
    if (this.#tokens.size >= MAX_TOKENS) this.#tokens.clear();
    this.#tokens.set(origin, { header, at: Date.now() });
    return header;
  }
}

/** New keys void every subscription, so a damaged file is never replaced unasked. */
function storedKeys(path: string): Keys {
  if (!existsSync(path)) writePrivateFile(path, `${JSON.stringify(generateVAPIDKeys())}\n`);
  try {
    return keysSchema.parse(JSON.parse(readFileSync(path, 'utf8')));
  } catch {
    const cure = 'Restore it, or delete it and open Beckon on each device.';
    throw new RelayError('internal', `push-keys.json in the state folder cannot be read. ${cure}`);
  }
}
