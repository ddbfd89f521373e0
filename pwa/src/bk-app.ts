import { baseStyles } from '@beckon/shared/ui/base-styles';
import { icon } from '@beckon/shared/ui/icons';
import { labelOf } from '@beckon/shared/ui/pane-words';
import { html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, query } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import { appStyles } from './app-styles.ts';
import './components/bk-announcer.ts';
import './components/bk-link-status.ts';
import './components/bk-nav.ts';
import './components/bk-warnings.ts';
import { access, follow, live, replies, taskNews } from './data/index.ts';
import { firstView } from './first-view.ts';
import { LazyViews } from './lazy-views.ts';
import { type Route, router } from './router.ts';
import { toasts } from './toasts.ts';
import { wideScreen } from './viewport.ts';
import './views/bk-inbox.ts';

const TITLES: Record<Route['view'], string> = {
  inbox: 'Inbox',
  dashboard: 'Dashboard',
  panes: 'Panes',
  pane: 'Pane',
  outbox: 'Outbox',
  search: 'Search',
  audit: 'Audit',
  settings: 'Settings',
  https: 'Getting HTTPS',
  tasks: 'Tasks',
  task: 'Task',
  board: 'Board',
  'new-task': 'New task',
  brainstorm: 'Brainstorm',
  projects: 'Projects',
  sessions: 'Agents',
  conductor: 'Conductor',
  usage: 'Usage',
  workspaces: 'Workspaces',
  attach: 'Terminal',
};

const FULL_WIDTH: Route['view'][] = [
  'dashboard',
  'tasks',
  'board',
  'new-task',
  'brainstorm',
  'usage',
  'attach',
];

/** The frame around every view. Narrow: one panel and a menu. Wide: a rail, the panes and the view. */
@customElement('bk-app')
export class App extends LitElement {
  @query('dialog') private menu?: HTMLDialogElement;
  @query('h1') private heading?: HTMLElement;
  private readonly lazy = new LazyViews(this);
  private shown: string | undefined;

  constructor() {
    super();
    follow(this, access, live, replies, router, taskNews);
    wideScreen.addEventListener('change', () => this.requestUpdate());
    access.subscribe(reportFailedPairing());
    void firstView().then(() => {
      // Its element is in the frame already, and comes to life when its code has loaded.
      void this.lazy.load('chatBar');
      // It is wanted when the link is down, and then only the service worker could load it.
      if (!navigator.serviceWorker?.controller) void this.lazy.load('outbox');
    });
  }

  private get count(): number {
    return [...live.panes.values()].filter((pane) => pane.status === 'waiting_input').length + taskNews.ready;
  }

  private get queued(): number {
    return replies.waiting.length + taskNews.queued;
  }

  private get viewTitle(): string {
    const { view, id } = router.route;
    if (view === 'task') return `Task ${id}`;
    const pane = live.find(id);
    return pane ? labelOf(pane) : TITLES[view];
  }

  protected override render(): unknown {
    if (!access.paired) return this.lazy.render('pairing', html`<bk-pairing></bk-pairing>`);
    const wide = wideScreen.matches;
    const { route } = router;
    return html`
      ${wide ? this.renderSide(route) : this.renderMenu(route)}
      <div class="detail">
        ${this.renderHeader(route, wide)}
        <main><bk-warnings></bk-warnings>${this.renderView(route, wide)}</main>
        ${route.view === 'pane' ? nothing : html`<bk-chat-bar framed class=${route.view}></bk-chat-bar>`}
      </div>
    `;
  }

  protected override updated(): void {
    // A tab's title has no room to say how old its count is.
    const count = this.count > 0 && live.link === 'live' ? `(${this.count}) ` : '';
    const title = access.paired ? `${count}${this.viewTitle} · Beckon` : 'Beckon';
    if (document.title !== title) document.title = title;

    const shown = `${router.route.view}/${router.route.id}`;
    if (this.shown !== undefined && shown !== this.shown) {
      // A screen reader learns of the new view from the focus.
      this.heading?.focus();
      toasts.makeWay();
    }
    this.shown = shown;
  }

  private renderSide({ view, id }: Route): TemplateResult {
    const list = () =>
      view === 'task'
        ? html`<aside aria-label="Tasks">${this.lazy.render('tasks', html`<bk-task-side></bk-task-side>`)}</aside>`
        : html`<aside aria-label="Panes">${this.lazy.render('panes', html`<bk-pane-list .current=${id}></bk-pane-list>`)}</aside>`;
    return html`
      <bk-nav rail .view=${view} .count=${this.count} .queued=${this.queued}></bk-nav>
      ${FULL_WIDTH.includes(view) ? nothing : list()}
    `;
  }

