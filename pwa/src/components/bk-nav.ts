import { baseStyles } from '@beckon/shared/ui/base-styles';
import { type IconName, icon } from '@beckon/shared/ui/icons';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import type { Route } from '../router.ts';

/** In threes, which is a row of the phone's menu. */
const GROUPS = {
  Watch: {
    inbox: 'Inbox',
    dashboard: 'Dashboard',
    panes: 'Panes',
    sessions: 'Agents',
    outbox: 'Outbox',
    search: 'Search',
  },
  Work: {
    tasks: 'Tasks',
    board: 'Board',
    brainstorm: 'Brainstorm',
    conductor: 'Conductor',
    projects: 'Projects',
    workspaces: 'Workspaces',
  },
  Manage: { usage: 'Usage', audit: 'Audit', settings: 'Settings' },
} satisfies Record<string, { [view in Route['view'] & IconName]?: string }>;

const PARENTS: Record<string, string> = { pane: 'panes', task: 'tasks', 'new-task': 'tasks' };

/** The way to every view: the phone's menu, or the desktop's rail. */
@customElement('bk-nav')
export class Nav extends LitElement {
  @property() view: Route['view'] = 'inbox';
  @property({ type: Number }) count = 0;
  @property({ type: Number }) queued = 0;
  @property({ type: Boolean, reflect: true }) rail = false;

  protected override render(): TemplateResult {
    return html`<nav aria-label="Views">
      <p class="brand"><img src="./icon.svg" alt="" width="28" height="28" /><span ?hidden=${this.rail}>Beckon</span></p>
      ${Object.entries(GROUPS).map(
        ([title, views]) => html`<div role="group" aria-label=${title}>
          <p class="note" aria-hidden="true" ?hidden=${this.rail}>${title}</p>
          ${Object.entries(views).map(([view, label]) => this.renderLink(view as IconName, label))}
        </div>`,
      )}
    </nav>`;
  }

  private renderLink(view: IconName, label: string): TemplateResult {
    const isCurrent = view === (PARENTS[this.view] ?? this.view);
    return html`<a href="#/${view === 'inbox' ? '' : view}" aria-current=${isCurrent ? 'page' : nothing}>
      ${icon(view)} <span>${label}</span>
      ${view === 'inbox' && this.count > 0 ? html`<span class="count">${this.count}</span>` : nothing}
      ${view === 'outbox' && this.queued > 0 ? html`<span class="count queued">${this.queued}</span>` : nothing}
    </a>`;
  }

  static override styles = [
    baseStyles,
    css`
      nav { padding: 0 8px; }
      [role='group'] { display: grid; grid-template-columns: repeat(auto-fill, minmax(5.5rem, 1fr)); padding-bottom: 12px; }
      .note { grid-column: 1 / -1; padding: 6px 10px; font-weight: 600; }
      .brand { display: flex; align-items: center; gap: 12px; height: 56px; padding: 0 10px; font-size: var(--size-l); font-weight: 700; }
      a {
        position: relative;
        display: flex;
        flex-direction: column;
        align-items: center;
        justify-content: center;
        gap: 4px;
        min-height: 68px;
        border-radius: var(--radius);
        color: var(--secondary);
        font-size: var(--size-xs);
        font-weight: 550;
        text-decoration: none;
      }
      a .icon { font-size: var(--size-xl); }
      a:hover, a[aria-current] { color: var(--text); }
      a[aria-current] { background: var(--raised); }
      .count {
        position: absolute;
        top: 2px;
        right: 5px;
        min-width: 20px;
        padding: 0 5px;
        border-radius: 10px;
        background: var(--waiting-fill);
        color: var(--on-waiting);
        font-weight: 700;
        line-height: 20px;
        text-align: center;
      }
      .queued { background: var(--border-strong); color: var(--text); }
      :host([rail]) { flex: none; width: 92px; overflow-y: auto; border-right: 1px solid var(--border); background: var(--surface); }
      :host([rail]) nav { padding: 0 3px; }
      :host([rail]) .brand { justify-content: center; }
      /* In a low window the entries move together, and then the mark gives way, before the rail must scroll. */
      @media (height < 720px) { :host([rail]) .brand { display: none; } }
      :host([rail]) [role='group'] { display: block; padding: 0; }
      :host([rail]) [role='group'] + * { border-top: 1px solid var(--border-strong); }
      :host([rail]) a { gap: 0; min-height: 44px; }
      :host([rail]) .icon { font-size: var(--size-l); }
      @media (height >= 790px) {
        :host([rail]) a { min-height: 47px; }
        :host([rail]) [role='group'] { padding: 4px 0; }
      }
    `,
  ];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-nav': Nav;
  }
}
