import { readFileSync } from 'node:fs';
import { type ConfigFile, decodeText } from './config-file.ts';
import { expandPath } from './home.ts';
import { tokenSchema } from './schema.ts';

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
  try {
    return { header, users, secret: secret ?? readSecret(expandPath(secret_file, home)) };
  } catch (error) {
    throw new Error(`${where(['proxy_login', 'secret_file'])}: ${(error as Error).message}`);
  }
}

function readSecret(path: string): string {
  const { data, error } = tokenSchema.safeParse(decodeText(readFileSync(path)));
  if (error) throw new Error(error.issues[0]?.message);
  return data;
}
