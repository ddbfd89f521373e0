import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { DESK_LABELS, DESK_TARGETS } from '../src/client/desk.ts';
import type { DeskTarget } from '../src/protocol/desk.ts';
import type { Pane } from '../src/protocol/pane.ts';
import { baseStyles } from './base-styles.ts';
import { emit } from './emit.ts';
import { iconOf } from './icons.ts';
import { labelOf, stateOf } from './pane-words.ts';

const ICONS: Record<DeskTarget, string> = {
  terminal: 'm4.5 6.5 6 5.5-6 5.5M13 18h7',
  editor: 'm7.5 7-5 5 5 5m9-10 5 5-5 5M13.7 5l-3.4 14',
};

/** The ways back to the desk. Its owner handles `bk-open-desk`. */
@customElement('bk-desk-buttons')
export class DeskButtons extends LitElement {
  @property({ attribute: false }) pane!: Pane;
  /** Icons alone, for a row that is short of room. A detached session keeps its words. */
  @property({ type: Boolean }) compact = false;

  protected override render(): TemplateResult[] {
    return DESK_TARGETS.map((target) => this.renderButton(target));
  }

  private renderButton(target: DeskTarget): TemplateResult {
    const { pane } = this;
    const reopens = target === 'terminal' && stateOf(pane) === 'away';
    const label = reopens ? 'Reopen terminal' : DESK_LABELS[target];
    const isBare = this.compact && !reopens;
    return html`<button class=${reopens ? '' : isBare ? 'quiet square' : 'quiet words'} aria-label="${label}: ${labelOf(pane)}"
      title=${label} @click=${() => emit(this, 'bk-open-desk', target)}>${iconOf(ICONS[target])} ${isBare ? nothing : label}</button>`;
  }

  static override styles = [
    baseStyles,
    css`
      :host { display: flex; flex: none; font-size: var(--size-s); }
      button { gap: 6px; white-space: nowrap; outline-offset: -2px; }
      button:not(.quiet) { margin-right: 6px; padding: 0 12px; }
      button.quiet.words { padding: 0 10px; font-weight: 400; }
    `,
  ];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-desk-buttons': DeskButtons;
  }
  interface HTMLElementEventMap {
    'bk-open-desk': CustomEvent<DeskTarget>;
  }
}
