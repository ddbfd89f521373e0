import { baseStyles } from '@beckon/shared/ui/base-styles';
import { labelOf } from '@beckon/shared/ui/pane-words';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement } from 'lit/decorators.js';
import { follow, live } from '../data/index.ts';
import { toasts } from '../toasts.ts';

/** Passing news: the toast, and for a screen reader each new question. It has its own room in the title bar. */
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
    this.toggleAttribute('showing', toasts.current !== undefined);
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
      :host { position: absolute; inset: 26px 14px 0 52px; display: grid; align-items: center; pointer-events: none; }
      .toast {
        display: -webkit-box;
        overflow: hidden;
        font-size: var(--size-xs);
        line-height: 14px;
        overflow-wrap: anywhere;
        -webkit-box-orient: vertical;
        -webkit-line-clamp: 1;
      }
      .toast:has(.bad, .warn) { -webkit-line-clamp: 2; }
      strong { margin-right: 4px; }
      @media (min-width: 768px) {
        :host { position: static; max-width: 55%; }
        .toast { margin: 0 16px; font-size: var(--size-s); line-height: 1.3; }
      }
    `,
  ];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-announcer': Announcer;
  }
}
