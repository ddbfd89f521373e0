import { baseStyles } from '@beckon/shared/ui/base-styles';
import { icon } from '@beckon/shared/ui/icons';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import type { Route } from '../router.ts';

const DESTINATIONS = [
  { view: 'inbox', label: 'Inbox', href: '#/' },
  { view: 'dashboard', label: 'Dashboard', href: '#/dashboard' },
  { view: 'panes', label: 'Panes', href: '#/panes' },
  { view: 'tasks', label: 'Tasks', href: '#/tasks' },
  { view: 'board', label: 'Board', href: '#/board' },
  { view: 'brainstorm', label: 'Brainstorm', href: '#/brainstorm' },
  { view: 'conductor', label: 'Conductor', href: '#/conductor' },
  { view: 'projects', label: 'Projects', href: '#/projects' },
  { view: 'workspaces', label: 'Workspaces', href: '#/workspaces' },
  { view: 'sessions', label: 'Agents', href: '#/sessions' },
  { view: 'outbox', label: 'Outbox', href: '#/outbox' },
  { view: 'search', label: 'Search', href: '#/search' },
  { view: 'usage', label: 'Usage', href: '#/usage' },
  { view: 'audit', label: 'Audit', href: '#/audit' },
  { view: 'settings', label: 'Settings', href: '#/settings' },
] as const;

const PARENTS: Record<string, string> = { pane: 'panes', task: 'tasks', 'new-task': 'tasks' };

/** The way to every view: the phone's menu, or the desktop's rail. */
@customElement('bk-nav')
export class Nav extends LitElement {
  @property() view: Route['view'] = 'inbox';
  @property({ type: Number }) count = 0;
  @property({ type: Number }) queued = 0;
  @property({ type: Boolean, reflect: true }) rail = false;

  protected override render(): TemplateResult {
    const current = PARENTS[this.view] ?? this.view;
    return html`<nav aria-label="Views">
      <p class="brand"><img src="./icon.svg" alt="" width="28" height="28" /><span ?hidden=${this.rail}>Beckon</span></p>
      ${DESTINATIONS.map(
        ({ view, label, href }) => html`<a href=${href} aria-current=${view === current ? 'page' : nothing}>
          ${icon(view)} <span>${label}</span>
          ${view === 'inbox' && this.count > 0 ? html`<span class="count">${this.count}</span>` : nothing}
          ${view === 'outbox' && this.queued > 0 ? html`<span class="count queued">${this.queued}</span>` : nothing}
        </a>`,
      )}
    </nav>`;
  }

  static override styles = [
    baseStyles,
    css`
      nav { display: grid; gap: 2px; padding: 0 8px; }
      .brand { display: flex; align-items: center; gap: 12px; height: 56px; padding: 0 10px; font-size: var(--size-l); font-weight: 700; }
      a {
        position: relative;
        display: flex;
        align-items: center;
        gap: 14px;
        min-height: 48px;
        padding: 0 14px;
        border-radius: var(--radius);
        color: var(--secondary);
        font-weight: 550;
        text-decoration: none;
      }
      a .icon { font-size: var(--size-l); }
      a:hover, a[aria-current] { color: var(--text); }
      a[aria-current] { background: var(--raised); }
      .count {
        min-width: 20px;
        margin-left: auto;
        padding: 0 5px;
        border-radius: 10px;
        background: var(--waiting-fill);
        color: var(--on-waiting);
        font-size: var(--size-xs);
        font-weight: 700;
        line-height: 20px;
        text-align: center;
      }
      .queued { background: var(--border-strong); color: var(--text); }
      :host([rail]) { flex: none; width: 92px; overflow-y: auto; border-right: 1px solid var(--border); background: var(--surface); }
      :host([rail]) nav { display: flex; flex-direction: column; gap: 0; height: 100%; padding: 0 3px; }
      :host([rail]) .brand { flex: none; justify-content: center; }
      /* In a low window the entries move together, and then the mark gives way, before the rail must scroll. */
      @media (height < 720px) { :host([rail]) .brand { display: none; } }
      :host([rail]) a { flex: 0 1 49px; flex-direction: column; justify-content: center; gap: 0; min-height: 44px; padding: 0; font-size: var(--size-xs); }
      :host([rail]) .count { position: absolute; top: 2px; right: 5px; }
    `,
  ];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-nav': Nav;
  }
}
