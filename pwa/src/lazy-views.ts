import { html, nothing, type ReactiveControllerHost } from 'lit';

const LOADERS = {
  pairing: () => import('./views/bk-pairing.ts'),
  dashboard: () => import('./dashboard/bk-dashboard.ts'),
  panes: () => import('./views/bk-pane-list.ts'),
  pane: () => import('./views/bk-pane.ts'),
  chatBar: () => import('./chat/bk-chat-bar.ts'),
  changes: () => import('./diff/bk-pane-changes.ts'),
  sessions: () => import('./agents/bk-sessions.ts'),
  conversation: () => import('./components/conversation/bk-conversation.ts'),
  memory: () => import('./components/bk-memory-alerts.ts'),
  budgets: () => import('./usage/bk-budget-alerts.ts'),
  outbox: () => import('./views/bk-outbox.ts'),
  search: () => import('./views/bk-search.ts'),
  audit: () => import('./views/bk-audit.ts'),
  https: () => import('./views/bk-https.ts'),
  projects: () => import('./projects/bk-projects.ts'),
  tasks: () => import('./tasks/views.ts'),
  task: () => import('./tasks/detail/bk-task.ts'),
  taskInbox: () => import('./tasks/bk-task-inbox.ts'),
  conductor: () => import('./conductor/bk-conductor.ts'),
  usage: () => import('./usage/bk-usage.ts'),
  workspaces: () => import('./workspaces/bk-workspaces.ts'),
  attach: () => import('./attach/bk-attach.ts'),
  settings: () => import('./views/bk-settings.ts'),
};

type Name = keyof typeof LOADERS;

/** Loads a view's code when it is first shown. */
export class LazyViews {
  private readonly host: ReactiveControllerHost;
  private readonly states = new Map<Name, 'loading' | 'ready' | 'failed'>();

  constructor(host: ReactiveControllerHost) {
    this.host = host;
  }

  /** Starts to load it, if that has not begun. */
  isReady(name: Name): boolean {
    if (!this.states.has(name)) void this.load(name);
    return this.states.get(name) === 'ready';
  }

  render(name: Name, view: unknown): unknown {
    if (this.isReady(name)) return view;
    if (this.states.get(name) !== 'failed') return nothing;
    // A browser remembers a failed import until the page is loaded again.
    return html`<div class="stack middle">
      <p>This view could not be loaded. The link is down, or Beckon was updated.</p>
      <button @click=${() => location.reload()}>Reload</button>
    </div>`;
  }

  async load(name: Name): Promise<void> {
    if (this.states.get(name) === 'ready') return;
    this.states.set(name, 'loading');
    try {
      await LOADERS[name]();
      this.states.set(name, 'ready');
    } catch {
      this.states.set(name, 'failed');
    }
    this.host.requestUpdate();
  }
}
