import { type DBSchema, type IDBPDatabase, openDB } from 'idb';

/** Step N takes a database from version N to N + 1. Add steps; never change one. */
export type Upgrades<Schema extends DBSchema> = readonly ((database: IDBPDatabase<Schema>) => void)[];

/** Runs work on an IndexedDB database, which is opened when first needed and again after any failure. */
export function database<Schema extends DBSchema>(name: string, upgrades: Upgrades<Schema>) {
  let connection: Promise<IDBPDatabase<Schema>> | undefined;
  const letGo = (): void => {
    connection?.then((open) => open.close()).catch(() => {});
    connection = undefined;
  };
  return async <Result>(work: (database: IDBPDatabase<Schema>) => Promise<Result>): Promise<Result> => {
    try {
      connection ??= openDB<Schema>(name, upgrades.length, {
        upgrade(opened, from) {
          for (const step of upgrades.slice(from)) step(opened);
        },
        // A newer version of the app waits to upgrade it.
        blocking: letGo,
        terminated: letGo,
      });
      return await work(await connection);
    } catch (error) {
      // Safari breaks the connections of a page that has been in the background.
      letGo();
      throw error;
    }
  };
}
