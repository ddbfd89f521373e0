import type { Access } from '../access/access.ts';
import type { Router } from '../http/router.ts';
import type { Database } from '../store/database.ts';
import { Automaton, type AutomatonParts } from './automaton.ts';
import { automationRoutes } from './routes.ts';
import { RuleBook } from './rule-book.ts';

interface Parts extends Omit<AutomatonParts, 'book'> {
  readonly access: Access;
  readonly database: Database;
}

export function startAutomation({ access, database, ...parts }: Parts): {
  routes: Router;
  stop(): Promise<void>;
} {
  const book = new RuleBook(database);
  const pauseRevoked = (): void => book.pauseRevoked((id) => access.devices.has(id));
  pauseRevoked();
  access.onRevoked(pauseRevoked);
  const automaton = new Automaton({ ...parts, book });
  return { routes: automationRoutes(book, automaton), stop: () => automaton.stop() };
}
