import type { Pane } from '@beckon/shared/protocol/pane';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import { paneHeading, paneHeadingStyles } from '@beckon/shared/ui/pane-heading';
import { canBeTypedInto, labelOf } from '@beckon/shared/ui/pane-words';
import { TapGuard } from '@beckon/shared/ui/tap-guard';
import { css, html, LitElement, type TemplateResult } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { access, follow, wavedScreens } from '../data/index.ts';
import { paneHref } from '../router.ts';
import { deskButtons } from './desk-buttons.ts';
import { explain, lastLines } from './on-demand.ts';
import { revealButton } from './question.ts';

/** A pane that may be asking something that Beckon could not read. */
@customElement('bk-possibly-card')
export class PossiblyCard extends LitElement {
  @property({ attribute: false }) pane!: Pane;
  private readonly guard = new TapGuard(
    this,
    () => this.pane.screen_id,
    () => this.renderRoot.querySelector('button'),
  );

  constructor() {
    super();
    follow(this, access);
  }

  protected override render(): TemplateResult {
    const { pane } = this;
    const hasScreen = canBeTypedInto(pane);
    const href = paneHref(pane.uid, hasScreen ? { tab: 'screen', keys: 1 } : {});
    return html`<article class="stack" aria-label="Possibly waiting: ${labelOf(pane)}">
      ${paneHeading(pane, href)}
      ${hasScreen ? lastLines(pane) : html`<p>${pane.summary || 'It waits for something that only its own program can take.'}</p>`}
      ${revealButton(pane, this.guard.settling)}
      <div class="actions">
        <a class="button" href=${href} ?hidden=${!hasScreen}>Screen and keys</a>
        <button class="quiet" ?disabled=${this.guard.settling}
          @click=${() => wavedScreens.set(pane.uid, pane.screen_id)}>Not a question</button>
        <button class="quiet wrong" ?hidden=${!hasScreen} @click=${() => explain(pane)}>Wrong?</button>
      </div>
      ${deskButtons(pane)}
    </article>`;
  }

  static override styles = [
    baseStyles,
    paneHeadingStyles,
    css`
      :host { padding: 8px 14px 14px; border: 1px solid var(--border); border-radius: var(--radius-l); background: var(--surface); }
      .actions { gap: 4px 0; font-size: var(--size-s); }
      .actions > :is(.button, button.quiet) { padding: 0 9px; }
      bk-desk-buttons { margin: -6px 0 -12px -10px; }
      .actions > [hidden] + .quiet { margin: -8px 0 -8px -9px; }
      .wrong { margin: 0 -9px 0 auto; font-weight: 400; }
    `,
  ];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-possibly-card': PossiblyCard;
  }
}
