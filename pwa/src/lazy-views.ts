import { html, nothing, type ReactiveControllerHost } from 'lit';

const LOADERS = {
  pane: () => import('./views/bk-pane.ts'),
  conversation: () => import('./components/conversation/bk-conversation.ts'),
  search: () => import('./views/bk-search.ts'),
  audit: () => import('./views/bk-audit.ts'),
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

  render(name: Name, view: unknown): unknown {
    const state = this.states.get(name);
    if (state === undefined) void this.load(name);
    if (state !== 'failed') return state === 'ready' ? view : nothing;
    // A browser remembers a failed import until the page is loaded again.
    return html`<div class="stack middle">
      <p>This view could not be loaded. The link is down, or Beckon was updated.</p>
      <button @click=${() => location.reload()}>Reload</button>
    </div>`;
  }

  private async load(name: Name): Promise<void> {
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
