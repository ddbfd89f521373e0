import { existsSync } from 'node:fs';
import { databasePath } from '../config/home.ts';
import { loadSettings } from '../config/settings.ts';
import { prepareDatabase } from '../recovery/damaged-database.ts';
import { releasePipes } from '../start-core.ts';
import { Database } from '../store/database.ts';
import { coreOptions } from './core-options.ts';
import { lockHome } from './home-lock.ts';
import { counted, warn } from './output.ts';

export async function release(): Promise<void> {
  const settings = loadSettings({});
  const { home } = settings;
  if (!existsSync(databasePath(home)))
    return console.log(`No relay has run on ${home}, so it left no pipes.`);

  const unlock = lockHome(home, 'Stop it first: it would put its pipes back. Ctrl-C does both.');
  prepareDatabase(home, warn);
  const database = new Database(databasePath(home));
  const released = await releasePipes(coreOptions(settings, database));
  database.close();
  unlock();
  console.log(`Took the pipes off ${counted(released, 'pane')}.`);
}
