import { isLoopback } from '@beckon/shared/client/addresses';
import type { ProxiedProvider } from '@beckon/shared/protocol/api-proxy';
import type { HooksStatus } from '@beckon/shared/protocol/hooks';
import type { SourceStatus } from '@beckon/shared/protocol/pane';
import { isEmptyWorkspace } from '@beckon/shared/protocol/workspace-source';
import { icon } from '@beckon/shared/ui/icons';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import '../chats/bk-chat-settings.ts';
import { demoIsRunning } from '../components/bk-demo-button.ts';
import '../components/automation/bk-automation-settings.ts';
import '../components/bk-detection-settings.ts';
import '../components/bk-devices.ts';
import '../components/bk-quick-reply-settings.ts';
import '../components/bk-editor-download.ts';
import '../components/bk-extension-download.ts';
import '../components/bk-storage.ts';
import { abilities, access, follow, live, preferences, relay } from '../data/index.ts';
import { installCheck } from './install-check.ts';
import '../components/bk-push-settings.ts';
import { push } from '../data/push.ts';
import { viewStyles } from '../view-styles.ts';
import { type Check, hooksCheck } from './hooks-check.ts';
import { proxyChecks } from './proxy-checks.ts';
import { pushChecks } from './push-check.ts';

const SIGNS = {
  ok: ['good', 'In order', 'done'],
  amiss: ['warn', 'Note', 'alert'],
  optional: ['optional', 'Optional', 'idle'],
} as const;

const THEMES = [
  ['dark', 'Dark'],
  ['light', 'Light'],
  ['system', 'System'],
] as const;

/** The state of the set-up, the paired devices and the theme. */
@customElement('bk-settings')
export class SettingsView extends LitElement {
  @state() private hooks: HooksStatus | undefined;
  @state() private providers: ProxiedProvider[] | undefined;

  constructor() {
    super();
    follow(this, abilities, access, push, live, preferences);
  }

  override connectedCallback(): void {
    super.connectedCallback();
    void this.loadChecks();
  }

  /** Out of reach, their rows are left out: the app says so elsewhere. They come together, so the page moves once. */
  private async loadChecks(): Promise<void> {
    [this.hooks, this.providers] = await Promise.all([
      relay.hooks().catch(() => undefined),
      access.client.call<ProxiedProvider[]>('GET', 'proxy/providers').catch(() => undefined),
    ]);
  }

  protected override render(): TemplateResult {
    const checks = [
      connectionCheck(),
      installCheck(),
      ...live.sources.filter((source) => !isEmptyWorkspace(source)).map(sourceCheck),
      ...(access.session ? [inputCheck()] : []),
      ...pushChecks(),
      ...(this.hooks ? [hooksCheck(this.hooks)] : []),
      ...(this.providers ? proxyChecks(this.providers) : []),
    ];
    return html`<div class="scroll"><div class="column">
      <h2 class="section">Checklist</h2>
      <ul class="panel">${checks.map(renderCheck)}</ul>
      <h2 class="section">Notifications</h2>
      <bk-push-settings class="panel"></bk-push-settings>
      <h2 class="section">Telegram and Slack</h2>
      <bk-chat-settings class="panel"></bk-chat-settings>
      <h2 class="section">Quick replies</h2>
      <bk-quick-reply-settings class="panel"></bk-quick-reply-settings>
      <h2 class="section">Devices</h2>
      <bk-devices class="panel"></bk-devices>
      <h2 class="section">Browser extension</h2>
      <bk-extension-download class="panel"></bk-extension-download>
      <h2 class="section">Editor extension</h2>
      <bk-editor-download class="panel"></bk-editor-download>
      <h2 class="section">Automation</h2>
      <bk-automation-settings class="panel"></bk-automation-settings>
      <h2 class="section">Detection</h2>
      <bk-detection-settings class="panel"></bk-detection-settings>
      <h2 class="section">Storage</h2>
      <bk-storage class="panel padded"></bk-storage>
      <h2 class="section" id="theme">Theme</h2>
      <div class="panel padded row" role="radiogroup" aria-labelledby="theme">
        ${THEMES.map(
          ([theme, label]) => html`<label class="button grow">
            <input type="radio" name="theme" .checked=${preferences.values.theme === theme}
              @change=${() => preferences.choose('theme', theme)} />${label}
          </label>`,
        )}
      </div>
      ${access.readOnly ? nothing : renderDemo()}
      ${access.session ? html`<p class="note version">Beckon ${access.session.version}</p>` : nothing}
    </div></div>`;
  }

  static override styles = [
    viewStyles,
    css`
      li.row { gap: 12px; }
      li > span { display: flex; font-size: 16px; }
      .optional { color: var(--secondary); }
      label.button { padding: 0 8px; }
      label:has(:checked) { border-color: var(--waiting); }
      .version { text-align: center; }
    `,
  ];
}

function renderCheck({ ok, title, detail, action }: Check): TemplateResult {
  const [tone, label, sign] = SIGNS[ok === undefined ? 'optional' : ok ? 'ok' : 'amiss'];
  return html`<li class="row">
    <span class=${tone} role="img" aria-label=${label}>${icon(sign)}</span>
    <div class="grow"><p>${title}</p><p class="note">${detail}</p></div>
    ${action ?? nothing}
  </li>`;
}

function renderDemo(): TemplateResult {
  const words = demoIsRunning()
    ? 'The demo is running.'
    : 'A few scripted agents, on a tmux server of their own.';
  return html`
    <h2 class="section">Demo</h2>
    <div class="panel padded row"><p class="grow note">${words}</p><bk-demo-button></bk-demo-button></div>
  `;
}

function connectionCheck(): Check {
  const action = html`<a class="button" href="#/https" aria-label="How to get HTTPS">How</a>`;
  if (location.protocol === 'https:')
    return { ok: true, title: 'HTTPS', detail: 'The link to the relay is encrypted.' };
  if (isLoopback(location.href)) {
    return {
      ok: true,
      title: 'No HTTPS, and none needed here',
      detail: 'This link never leaves the machine. A phone needs HTTPS.',
      action,
    };
  }
  const detail = 'Others on this network may read your token.';
  return { ok: false, title: 'No HTTPS', detail, action };
}

function sourceCheck({ name, state, message = '' }: SourceStatus): Check {
  if (name === 'terminal') return { ok: false, title: 'Cannot watch terminals', detail: message };
  const server = name === 'local' ? 'tmux' : `tmux “${name}”`;
  if (state === 'failing') return { ok: false, title: `Cannot watch ${server}`, detail: message };
  if (state === 'unreachable')
    return { ok: false, title: `“${name}” is out of reach`, detail: `${message}. Beckon keeps trying.` };
  if (state === 'connecting')
    return { ok: false, title: `Connecting to “${name}”`, detail: 'Its panes show once it answers.' };
  if (state === 'no_server') {
    return {
      ok: false,
      title: `${server} is not running`,
      detail: 'Beckon picks it up as soon as it starts.',
    };
  }
  const count = [...live.panes.values()].filter(
    (pane) => pane.source === name && pane.status !== 'exited',
  ).length;
  return { ok: true, title: `Watching ${server}`, detail: `${count} ${count === 1 ? 'pane' : 'panes'}` };
}

function inputCheck(): Check {
  const { readOnly, noFreeInput } = access;
  if (readOnly) return { ok: false, title: 'Reading only', detail: readOnly };
  return {
    ok: true,
    title: 'This device can answer',
    detail: noFreeInput ?? 'It can send messages and keys too.',
  };
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-settings': SettingsView;
  }
}
