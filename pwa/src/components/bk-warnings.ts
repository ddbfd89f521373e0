import { baseStyles } from '@beckon/shared/ui/base-styles';
import { icon } from '@beckon/shared/ui/icons';
import { sourceWarnings } from '@beckon/shared/ui/source-words';
import { clockTime } from '@beckon/shared/ui/times';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement } from 'lit/decorators.js';
import { abilities, drafts, follow, live, preferences, replies } from '../data/index.ts';
import { router } from '../router.ts';

/** Whatever may keep a question from showing or a draft from lasting, and news of the app itself. */
@customElement('bk-warnings')
export class Warnings extends LitElement {
  constructor() {
    super();
    follow(this, abilities, live, drafts, preferences, replies, router);
  }

  protected override render(): TemplateResult {
    const warnings = sourceWarnings(live.sources);
    warnings.push(...live.ruleFaults);
    if (live.refusal) warnings.push(`The relay refuses this page. ${live.refusal}`);
    if (drafts.unsaved) warnings.push('This browser is not saving drafts. They will be gone after a reload.');
    if (live.link === 'login') {
      const shown = live.heardAt === undefined ? '' : ` What you see is as of ${clockTime(live.heardAt)}.`;
      warnings.push(`The sign-in in front of the relay has expired.${shown} Queued replies are kept.`);
    }
    return html`
      ${warnings.map((text) => html`<p class="row" role="alert">${icon('alert')}<span>${text}</span></p>`)}
      ${!isSecureContext && !preferences.values.knowsOfHttps && router.route.view === 'inbox' ? renderPlainHttp() : nothing}
      ${abilities.update ? renderUpdate(abilities.update) : nothing}
    `;
  }

  static override styles = [
    baseStyles,
    css`
      :host { flex: none; max-height: 30%; overflow-y: auto; }
      p { padding: 10px 16px; background: color-mix(in srgb, var(--error) 12%, var(--background)); font-size: var(--size-s); overflow-wrap: anywhere; }
      p.news { padding-block: 0; padding-right: 8px; border-bottom: 1px solid var(--border); background: var(--surface); }
      .news span { padding: 6px 0; }
      .news button.quiet:not(.square) { color: var(--link); }
      p > .icon { color: var(--error); }
    `,
  ];
}

function renderPlainHttp(): TemplateResult {
  const dismiss = () => preferences.choose('knowsOfHttps', true);
  return html`<p class="row news">
    <span class="grow">Without HTTPS, Beckon cannot start offline or notify you. <a href="#/https">How to get it</a></span>
    <button class="quiet square" aria-label="Dismiss the note on HTTPS" @click=${dismiss}>${icon('close')}</button>
  </p>`;
}

function renderUpdate(update: () => void): TemplateResult {
  // Drafts and the outbox are stored, so a reload loses neither. Where they are not, it must wait.
  const wouldLose = drafts.unsaved || replies.all().some(({ id }) => !replies.store.isSaved(id));
  return html`<p class="row news" role="status">
    <span class="grow">A new version of Beckon is ready.</span>
    <button class="quiet" ?disabled=${wouldLose} @click=${update}>Reload</button>
  </p>`;
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-warnings': Warnings;
  }
}
