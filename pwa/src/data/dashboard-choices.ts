import { StoredMap } from '@beckon/shared/ui/state/stored-map';

export const FACETS = ['host', 'project', 'agent', 'status'] as const;
export type Facet = (typeof FACETS)[number];

/** For each facet, the one value that is shown; empty for all. */
export type Filters = Readonly<Record<Facet, string>>;

export interface DashboardValues extends Filters {
  readonly groupBy: Facet | '';
  readonly sound: boolean;
}

export const NO_FILTERS: Filters = { host: '', project: '', agent: '', status: '' };

/** Panes come and go. Past this many, the oldest mark is forgotten. */
const MAX_MARKED = 200;

class DashboardChoices extends StoredMap<string | boolean> {
  constructor() {
    super('dashboard', 20);
  }

  get values(): DashboardValues {
    return { ...NO_FILTERS, groupBy: '', sound: false, ...Object.fromEntries(this.list()) };
  }

  choose<Name extends keyof DashboardValues>(name: Name, value: DashboardValues[Name]): void {
    this.set(name, value);
  }
}

/** A set of panes, by `uid`. */
class Marked extends StoredMap<true> {
  has(uid: string): boolean {
    return this.get(uid) === true;
  }

  toggle(uid: string): void {
    if (this.has(uid)) this.delete(uid);
    else this.set(uid, true);
  }
}

export const choices = new DashboardChoices();
export const pinned = new Marked('pinned', MAX_MARKED);
export const enlarged = new Marked('enlarged', MAX_MARKED);
