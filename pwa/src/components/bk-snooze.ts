import type { Pane } from '@beckon/shared/protocol/pane';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import { clockTime } from '@beckon/shared/ui/times';
import { css, html, LitElement, type TemplateResult } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { access } from '../data/index.ts';
import { attempt } from '../toasts.ts';

const SPANS = [
  [15, '15 min'],
  [60, '1 hour'],
  [480, '8 hours'],
] as const;

/** Puts off a pane's notifications, on every device. */
@customElement('bk-snooze')
export class Snooze extends LitElement {
  @property({ attribute: false }) pane!: Pane;

  protected override render(): TemplateResult {
    const until = this.pane.snoozed_until;
    if (until && Date.parse(until) > Date.now()) {
      return html`<div class="row">
        <p class="grow note">No notifications until ${clockTime(until)}</p>
        <button @click=${() => this.snooze(0)}>End snooze</button>
      </div>`;
    }
    return html`<div class="row" role="group" aria-label="Snooze notifications">
      <p class="note">Snooze</p>
      ${SPANS.map(([minutes, label]) => html`<button class="grow" @click=${() => this.snooze(minutes)}>${label}</button>`)}
    </div>`;
  }

  private snooze(minutes: number): Promise<boolean> {
    return attempt('Not changed', access.client.snooze(this.pane.uid, minutes));
  }

  static override styles = [
    baseStyles,
    css`
      .row { max-width: 420px; }
      p { margin-right: 8px; }
      button.grow { padding: 0 6px; }
    `,
  ];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-snooze': Snooze;
  }
}
