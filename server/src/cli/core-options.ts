import { removeSecrets } from '../access/secrets.ts';
import type { Settings } from '../config/settings.ts';
import type { CoreOptions } from '../core.ts';
import type { Database } from '../store/database.ts';
import { warn } from './output.ts';

export function coreOptions(settings: Settings, database: Database): CoreOptions {
  // From this process's own environment, so that not even a child that inherits it gets a secret.
  removeSecrets(process.env, settings.token);
  for (const { key } of settings.apiProxy.providers) removeSecrets(process.env, key);
  const { home, servers, remotes, ignore, logs, input } = settings;
  return { home, database, servers, remotes, ignore, logs, input, env: process.env, warn };
}
