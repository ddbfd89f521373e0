import type { Continuation, Pane } from '@beckon/shared/protocol/pane';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import { type FateWords, fateWords } from '@beckon/shared/ui/fate';
import { noticeShifts, TapGuard } from '@beckon/shared/ui/tap-guard';
import { clockTime } from '@beckon/shared/ui/times';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, property, query, state } from 'lit/decorators.js';
import { access, follow, relay } from '../data/index.ts';
import { attempt, toasts } from '../toasts.ts';

const HOUR_MS = 60 * 60 * 1000;

/** When a usage limit resets, the offer to continue then, and what became of that. */
@customElement('bk-usage-limit')
export class UsageLimit extends LitElement {
  @property({ attribute: false }) pane!: Pane;
  /** What the time field starts with, while it is open. */
  @state() private proposed: string | undefined;
  @state() private busy = false;
  @query('input') private input?: HTMLInputElement;
  private readonly guard = new TapGuard(
    this,
    () => `${this.pane.turn_id} ${this.pane.continuation?.state}`,
    () => this,
  );

  constructor() {
    super();
    follow(this, access);
  }

  private get disabled(): boolean {
    return this.busy || this.guard.settling;
  }

  protected override render(): TemplateResult {
    const { usage_limit: limit, continuation } = this.pane;
    const isOpen = continuation?.state === 'scheduled' || continuation?.state === 'sending';
    return html`
      ${limit ? html`<p><strong>Usage limit.</strong> ${resetWords(limit.resets_at)}</p>` : nothing}
      ${continuation ? this.renderContinuation(continuation) : nothing}
      ${limit && !isOpen && !access.noFreeInput ? this.renderOffer(limit.resets_at) : nothing}
    `;
  }

  protected override updated(): void {
    noticeShifts();
  }

  private renderContinuation(continuation: Continuation): TemplateResult {
    const { label, detail, tone } = outcomeWords(continuation);
    const { state } = continuation;
    const remove = html`<button ?disabled=${this.disabled} @click=${() => this.removeContinuation(state)}>${state === 'scheduled' ? 'Cancel' : 'Dismiss'}</button>`;
    return html`<div class="row">
      <p class="grow note" role="status"><strong class=${tone}>${label}.</strong> ${detail}</p>
      ${access.readOnly || state === 'sending' ? nothing : remove}
    </div>`;
  }

  private renderOffer(resetsAt: string | undefined): TemplateResult {
    const { disabled, proposed } = this;
    const pick = () => {
      this.proposed = fieldTime(resetsAt ? Date.parse(resetsAt) : Date.now() + HOUR_MS);
    };
    if (proposed === undefined) {
      return html`<div class="actions">
        <button ?disabled=${disabled} @click=${resetsAt ? () => this.schedule() : pick}>Continue after the reset</button>
        ${resetsAt ? html`<button class="quiet" ?disabled=${disabled} @click=${pick}>Other time</button>` : nothing}
      </div>`;
    }
    const submit = (event: Event) => {
      event.preventDefault();
      return this.schedule(new Date(this.input?.value ?? '').toISOString());
    };
    return html`<form class="row" @submit=${submit}>
      <input type="datetime-local" aria-label="When to continue" required min=${fieldTime(Date.now())} .value=${proposed} />
      <button ?disabled=${disabled}>Schedule</button>
    </form>`;
  }

  private async schedule(at?: string): Promise<void> {
    const { uid, turn_id } = this.pane;
    this.busy = true;
    if (await attempt('Not scheduled', relay.continueLater(uid, { turn_id, at }))) this.proposed = undefined;
    this.busy = false;
  }

  private async removeContinuation(shown: Continuation['state']): Promise<void> {
    const removal = relay.removeContinuation(this.pane.uid).then((removed) => {
      if (shown !== 'scheduled' || removed.state === 'scheduled') return;
      toasts.show({ label: 'Too late to cancel', detail: outcomeWords(removed).label, tone: 'bad' });
    });
    this.busy = true;
    await attempt(shown === 'scheduled' ? 'Not cancelled' : 'Not dismissed', removal);
    this.busy = false;
  }

  static override styles = [
    baseStyles,
    css`
      :host { display: grid; grid-template-columns: minmax(0, 1fr); gap: 8px; font-size: var(--size-s); }
      .actions { gap: 0; }
      .actions button { padding: 0 10px; }
      button.quiet { margin-right: -10px; }
      form { max-width: 360px; }
      .plain { color: var(--text); }
    `,
  ];
}

function resetWords(resetsAt: string | undefined): string {
  if (!resetsAt) return 'The agent does not say when it resets.';
  return `It ${Date.parse(resetsAt) > Date.now() ? 'resets' : 'has reset'} at ${clockTime(resetsAt)}.`;
}

function outcomeWords({ state, at, text, reason }: Continuation): FateWords {
  const what = `“${text}”`;
  if (state === 'scheduled') {
    return { label: `Continues at ${clockTime(at)}`, detail: `The relay will send ${what}`, tone: 'plain' };
  }
  if (state === 'confirmed') return { label: 'Continued', detail: `The relay sent ${what}`, tone: 'good' };
  const words = fateWords('message', { state: state === 'dropped' ? 'refused' : state, reason });
  return { ...words, detail: `${words.detail} It was due at ${clockTime(at)}: ${what}` };
}

/** A local time, as a datetime-local field holds it. */
function fieldTime(instant: number): string {
  return new Date(instant - new Date(instant).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-usage-limit': UsageLimit;
  }
}
