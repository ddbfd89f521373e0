import { baseStyles } from '@beckon/shared/ui/base-styles';
import { labelOf } from '@beckon/shared/ui/pane-words';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement } from 'lit/decorators.js';
import { follow, live } from '../data/index.ts';
import { toasts } from '../toasts.ts';

/** Passing news: the toast, and for a screen reader each new question. It covers only the title bar. */
@customElement('bk-announcer')
export class Announcer extends LitElement {
  private known = new Set<string | undefined>();
  private news = '';

  constructor() {
    super();
    follow(this, live, toasts);
  }

  protected override willUpdate(): void {
    const asking = [...live.panes.values()].filter((pane) => pane.status === 'waiting_input');
    const fresh = asking.filter((pane) => !this.known.has(pane.prompt_id) && !pane.muted);
    this.known = new Set(asking.map((pane) => pane.prompt_id));
    if (fresh.length > 1) this.news = `${fresh.length} new questions`;
    else if (fresh[0]) this.news = `New question from ${labelOf(fresh[0])}`;
    else if (asking.length === 0) this.news = '';
  }

  protected override render(): TemplateResult {
    const toast = toasts.current;
    return html`
      <div role="status">
        ${toast ? html`<p class="toast"><strong class=${toast.tone ?? ''}>${toast.label}</strong> ${toast.detail}</p>` : nothing}
      </div>
      <p class="unseen" aria-live="polite">${this.news}</p>
    `;
  }

  static override styles = [
    baseStyles,
    css`
      :host { position: absolute; inset: 7px 8px auto 48px; z-index: 2; pointer-events: none; }
      .toast {
        display: -webkit-box;
        max-width: 480px;
        margin: 0 auto;
        border: solid transparent;
        border-width: 10px 14px;
        border-radius: var(--radius);
        overflow: hidden;
        outline: 1px solid var(--border-strong);
        background: var(--raised);
        box-shadow: var(--shadow);
        font-size: var(--size-s);
        overflow-wrap: anywhere;
        -webkit-box-orient: vertical;
        -webkit-line-clamp: 1;
      }
      .toast:has(.bad, .warn) { -webkit-line-clamp: 3; }
      strong { margin-right: 4px; }
      @media (min-width: 768px) {
        :host { right: 48px; }
        .toast { width: fit-content; }
      }
    `,
  ];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-announcer': Announcer;
  }
}
