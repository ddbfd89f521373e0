import { Store } from '@beckon/shared/ui/state/store';
import { SIGN_IN_PARAMETER } from './data/base.ts';

const VIEWS = [
  'inbox',
  'dashboard',
  'panes',
  'outbox',
  'search',
  'audit',
  'settings',
  'https',
  'tasks',
  'board',
  'new-task',
  'brainstorm',
  'projects',
  'sessions',
  'conductor',
  'usage',
  'workspaces',
  'attach',
] as const;

export interface Route {
  readonly view: (typeof VIEWS)[number] | 'pane' | 'task';
  /** Of the pane view: a `uid`, or a `pane_id`. Of the task view: the task's id. */
  readonly id: string;
  readonly params: URLSearchParams;
}

type Params = Record<string, string | number | undefined>;

export function hrefOf(path: string, params: Params = {}): string {
  const given = Object.entries(params).filter(([, value]) => value !== undefined && value !== '');
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return query ? `#/${path}?${query}` : `#/${path}`;
}

export function paneHref(uid: string, params?: Params): string {
  return hrefOf(`panes/${encodeURIComponent(uid)}`, params);
}

export function taskHref(id: string, params?: Params): string {
  return hrefOf(`tasks/${encodeURIComponent(id)}`, params);
}

/** An address that means nothing leads to the inbox. */
export function parseRoute(hash: string): Route {
  const [, name, id = '', query] = /^#\/([^/?]*)\/?([^?]*)\??(.*)$/.exec(hash) ?? [];
  const params = new URLSearchParams(query);
  if (name === 'panes' && id) return { view: 'pane', id: decoded(id), params };
  if (name === 'tasks' && id) return { view: 'task', id: decoded(id), params };
  return { view: VIEWS.find((view) => view === name) ?? 'inbox', id: '', params };
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    // tmux's `%3`, typed as it stands.
    return text;
  }
}

class Router extends Store {
  route = parseRoute('');
  /** How many of the app's own addresses lie behind this one. Each entry of the history keeps its number. */
  private depth = -1;

  /** `pair` gets the code of a pairing link, which is taken out of the address first. */
  start(pair: (code: string) => void): void {
    const read = () => {
      this.depth = typeof history.state === 'number' ? history.state : this.depth + 1;
      const code = /^#pair=(.*)/.exec(location.hash)?.[1];
      this.replace(code === undefined ? location.hash || '#/' : '#/');
      if (code) pair(decoded(code));
    };
    // Left in the address, it would keep the next start from the cache.
    if (location.search.includes(SIGN_IN_PARAMETER)) history.replaceState(null, '', `./${location.hash}`);
    addEventListener('hashchange', read);
    read();
  }

  /** Changes the address without adding to the history. */
  replace(href: string): void {
    history.replaceState(this.depth, '', href);
    this.route = parseRoute(href);
    this.changed();
  }

  back(): void {
    if (this.depth > 0) history.back();
    else this.replace('#/');
  }
}

export const router = new Router();
