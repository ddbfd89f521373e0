import type { Pane } from '@beckon/shared/protocol/pane';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import { emit } from '@beckon/shared/ui/emit';
import { icon } from '@beckon/shared/ui/icons';
import { paneHeading, paneHeadingStyles } from '@beckon/shared/ui/pane-heading';
import { labelOf, stateOf } from '@beckon/shared/ui/pane-words';
import { TapGuard } from '@beckon/shared/ui/tap-guard';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { access, follow, relay } from '../data/index.ts';
import { paneHref } from '../router.ts';
import { attempt } from '../toasts.ts';

/** A pane in the inbox that asks nothing: finished, failed or at work. */
@customElement('bk-pane-row')
export class PaneRow extends LitElement {
  @property({ attribute: false }) pane!: Pane;
  private readonly guard = new TapGuard(
    this,
    () => this.pane.turn_id,
    () => this,
  );

  constructor() {
    super();
    follow(this, access);
  }

  protected override render(): TemplateResult {
    const { pane } = this;
    const state = stateOf(pane);
    const label = labelOf(pane);
    const canWrite = pane.agent !== null && state !== 'detached' && !access.noFreeInput;
    const canClear = (state === 'done' || state === 'error') && !access.readOnly;
    const clear = () => attempt('Not marked as seen', relay.markSeen(pane.uid));
    return html`
      ${paneHeading(pane, paneHref(pane.uid))}
      <div class="row">
        <p class="grow ${state}">${state === 'detached' ? 'Out of reach. Its questions may be missing.' : pane.summary}</p>
        ${
          canClear
            ? html`<button class="quiet square" aria-label="Mark ${label} as seen" title="Mark as seen"
                ?disabled=${this.guard.settling} @click=${clear}>${icon('check')}</button>`
            : nothing
        }
        ${
          canWrite
            ? html`<button class="quiet square" aria-label="Message ${label}" title="Message"
                @click=${() => emit(this, 'bk-write-to', pane.uid)}>${icon('reply')}</button>`
            : nothing
        }
      </div>
    `;
  }

  static override styles = [
    baseStyles,
    paneHeadingStyles,
    css`
      :host { padding: 8px 14px 4px; }
      .row { gap: 0; margin: -4px -8px 0 32px; }
      p { padding: 6px 4px 6px 0; font-size: var(--size-s); overflow-wrap: anywhere; }
      p.running { overflow: hidden; color: var(--secondary); text-overflow: ellipsis; white-space: nowrap; }
    `,
  ];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-pane-row': PaneRow;
  }
  interface HTMLElementEventMap {
    'bk-write-to': CustomEvent<string>;
  }
}
