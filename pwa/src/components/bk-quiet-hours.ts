import type { QuietHours } from '@beckon/shared/protocol/notify';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import { emit } from '@beckon/shared/ui/emit';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { choice, choiceStyles } from './choice.ts';

const NIGHT: QuietHours = { from: '22:00', to: '07:00' };

/** The switch for quiet hours, and their two times. */
@customElement('bk-quiet-hours')
export class QuietHoursField extends LitElement {
  @property({ attribute: false }) hours: QuietHours | null = null;
  /** As they are being edited, while they cannot be saved. */
  @state() private unsaved: QuietHours | undefined;

  protected override render(): TemplateResult {
    const hush = (isOn: boolean) => this.choose(isOn ? NIGHT : null);
    return html`
      ${choice('Quiet hours', 'What still waits comes afterwards.', this.hours !== null, hush)}
      ${this.hours ? this.renderHours(this.unsaved ?? this.hours) : nothing}
    `;
  }

  private renderHours(hours: QuietHours): TemplateResult {
    const field = (end: keyof QuietHours, label: string) => {
      const change = ({ target }: Event) =>
        this.choose({ ...hours, [end]: (target as HTMLInputElement).value });
      return html`<label class="grow note">${label}<input type="time" .value=${hours[end]} @change=${change} /></label>`;
    };
    return html`
      <div class="row hours">${field('from', 'From')} ${field('to', 'Until')}</div>
      ${this.unsaved ? html`<p class="note bad hours" role="alert">Not saved. Give two different times.</p>` : nothing}
    `;
  }

  private choose(quiet: QuietHours | null): void {
    const isUsable = !quiet || (quiet.from && quiet.to && quiet.from !== quiet.to);
    this.unsaved = isUsable ? undefined : quiet;
    if (isUsable) emit(this, 'bk-quiet', { quiet });
  }

  static override styles = [
    baseStyles,
    choiceStyles,
    css`.hours { max-width: 380px; padding: 0 0 8px 32px; }`,
  ];
}

export type QuietEvent = CustomEvent<{ quiet: QuietHours | null }>;

declare global {
  interface HTMLElementTagNameMap {
    'bk-quiet-hours': QuietHoursField;
  }
  interface HTMLElementEventMap {
    'bk-quiet': QuietEvent;
  }
}
