import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';

export function newToken(): string {
  return `beckon_${randomBytes(32).toString('base64url')}`;
}

/** Tokens are long and random, so a fast hash is enough. Looking one up by it leaks nothing through timing. */
export function hashSecret(secret: string): string {
  return createHash('sha256').update(secret).digest('hex');
}

export function isSameSecret(one: string, other: string): boolean {
  return timingSafeEqual(Buffer.from(hashSecret(one)), Buffer.from(hashSecret(other)));
}

/** Takes the owner's token out of an environment, under whatever name it stands there. */
export function removeSecrets(env: NodeJS.ProcessEnv, ownerToken: string | undefined): void {
  for (const [name, value] of Object.entries(env)) {
    const holdsToken = ownerToken !== undefined && value?.includes(ownerToken);
    if (holdsToken || name.startsWith('BECKON_TOKEN')) delete env[name];
  }
}
