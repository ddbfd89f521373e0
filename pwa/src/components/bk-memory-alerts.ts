import { dismissMemoryAlert } from '@beckon/shared/client/monitoring';
import type { Pane } from '@beckon/shared/protocol/pane';
import { icon } from '@beckon/shared/ui/icons';
import { labelOf, revealHidden } from '@beckon/shared/ui/pane-words';
import { noticeShifts } from '@beckon/shared/ui/tap-guard';
import { clockTime } from '@beckon/shared/ui/times';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement } from 'lit/decorators.js';
import { access, follow, live } from '../data/index.ts';
import { paneHref } from '../router.ts';
import { attempt } from '../toasts.ts';
import { viewStyles } from '../view-styles.ts';

/** The inbox's section for panes above the memory limit, and for those that an out-of-memory kill has hit. */
@customElement('bk-memory-alerts')
export class MemoryAlerts extends LitElement {
  constructor() {
    super();
    follow(this, access, live);
  }

  protected override render(): TemplateResult {
    return html`<h2 class="section">Memory</h2>
      <ul class="panel" aria-label="Memory">${[...live.panes.values()].map(renderAlert)}</ul>`;
  }

  protected override updated(): void {
    noticeShifts();
  }

  static override styles = [
    viewStyles,
    css`
      :host { display: contents; }
      li.row { align-items: start; overflow-wrap: anywhere; }
      li > .icon { margin-top: 2px; color: var(--error); }
      a { color: inherit; font-weight: 650; text-decoration: none; }
      a:hover { text-decoration: underline; }
      button { margin: -10px -10px 0 0; }
    `,
  ];
}

function renderAlert(pane: Pane): TemplateResult | typeof nothing {
  const { uid, memory_alert: alert } = pane;
  if (!alert) return nothing;
  const dismiss = () => attempt('Not dismissed', dismissMemoryAlert(access.client, uid, alert.at));
  const button = html`<button class="quiet square" aria-label="Dismiss the memory alert of ${labelOf(pane)}" title="Dismiss"
    @click=${dismiss}>${icon('close')}</button>`;
  return html`<li class="row">
    ${icon('alert')}
    <div class="grow">
      <p><a href=${paneHref(uid)}>${labelOf(pane)}</a> <time class="note" datetime=${alert.at}>${clockTime(alert.at)}</time></p>
      <p>${revealHidden(alert.text)}</p>
    </div>
    ${access.readOnly ? nothing : button}
  </li>`;
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-memory-alerts': MemoryAlerts;
  }
}
