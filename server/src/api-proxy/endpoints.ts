import type { ProviderName } from '../config/api-proxy.ts';
import { Refusal } from './refusal.ts';

/**
 * All that a key opens. The real key can do far more: read files and stored responses, start batches, make keys.
 * Paths are matched whole and as sent, so no escape or dot can lead elsewhere.
 */
const POSTS: Record<ProviderName, { readonly billed: string[]; readonly free: string[] }> = {
  anthropic: { billed: ['/messages'], free: ['/messages/count_tokens'] },
  openai: {
    billed: ['/responses', '/responses/compact', '/chat/completions', '/embeddings'],
    free: ['/responses/input_tokens'],
  },
};
const MODELS = /^\/models(\/\w[\w.:-]{0,199})?$/;

export interface Endpoint {
  readonly method: string;
  /** Below the upstream's root, with the query. */
  readonly path: string;
  /** It counts towards the budgets and the rate limit. */
  readonly isBilled: boolean;
}

export function findEndpoint(provider: ProviderName, method: string, { pathname, search }: URL): Endpoint {
  // Clients differ on whether their base address holds the version.
  const path = pathname.replace(/^\/proxy\/\w+(\/v1(?=\/))?/, '');
  const { billed, free } = POSTS[provider];
  const isBilled = method === 'POST' && billed.includes(path);
  const isFree = method === 'POST' ? free.includes(path) : method === 'GET' && MODELS.test(path);
  if (isBilled || isFree) return { method, path: path + search, isBilled };
  const allowed = `POST ${[...billed, ...free].map((one) => `/v1${one}`).join(', ')} and GET /v1/models`;
  const refused = `${method} ${pathname.slice(0, 200)} is not forwarded.${hintAt(provider, path)}`;
  throw new Refusal('not_allowed', `${refused} Below /proxy/${provider}, the proxy takes ${allowed}.`);
}

function hintAt(provider: ProviderName, path: string): string {
  if (/^(\/v1)?\/?$/.test(path)) return ' That is only the base address.';
  return path.startsWith('/v1/') ? ` It has /v1 twice: end the base address at /proxy/${provider}.` : '';
}
