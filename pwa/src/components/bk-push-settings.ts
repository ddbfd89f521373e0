import type { NoticeKind, PushStatus } from '@beckon/shared/protocol/notify';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import { icon } from '@beckon/shared/ui/icons';
import { clockTime } from '@beckon/shared/ui/times';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement } from 'lit/decorators.js';
import { follow, live } from '../data/index.ts';
import { push } from '../data/push.ts';
import { OBSTACLES } from '../views/push-check.ts';
import './bk-quiet-hours.ts';
import type { QuietEvent } from './bk-quiet-hours.ts';
import { choice, choiceStyles } from './choice.ts';

const KINDS: readonly [NoticeKind | 'need' | 'budget', string, string][] = [
  ['question', 'Questions', 'With one reminder.'],
  ['error', 'Errors', 'Once, however many panes share one.'],
  ['turn', 'Finished turns', "With the agent's last words."],
  ['task', 'Tasks', 'Ready for review, or failed.'],
  ['possibly', 'Possibly waiting', 'After a minute.'],
  ['memory', 'Memory', 'A pane above the limit, or an out-of-memory kill.'],
  ['need', 'Conductor', 'When it needs you.'],
  ['budget', 'Budgets', 'At 80% and at 100%.'],
];

/** What this device is notified of, and how its last push fared. */
@customElement('bk-push-settings')
export class PushSettings extends LitElement {
  private wasLive: boolean | undefined;

  constructor() {
    super();
    follow(this, push, live);
  }

  protected override willUpdate(): void {
    const isLive = live.link === 'live';
    if (isLive && !this.wasLive) push.prepare().catch(() => {});
    this.wasLive = isLive;
  }

  protected override render(): TemplateResult {
    const { obstacle, status, fault } = push;
    if (obstacle) return html`<p class="part note">${OBSTACLES[obstacle]}</p>`;
    if (!status) return html`<p class="part note">These settings need a link to the relay.</p>`;
    const failure =
      status.last?.failure && `The push at ${clockTime(status.last.at)} failed. ${status.last.failure}`;
    return html`
      ${status.subscribed ? this.renderChoices(status) : nothing}
      <div class="part stack">
        ${status.subscribed ? this.renderTest(status) : this.renderOff()}
        ${fault || failure ? html`<p class="note bad" role="alert">${fault || failure}</p>` : nothing}
      </div>
    `;
  }

  private renderOff(): TemplateResult {
    return html`<div class="row">
      <p class="grow note">Hear of what waits while you are away. Nothing buzzes while you are at the desk.</p>
      <button class="primary" ?disabled=${push.isBusy || !push.canTurnOn} @click=${() => push.turnOn()}>
        ${icon('bell')} Turn on
      </button>
    </div>`;
  }

  private renderTest({ last }: PushStatus): TemplateResult {
    const accepted =
      last && !last.failure && `The push service accepted the last push at ${clockTime(last.at)}.`;
    return html`
      <div class="row">
        <button class="grow" ?disabled=${push.isBusy} @click=${() => push.test()}>Send a test</button>
        <button class="grow" ?disabled=${push.isBusy} @click=${() => push.turnOff()}>Turn off</button>
      </div>
      ${accepted ? html`<p class="note" role="status">${accepted}</p>` : nothing}
    `;
  }

  private renderChoices({ preferences }: PushStatus): TemplateResult {
    const { hide_text, quiet } = preferences;
    const kinds = KINDS.map(([kind, title, detail]) =>
      choice(title, detail, preferences[kind], (isOn) => push.choose({ [kind]: isOn })),
    );
    const hide = (isOn: boolean) => push.choose({ hide_text: isOn });
    const hush = ({ detail }: QuietEvent) => push.choose(detail);
    return html`
      <div class="choices">${kinds}</div>
      <div class="choices">
        ${choice('Keep text off the lock screen', 'No names, no words and no buttons.', hide_text, hide)}
        <bk-quiet-hours .hours=${quiet} @bk-quiet=${hush}></bk-quiet-hours>
      </div>
    `;
  }

  static override styles = [
    baseStyles,
    choiceStyles,
    css`
      .part { padding: 12px 14px; }
      .choices { padding: 6px 14px; border-bottom: 1px solid var(--border); }
      .primary { flex: none; }
    `,
  ];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-push-settings': PushSettings;
  }
}
