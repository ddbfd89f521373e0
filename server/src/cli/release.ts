import { existsSync } from 'node:fs';
import { databasePath, spoolFolder } from '../config/home.ts';
import { loadSettings } from '../config/settings.ts';
import { prepareDatabase } from '../recovery/damaged-database.ts';
import { closeOrphans } from '../sources/tmux/orphans.ts';
import { releasePipes } from '../start-core.ts';
import { Database } from '../store/database.ts';
import { coreOptions } from './core-options.ts';
import { lockHome } from './home-lock.ts';
import { counted, warn } from './output.ts';

export async function release(): Promise<void> {
  const settings = loadSettings({});
  const { home } = settings;
  const report = (count: number): void => console.log(`Took the pipes off ${counted(count, 'pane')}.`);
  if (!existsSync(databasePath(home))) {
    const sockets = settings.servers.map(({ socket }) => socket);
    return report(await closeOrphans(spoolFolder(home), sockets, process.env));
  }

  const unlock = lockHome(home, 'Stop it first: it would put its pipes back. Ctrl-C does both.');
  prepareDatabase(home, warn);
  const database = new Database(databasePath(home));
  const released = await releasePipes(coreOptions(settings, database));
  database.close();
  unlock();
  report(released);
}
