import { messageOf } from '@beckon/shared/client/errors';
import { SERVICE_NAMES } from '@beckon/shared/notify/chat-services';
import type { ChatFaultStatus, ChatPreferences, ChatStatus } from '@beckon/shared/protocol/chats';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import { emit } from '@beckon/shared/ui/emit';
import { icon } from '@beckon/shared/ui/icons';
import { clockTime } from '@beckon/shared/ui/times';
import { css, html, LitElement, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { confirmed } from '../components/bk-dialog.ts';
import '../components/bk-quiet-hours.ts';
import type { QuietEvent } from '../components/bk-quiet-hours.ts';
import { choice, choiceStyles } from '../components/choice.ts';
import { access, follow } from '../data/index.ts';
import { ownTimeZone } from '../data/push-shown.ts';
import { toasts } from '../toasts.ts';
import { chats } from './data.ts';
import { codeStep, tokenSteps } from './steps.ts';

const KINDS = [
  ['question', 'Questions', 'With their buttons, and one reminder.'],
  ['possibly', 'Possibly waiting', 'After a minute.'],
  ['error', 'Errors', 'Once, however many panes share one.'],
  ['task', 'Tasks', 'Ready for review, or failed.'],
  ['approval', 'Automatic approvals', 'By a rule, or by the conductor.'],
  ['need', 'Conductor', 'When it needs you.'],
  ['budget', 'Budgets', 'At 80% and at 100%.'],
  ['heartbeat', 'Heartbeat summaries', 'What the conductor has found.'],
  ['turn', 'Finished turns', "With the agent's last words."],
  ['memory', 'Memory', 'A pane above the limit, or an out-of-memory kill.'],
] as const;

const SIGNS = {
  off: ['optional', 'idle'],
  unlinked: ['warn', 'alert'],
  connecting: ['optional', 'running'],
  connected: ['good', 'done'],
  failing: ['bad', 'alert'],
} as const;

/** One service: its guided set-up, what is wrong with it, and what its chat is told. */
@customElement('bk-chat-service')
export class ChatServiceSettings extends LitElement {
  @property({ attribute: false }) status!: ChatStatus;
  @state() private asksForToken = false;
  @state() private isBusy = false;
  @state() private refusal = '';
  /** Choices that are on their way to the relay. */
  @state() private chosen: Partial<ChatPreferences> = {};
  private expiry: number | undefined;

  constructor() {
    super();
    follow(this, access);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    clearTimeout(this.expiry);
  }

  /** No event says that a code has run out. */
  protected override updated(changed: PropertyValues): void {
    if (!changed.has('status')) return;
    clearTimeout(this.expiry);
    const { code } = this.status;
    const waitMs = code && Math.max(5000, Date.parse(code.expires_at) - Date.now());
    if (waitMs) this.expiry = window.setTimeout(() => emit(this, 'bk-chat-changed', undefined), waitMs);
  }

  private get name(): string {
    return SERVICE_NAMES[this.status.service];
  }

  protected override render(): TemplateResult {
    const { state, faults } = this.status;
    const [tone, sign] = SIGNS[state];
    const mayChange = access.session?.scope === 'write';
    const setUp = html`<button aria-label="Set up ${this.name}" @click=${() => this.askForToken(true)}>Set up</button>`;
    return html`<section class="stack" aria-label=${this.name}>
      <div class="row head">
        <span class=${tone}>${icon(sign)}</span>
        <div class="grow"><p>${this.name}</p><p class="note">${summaryOf(this.status)}</p></div>
        ${mayChange && state === 'off' && !this.asksForToken ? setUp : nothing}
      </div>
      ${faults.map(renderFault)}
      ${mayChange ? this.renderControls() : nothing}
    </section>`;
  }

  private renderControls(): TemplateResult | typeof nothing {
    const { state, code, preferences, service, in_config, faults } = this.status;
    if (this.asksForToken) return this.renderTokenForm();
    if (state === 'off') return nothing;
    const act = (label: string, click: () => unknown, look = '') =>
      html`<button class=${look} ?disabled=${this.isBusy} @click=${click}>${label}</button>`;
    const ownsToken = !in_config.includes('token');
    const ownsChat = preferences && !in_config.includes('chat');
    return html`
      ${code ? codeStep(this.status, code) : nothing}
      ${preferences ? this.renderChoices({ ...preferences, ...this.chosen }) : nothing}
      ${this.renderRefusal()}
      <div class="actions">
        ${preferences ? act('Send a test', () => this.test()) : nothing}
        ${preferences || code ? nothing : act('Get a code', () => this.take(chats.newCode(service)), 'primary')}
        ${ownsToken && faults.some(({ kind }) => kind === 'token') ? act('Change the token', () => this.askForToken(true)) : nothing}
        ${ownsToken || ownsChat ? act('Disconnect', () => this.disconnect(), 'quiet danger') : nothing}
      </div>
    `;
  }

  private renderTokenForm(): TemplateResult {
    return html`<form class="stack" @submit=${this.connect}>
      ${tokenSteps(this.status.service)}
      <p class="note">${this.name} will see your agents' questions and commands, and your answers.</p>
      ${this.renderRefusal()}
      <div class="actions">
        <button class="primary" ?disabled=${this.isBusy}>Connect</button>
        <button type="button" class="quiet" @click=${() => this.askForToken(false)}>Cancel</button>
      </div>
    </form>`;
  }

  private renderChoices(preferences: ChatPreferences): TemplateResult {
    const choose = async (patch: Partial<ChatPreferences>) => {
      const chosen = { ...this.chosen, ...patch };
      this.chosen = chosen;
      await this.take(chats.choose(this.status.service, patch));
      if (this.chosen === chosen) this.chosen = {};
    };
    const hush = ({ detail }: QuietEvent) => choose({ ...detail, time_zone: ownTimeZone() });
    return html`<details>
      <summary>What it is told</summary>
      ${KINDS.map(([kind, title, detail]) => choice(title, detail, preferences[kind], (isOn) => choose({ [kind]: isOn })))}
      <bk-quiet-hours .hours=${preferences.quiet} @bk-quiet=${hush}></bk-quiet-hours>
    </details>`;
  }

  /** A fault that stands above is not said twice. */
  private renderRefusal(): TemplateResult | typeof nothing {
    const isKnown =
      !this.asksForToken && this.status.faults.some(({ message }) => this.refusal.startsWith(message));
    return this.refusal && !isKnown ? html`<p class="note bad" role="alert">${this.refusal}</p>` : nothing;
  }

  private askForToken(isAsked: boolean): void {
    this.asksForToken = isAsked;
    this.refusal = '';
  }

  private async connect(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const { token = '', app_token } = Object.fromEntries(
      new FormData(event.target as HTMLFormElement),
    ) as Record<string, string>;
    if (await this.take(chats.setTokens(this.status.service, { token, app_token })))
      this.asksForToken = false;
  }

  private async test(): Promise<void> {
    if (await this.take(chats.test(this.status.service)))
      toasts.show({ label: 'Sent', detail: `A test to ${this.name}`, tone: 'good' });
  }

  private async disconnect(): Promise<void> {
    const body = 'The chat is told nothing more, and its buttons stop working.';
    if (await confirmed({ title: `Disconnect ${this.name}?`, body, action: 'Disconnect' }))
      await this.take(chats.remove(this.status.service));
  }

  /** Gives whether it was done. */
  private async take(request: Promise<ChatStatus>): Promise<boolean> {
    this.isBusy = true;
    try {
      this.status = await request;
      this.refusal = '';
    } catch (error) {
      this.refusal = messageOf(error);
    }
    this.isBusy = false;
    emit(this, 'bk-chat-changed', undefined);
    return this.refusal === '';
  }

  static override styles = [
    baseStyles,
    choiceStyles,
    css`
      section { padding: 12px 14px; }
      .head { gap: 12px; }
      .head > span { display: flex; font-size: 16px; }
      .optional { color: var(--secondary); }
      ol { display: grid; gap: 6px; padding-left: 24px; list-style: decimal; }
      form { max-width: 520px; }
      input[name] { margin-top: 4px; }
      .code { font: 600 var(--size-xl) var(--mono); letter-spacing: 0.08em; }
      summary { padding: 11px 0; cursor: pointer; }
      .fault { white-space: normal; font-size: var(--size-s); }
    `,
  ];
}

function summaryOf({ state, bot, chat, in_config }: ChatStatus): string {
  const source = in_config.length > 0 ? ' Set in config.yaml.' : '';
  if (state === 'off') return 'Not set up.';
  if (state === 'unlinked') return `No chat is linked yet.${source}`;
  if (state === 'connecting') return `Connecting…${source}`;
  return `${state === 'failing' ? 'Linked' : 'Connected'} to ${chat}${bot ? `, as @${bot}` : ''}.${source}`;
}

function renderFault({ message, fix, since }: ChatFaultStatus): TemplateResult {
  return html`<div class="inset fault" role="alert">
    <p class="bad">${message}</p>
    <p class="note">${fix}</p>
    <p class="note">Since ${clockTime(since)}</p>
  </div>`;
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-chat-service': ChatServiceSettings;
  }
  interface HTMLElementEventMap {
    'bk-chat-changed': CustomEvent<undefined>;
  }
}
