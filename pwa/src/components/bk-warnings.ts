import { baseStyles } from '@beckon/shared/ui/base-styles';
import { icon } from '@beckon/shared/ui/icons';
import { css, html, LitElement, type TemplateResult } from 'lit';
import { customElement } from 'lit/decorators.js';
import { drafts, follow, live } from '../data/index.ts';

/** Whatever may keep a question from showing or a draft from lasting. */
@customElement('bk-warnings')
export class Warnings extends LitElement {
  constructor() {
    super();
    follow(this, live, drafts);
  }

  protected override render(): TemplateResult {
    const warnings = live.sources
      .filter(({ state }) => state === 'failing')
      .map(({ name, message = '' }) => `Cannot watch “${name}”, so its questions may be missing. ${message}`);
    warnings.push(...live.ruleFaults);
    if (live.refusal) warnings.push(`The relay refuses this page. ${live.refusal}`);
    if (drafts.unsaved) warnings.push('This browser is not saving drafts. They will be gone after a reload.');
    return html`${warnings.map((text) => html`<p class="row" role="alert">${icon('alert')}<span>${text}</span></p>`)}`;
  }

  static override styles = [
    baseStyles,
    css`
      :host { flex: none; max-height: 30%; overflow-y: auto; }
      p { padding: 10px 16px; background: color-mix(in srgb, var(--error) 12%, var(--background)); font-size: var(--size-s); overflow-wrap: anywhere; }
      .icon { color: var(--error); }
    `,
  ];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-warnings': Warnings;
  }
}
