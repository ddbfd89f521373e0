import type { KeyName } from '@beckon/shared/protocol/keys';
import type { Pane } from '@beckon/shared/protocol/pane';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import '@beckon/shared/ui/bk-reply-field';
import type { ReplyField } from '@beckon/shared/ui/bk-reply-field';
import { canBeTypedInto, labelOf, stateOf } from '@beckon/shared/ui/pane-words';
import { PressHold } from '@beckon/shared/ui/press-hold';
import { TapGuard } from '@beckon/shared/ui/tap-guard';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, property, query, state } from 'lit/decorators.js';
import { replies } from '../data/index.ts';
import { confirmed } from './bk-dialog.ts';

type Key = readonly [name: KeyName | (string & {}), face: string, spoken?: string];

const MOVING_KEYS: readonly Key[] = [
  ['Escape', 'Esc'],
  ['Tab', 'Tab'],
  ['Left', '←', 'Left'],
  ['Up', '↑', 'Up'],
  ['Down', '↓', 'Down'],
  ['Right', '→', 'Right'],
  ['Enter', 'Enter'],
];

const OTHER_KEYS: readonly Key[] = [
  ['y', 'y'],
  ['n', 'n'],
  ['Space', 'Space'],
  ['BSpace', '⌫', 'Backspace'],
  ['BTab', '⇧Tab', 'Shift+Tab'],
  ['C-u', 'Ctrl-U'],
];

const DIGITS: readonly Key[] = [...'1234567890'].map((digit) => [digit, digit]);

/** The relay types by hand only into these. Ctrl-C also reaches any running program. */
export function takesKeys(pane: Pane): boolean {
  const state = stateOf(pane);
  if (!canBeTypedInto(pane) || pane.status === 'detached') return false;
  return pane.agent !== null || state === 'waiting' || state === 'maybe';
}

/** Keys pressed by hand. Each names the screen that was shown when the finger came down. */
@customElement('bk-key-bar')
export class KeyBar extends LitElement {
  @property({ attribute: false }) pane!: Pane;
  @property() screenId = '';
  @state() private typing = false;
  @query('bk-reply-field') private field?: ReplyField;
  private readonly hold = new PressHold(this);
  private readonly guard = new TapGuard(
    this,
    () => this.pane.prompt_id,
    () => this,
  );

  protected override shouldUpdate(): boolean {
    return !this.hold.pressed;
  }

  protected override render(): TemplateResult {
    const { pane, screenId } = this;
    const disabled = this.guard.settling;
    const key = ([
      name,
      face,
      spoken,
    ]: Key) => html`<button aria-label=${spoken ?? nothing} ?disabled=${disabled}
      @click=${() => replies.keys(pane, { screen_id: screenId, keys: [name] })}>${face}</button>`;
    const controlC = html`<button class="danger" ?disabled=${disabled} @click=${this.pressControlC}>Ctrl-C</button>`;
    if (!takesKeys(pane)) return html`<div class="keys">${controlC}</div>`;
    return html`
      <div class="board" role="group" aria-label="Keys">
        <div class="keys">${MOVING_KEYS.map(key)} ${pane.agent ? this.renderStop() : nothing}</div>
        <div class="keys">${OTHER_KEYS.map(key)} ${controlC}</div>
        <div class="keys digits">${DIGITS.map(key)}</div>
      </div>
      ${stateOf(pane) === 'maybe' && !pane.composer ? this.renderField(screenId) : nothing}
    `;
  }

  /** Always there for an agent, so that no key moves when it starts or stops working. */
  private renderStop(): TemplateResult {
    const { pane } = this;
    return html`<button class="danger" ?disabled=${this.guard.settling || pane.status !== 'running'}
      @click=${() => replies.interrupt(pane)}>Stop</button>`;
  }

  /** Beckon cannot tell what is being asked for. It may be a password, so no draft is stored. */
  private renderField(screenId: string): TemplateResult {
    const type = async ({ detail: text }: CustomEvent<string>) => {
      this.typing = true;
      const fate = (await replies.keys(this.pane, { screen_id: screenId, text, keys: ['Enter'] }))?.fate;
      this.typing = false;
      if (this.field && (fate?.state === 'confirmed' || fate?.state === 'delivered')) this.field.value = '';
    };
    return html`<bk-reply-field label="Text to type into ${labelOf(this.pane)}" placeholder="Text, sent with Enter"
      ?locked=${this.typing} @bk-send=${type}></bk-reply-field>`;
  }

  private async pressControlC(): Promise<void> {
    // Taken before the confirmation, so that Ctrl-C cannot reach what starts or opens meanwhile.
    const { pane, screenId } = this;
    const body = 'It stops the running program, and can make an agent quit.';
    if (!(await confirmed({ title: `Send Ctrl-C to ${labelOf(pane)}?`, body, action: 'Send Ctrl-C' })))
      return;
    await replies.keys(pane, { screen_id: screenId, keys: ['C-c'] });
  }

  static override styles = [
    baseStyles,
    css`
      :host { display: grid; grid-template-columns: minmax(0, 1fr); gap: 8px; }
      .board { display: flex; flex-wrap: wrap; gap: 5px 12px; }
      .keys { display: flex; flex: 1 1 340px; gap: 4px; min-width: 0; }
      button { flex: 1 1 auto; min-width: 0; padding: 0; border-radius: 8px; font-size: var(--size-s); white-space: nowrap; }
      .keys:not(.digits) button { min-width: 28px; }
      @media (min-width: 768px) and (pointer: fine) {
        .keys { flex-basis: auto; }
        button { min-width: 26px; min-height: 34px; padding: 0 4px; }
      }
    `,
  ];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-key-bar': KeyBar;
  }
}