  private renderMenu({ view }: Route): TemplateResult {
    return html`<dialog aria-label="Menu" @click=${() => this.menu?.close()}>
      <bk-nav .view=${view} .count=${this.count} .queued=${this.queued}></bk-nav>
    </dialog>`;
  }

  private renderHeader({ view }: Route, wide: boolean): TemplateResult {
    const { count } = this;
    const opener =
      view === 'pane' || view === 'task'
        ? html`<button class="quiet square" aria-label="Back" @click=${() => router.back()}>${icon('back')}</button>`
        : html`<button class="quiet square" aria-label="Menu" @click=${() => this.menu?.showModal()}>${icon('menu')}</button>`;
    const badge = html`<span class="count">${count}</span>`;
    const elsewhere = html`<a class="button quiet square" href="#/" aria-label="Inbox, ${count} waiting">${badge}</a>`;
    return html`<header class="row">
      ${wide ? nothing : opener}
      <h1 class="row grow" tabindex="-1">
        <span class="clip">${this.viewTitle}</span> ${view === 'inbox' && count > 0 ? badge : nothing}
      </h1>
      ${view !== 'inbox' && !wide && count > 0 ? elsewhere : nothing}
      <bk-announcer></bk-announcer>
      <bk-link-status></bk-link-status>
    </header>`;
  }

  private renderView({ view, id, params }: Route, wide: boolean): unknown {
    switch (view) {
      case 'inbox':
        return html`<bk-inbox></bk-inbox>`;
      case 'dashboard':
        return this.lazy.render('dashboard', html`<bk-dashboard></bk-dashboard>`);
      case 'panes':
        return wide
          ? html`<p class="middle note">Choose a pane from the list to see its output.</p>`
          : this.lazy.render('panes', html`<bk-pane-list></bk-pane-list>`);
      case 'outbox':
        return this.lazy.render('outbox', html`<bk-outbox></bk-outbox>`);
      case 'search':
        return this.lazy.render('search', html`<bk-search .text=${params.get('q') ?? ''}></bk-search>`);
      case 'pane':
        // An element for each pane, so that one pane's output can never stand under another's name.
        return this.lazy.render('pane', keyed(id, html`<bk-pane .paneId=${id} .params=${params}></bk-pane>`));
      case 'audit':
        return this.lazy.render('audit', html`<bk-audit .params=${params}></bk-audit>`);
      case 'tasks':
        return this.lazy.render('tasks', html`<bk-tasks></bk-tasks>`);
      case 'board':
        return this.lazy.render('tasks', html`<bk-board></bk-board>`);
      case 'new-task':
        return this.lazy.render('tasks', html`<bk-new-task></bk-new-task>`);
      case 'brainstorm':
        return this.lazy.render('tasks', html`<bk-brainstorm></bk-brainstorm>`);
      case 'task':
        return this.lazy.render('task', keyed(id, html`<bk-task .taskId=${id}></bk-task>`));
      case 'https':
        return this.lazy.render('https', html`<bk-https></bk-https>`);
      case 'sessions':
        return this.lazy.render('sessions', html`<bk-sessions></bk-sessions>`);
      case 'projects':
        return this.lazy.render('projects', html`<bk-projects></bk-projects>`);
      case 'conductor':
        return this.lazy.render('conductor', html`<bk-conductor></bk-conductor>`);
      case 'usage':
        return this.lazy.render('usage', html`<bk-usage .params=${params}></bk-usage>`);
      case 'workspaces':
        return this.lazy.render('workspaces', html`<bk-workspaces></bk-workspaces>`);
      case 'attach':
        return this.lazy.render(
          'attach',
          keyed(`${params}`, html`<bk-attach .params=${params}></bk-attach>`),
        );
      case 'settings':
        return this.lazy.render('settings', html`<bk-settings></bk-settings>`);
      default:
        return nothing;
    }
  }

  static override styles = [baseStyles, appStyles];
}

/** A device that is paired already never sees the pairing screen, where the error would stand. */
function reportFailedPairing(): () => void {
  let reported = '';
  return () => {
    const { paired, pairingError } = access;
    if (paired && pairingError && pairingError !== reported) {
      toasts.show({ label: 'Still paired as before', detail: pairingError });
    }
    reported = pairingError;
  };
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-app': App;
  }
}
