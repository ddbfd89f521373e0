import { existsSync, readFileSync } from 'node:fs';
import { launchd } from './launchd.ts';
import { MARK, type ServiceManager } from './manager.ts';
import { systemd } from './systemd.ts';

export function findManager(): ServiceManager {
  return process.platform === 'darwin' ? launchd() : systemd(process.env);
}

/** The state folder of the installed service. Throws if its file is one that the user wrote. */
export function installedHome(manager: ServiceManager): string | undefined {
  if (!existsSync(manager.file)) return undefined;
  const text = readFileSync(manager.file, 'utf8');
  const home = text.includes(MARK) ? manager.homeIn(text) : undefined;
  if (home) return home;
  throw new Error(`${manager.file} was not written by Beckon, so it is left alone. Move it away first.`);
}
