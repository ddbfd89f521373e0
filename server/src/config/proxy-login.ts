import type { ConfigFile } from './config-file.ts';
import { tokenSchema } from './schema.ts';
import { readSecret } from './secret-file.ts';

/** A proxy that logs people in, and names them in a header. */
export interface ProxyLogin {
  readonly header: string;
  readonly users: readonly string[];
  /** Shows that the header is the proxy's. */
  readonly secret: string;
}

export function proxyLogin({ config, where }: ConfigFile, home: string): ProxyLogin | undefined {
  if (!config.proxy_login) return undefined;
  const { header = 'Remote-User', users, secret, secret_file = '' } = config.proxy_login;
  const file = { path: secret_file, base: home, where: where(['proxy_login', 'secret_file']) };
  return { header, users, secret: secret ?? readSecret(file, tokenSchema) };
}
