import { messageOf } from '@beckon/shared/client/errors';
import { conductorStateWords } from '@beckon/shared/conductor/words';
import type { ConductorStatus } from '@beckon/shared/protocol/conductor';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import { clockTime } from '@beckon/shared/ui/times';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { confirmed } from '../components/bk-dialog.ts';
import { questionCard } from '../components/question.ts';
import { access, drafts, follow, live, replies } from '../data/index.ts';
import { hrefOf, paneHref } from '../router.ts';
import { toasts } from '../toasts.ts';
import { conductorRequests } from './requests.ts';

const ABOUT = `An agent that minds your other agents while you are away. It reads what has changed, handles what \
you allow, and alerts you for the rest. It has no shell and no files.`;

/** Whether the conductor runs and what it may do, with the buttons that change that. */
@customElement('bk-conductor-state')
export class ConductorState extends LitElement {
  @property({ attribute: false }) status!: ConductorStatus;
  @state() private isBusy = false;
  @state() private fault = '';

  constructor() {
    super();
    follow(this, access, drafts, live, replies);
  }

  protected override render(): TemplateResult {
    const { state, problem, warnings, uid, agent } = this.status;
    const isOn = state !== 'stopped' && state !== 'failed';
    const pane = live.panes.get(uid ?? '');
    const troubles = new Set([problem, this.fault].filter(Boolean));
    return html`
      <div class="row">
        <span class="dot ${problem ? 'failed' : state}"></span><h2 class="grow">${conductorStateWords(this.status)}</h2>
        ${pane ? html`<a class="note" href=${paneHref(pane.uid)}>${isOn ? `Its pane (${agent})` : 'Its last pane'}</a>` : nothing}
      </div>
      <p class="note">${isOn ? this.heartbeatWords() : ABOUT} ${this.renderRights()}</p>
      ${[...troubles].map((trouble) => html`<p class="note bad" role="alert">${trouble}</p>`)}
      ${warnings.map((warning) => html`<p class="note warn">${warning}</p>`)}
      ${state === 'asking' && pane?.prompt_id ? questionCard(pane, { bare: true }) : nothing}
      ${access.noFreeInput ? html`<p class="note">${access.noFreeInput}</p>` : this.renderButtons(isOn)}
    `;
  }

  private heartbeatWords(): string {
    const { heartbeat_minutes: minutes, next_check_at: next } = this.status;
    return next
      ? `It checks every ${minutes} min, next at ${clockTime(next)}.`
      : 'It checks only when you ask.';
  }

  private renderRights(): TemplateResult {
    const granted = Object.keys(this.status.may).filter((project) => this.status.may[project]?.length);
    const where = granted.length > 3 ? `${granted.length} projects` : granted.join(', ');
    const words = granted.length > 0 ? `act in ${where}` : 'only read and escalate';
    return html`It may <a href=${hrefOf('conductor', { tab: 'policy' })}>${words}</a>.`;
  }

  private renderButtons(isOn: boolean): TemplateResult {
    const disabled = this.isBusy || live.isDown;
    if (isOn) {
      return html`<div class="actions">
        <button ?disabled=${disabled} @click=${this.check}>Check now</button>
        <button class="quiet" ?disabled=${disabled} @click=${this.stop}>Stop</button>
      </div>`;
    }
    return html`<div class="actions">
      <button class="primary" ?disabled=${disabled} @click=${() => this.ask(() => conductorRequests.start(false))}>
        Start the conductor
      </button>
      <button class="quiet" ?hidden=${!this.status.has_context} ?disabled=${disabled} @click=${this.startAfresh}>Start afresh</button>
    </div>`;
  }

  private check(): Promise<void> {
    return this.ask(async () => {
      const { changed } = await conductorRequests.check();
      if (!changed) toasts.show({ label: 'Nothing has changed', detail: 'No model call was made.' });
    });
  }

  private async stop(): Promise<void> {
    const { state, queued } = this.status;
    const body = 'It is not done with what it was sent. Whatever still waits for it is dropped.';
    const isAtWork = state === 'working' || queued > 0;
    if (isAtWork && !(await confirmed({ title: 'Stop the conductor?', body, action: 'Stop' }))) return;
    await this.ask(conductorRequests.stop);
  }

  private async startAfresh(): Promise<void> {
    const body = 'It begins a new conversation. Its notes and its log stay.';
    if (await confirmed({ title: 'Start afresh?', body, action: 'Start' }))
      await this.ask(() => conductorRequests.start(true));
  }

  private async ask(request: () => Promise<unknown>): Promise<void> {
    this.isBusy = true;
    this.fault = await request().then(() => '', messageOf);
    this.isBusy = false;
  }

  static override styles = [
    baseStyles,
    css`
      :host { display: grid; flex: none; grid-template-columns: minmax(0, 1fr); gap: 10px; }
      h2 { font-size: var(--size-l); }
      a.note { color: var(--link); }
      p { white-space: pre-line; }
      .dot { flex: none; width: 10px; height: 10px; border-radius: 50%; background: var(--field-border); }
      .idle, .working { background: var(--success); }
      .asking, .starting { background: var(--waiting-fill); }
      .failed { background: var(--error); }
    `,
  ];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-conductor-state': ConductorState;
  }
}
