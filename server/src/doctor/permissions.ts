import { accessSync, constants, existsSync, statfsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readConfigFile } from '../config/config-file.ts';
import { expandPath } from '../config/home.ts';
import type { Settings } from '../config/settings.ts';
import { shellWord } from '../sources/tmux/quote.ts';
import { failure, ok, type Verdict, warning } from './finding.ts';

const OTHERS = 0o077;
const LOW_DISK_MB = 200;
const WRITTEN = ['beckon.db', 'beckon.db-wal', 'beckon.db-shm', 'relay.lock', 'spool'];

export function checkPermissions(settings: Settings): Verdict[] {
  const { home } = settings;
  if (!existsSync(home)) return [checkNewHome(home)];
  const faults: Verdict[] = [];
  const own = shellWord(home);
  const locked = [home, ...WRITTEN.map((name) => join(home, name))].find(
    (path) => existsSync(path) && !isWritable(path),
  );
  if (locked) {
    const fix = `Run \`sudo chown -R "$USER" ${own}\` and \`chmod -R u+rwX ${own}\`.`;
    faults.push(failure(`This user cannot write to ${locked}`, fix));
  }
  if (statSync(home).mode & OTHERS) {
    faults.push(failure(`Other users can open ${home}, which holds tokens.`, `Run \`chmod 700 ${own}\`.`));
  }
  for (const path of secretFiles(settings)) {
    if (path.startsWith(`${home}/`) || !existsSync(path) || !(statSync(path).mode & constants.S_IROTH))
      continue;
    faults.push(
      warning(`The secret in ${path} is readable by all.`, `Run \`chmod o-r ${shellWord(path)}\`.`),
    );
  }
  const { bavail, bsize } = statfsSync(home);
  const freeMb = Math.floor((bavail * bsize) / 1e6);
  if (freeMb < LOW_DISK_MB) {
    faults.push(warning(`Its disk has ${freeMb} MB free.`, 'Make room, or lower logs.max_mb_total.'));
  }
  return faults.length > 0 ? faults : [ok(`${home} is private and writable.`)];
}

function checkNewHome(home: string): Verdict {
  let parent = dirname(home);
  while (!existsSync(parent)) parent = dirname(parent);
  if (statSync(parent).isDirectory() && isWritable(parent)) return ok(`The first start will make ${home}`);
  return failure(`${home} cannot be made in ${parent}`, 'Set BECKON_HOME to a folder of your own.');
}

function secretFiles({ home, tls }: Settings): string[] {
  const { config } = readConfigFile(join(home, 'config.yaml'));
  const fromVariable = process.env.BECKON_TOKEN_FILE && expandPath(process.env.BECKON_TOKEN_FILE);
  const ofChats = [config.telegram?.token_file, config.slack?.token_file, config.slack?.app_token_file];
  const { anthropic, openai } = config.api_proxy ?? {};
  const ofServices = [...ofChats, anthropic?.key_file, openai?.key_file, config.langfuse?.secret_key_file];
  const named = [tls?.key, fromVariable, config.token_file, config.proxy_login?.secret_file, ...ofServices];
  return named.flatMap((path) => (path ? expandPath(path, home) : []));
}

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.R_OK | constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
