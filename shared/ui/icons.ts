import { html, type TemplateResult } from 'lit';

const RING = 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18z';

/** Strokes on a 24 by 24 grid. */
const PATHS = {
  alert: 'M12 4 2.5 20h19zM12 10v4m0 3v.01',
  ask: 'M9 9.5a3 3 0 1 1 4.5 2.6c-1 .6-1.5 1.1-1.5 2M12 17.5v.01',
  audit: 'M6 3h12v18H6zM9.5 8h5m-5 4h5m-5 4h3',
  away: `${RING}M10 9v6m4-6v6`,
  back: 'm14.5 5-7 7 7 7',
  bell: 'M5 17h14l-1.5-2.5V10a5.5 5.5 0 0 0-11 0v4.5zM10 20.5h4',
  board: 'M4 4h4v16H4zM10 4h4v10h-4zM16 4h4v13h-4z',
  brainstorm: 'M9 17v-2a6 6 0 1 1 6 0v2zM10 20.5h4',
  check: 'm5 12.5 4.5 4.5L19 7.5',
  close: 'M6 6l12 12M18 6 6 18',
  closed: `${RING}M8.5 12h7`,
  conductor: 'M12 3v6M5 15v-3h14v3M12 9v6M3 15h4v4H3zM10 15h4v4h-4zM17 15h4v4h-4zM9.5 3h5',
  copy: 'M9 9h11v11H9zM5 15H4V4h11v1',
  dashboard: 'M3 5h18v14H3zM12 5v14M3 12h18',
  detached: `${RING}M6 18 18 6`,
  done: `${RING}M8 12.3l2.8 2.7L16 9.5`,
  down: 'M12 5v14m-6-6 6 6 6-6',
  edit: 'M4 20l1-4.5L16 4.5 19.5 8l-11 11zM13.5 7l3.5 3.5',
  idle: 'M12 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8z',
  inbox: 'M3 13l3-8h12l3 8v6H3zM3 13h5l1.5 3h5l1.5-3h5',
  keys: 'M3 6h18v12H3zM7 10h.01M10.5 10h.01M14 10h.01M17 10h.01M8 14.5h8',
  lasting: 'M12 12c-2-2.7-3.3-4-5-4a4 4 0 0 0 0 8c1.7 0 3-1.3 5-4s3.3-4 5-4a4 4 0 0 1 0 8c-1.7 0-3-1.3-5-4z',
  maybe: `${RING}M9.7 9.7a2.4 2.4 0 1 1 3.5 2.1c-.8.5-1.2.9-1.2 1.6M12 16.5v.01`,
  menu: 'M4 7h16M4 12h16M4 17h16',
  more: 'M12 4.5v1M12 11.5v1M12 18.5v1',
  muted: 'M5 17h14l-1.5-2.5V10a5.5 5.5 0 0 0-11 0v4.5zM10 20.5h4M4 3l16 18',
  next: 'm9.5 5 7 7-7 7',
  outbox: 'M21 3 10.5 13.5M21 3l-6.5 18-4-7.5L3 9.5z',
  panes: 'M3 5h18v14H3zM7 10l3 2.5L7 15m6 0h4',
  picture: 'M4 5h16v14H4zM4 16l5-5 4 4 2.5-2.5L20 17M15.5 9h.01',
  projects: 'M3 5h6l2 3h10v11H3z',
  reply: 'M9 6l-5 5 5 5M4 11h10a6 6 0 0 1 6 6v1',
  running: 'M20 12a8 8 0 1 1-2.6-5.9L20 8.5M20 4v4.5h-4.5',
  search: 'M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM15.5 15.5 20 20',
  sessions: `${RING}M12 7v5l3 2`,
  settings: 'M4 7h9m4 0h3M4 17h3m4 0h9M15 5a2 2 0 1 0 0 4 2 2 0 0 0 0-4zM9 15a2 2 0 1 0 0 4 2 2 0 0 0 0-4z',
  stop: 'M7 7h10v10H7z',
  tasks: 'm4 7 2 2 3-4M4 17l2 2 3-4M13 7h7m-7 10h7',
  up: 'M12 19V5m-6 6 6-6 6 6',
  usage: 'M4 20h16M7 16v-5m5 5V5m5 11V9',
  workspaces: 'M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9',
  wrap: 'M4 6h16M4 12h13a3 3 0 0 1 0 6h-5m2-2.5L11.5 18l2.5 2.5M4 18h4',
} as const;

export type IconName = keyof typeof PATHS;

export function icon(name: IconName): TemplateResult {
  return iconOf(PATHS[name]);
}

/** For a view that brings strokes of its own, to keep them out of the first load. */
export function iconOf(path: string): TemplateResult {
  return html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true" fill="none" stroke="currentColor"
    stroke-width="1.8" stroke-linecap="round" stroke-linejoin="round"><path d=${path} /></svg>`;
}
