import type { Database } from '../store/database.ts';
import type { Bulletins } from './bulletin.ts';

/** It exists before the notifier, so that features can post as they start. */
export class BulletinBoard implements Bulletins {
  readonly database: Database;
  readonly warn: (message: string) => void;

  constructor(database: Database, warn: (message: string) => void) {
    this.database = database;
    this.warn = warn;
  }

  post(): void {}
}
