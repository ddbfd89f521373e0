import { messageOf } from '@beckon/shared/client/errors';
import type { LauncherInfo } from '@beckon/shared/protocol/agents';
import { css, html, LitElement, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { live as liveValue } from 'lit/directives/live.js';
import { knownTasks } from '../chat/known-tasks.ts';
import { follow, live } from '../data/index.ts';
import { viewStyles } from '../view-styles.ts';
import { showLaunched } from './actions.ts';
import { agentRequests } from './requests.ts';

const MAX_SUGGESTIONS = 12;
const NONE_INSTALLED = `No agent is installed on the relay's PATH. Install Claude Code, Codex, Gemini CLI or \
OpenCode on the server, or name one of your own under “agents” in config.yaml.`;

/** Starts an agent in an existing folder. */
@customElement('bk-new-agent')
export class NewAgentForm extends LitElement {
  /** What the form starts with. */
  @property() cwd = '';
  @property() agent = '';
  /** Where agents have run before. */
  @property({ attribute: false }) folders: readonly string[] = [];
  @state() private folder = '';
  @state() private chosen = '';
  @state() private launchers: LauncherInfo[] | undefined;
  @state() private starting = false;
  @state() private fault = '';
  private link = '';

  constructor() {
    super();
    follow(this, knownTasks, live);
  }

  private get launcher(): LauncherInfo | undefined {
    const installed = this.launchers?.filter((one) => one.installed) ?? [];
    const wanted =
      this.chosen || this.agent || knownTasks.projects.find(({ path }) => path === this.folder)?.agent;
    return (
      installed.find(({ name }) => name === wanted) ?? installed.find((one) => one.is_default) ?? installed[0]
    );
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has('cwd')) this.folder = this.cwd;
    if (live.link === 'live' && this.link !== 'live') void this.loadLaunchers();
    this.link = live.link;
  }

  protected override render(): TemplateResult {
    const { launcher, launchers = [], starting } = this;
    const isMissing = this.launchers && !launcher;
    const fault = this.fault || (isMissing ? NONE_INSTALLED : '');
    const option = ({ name, installed }: LauncherInfo) => html`<option value=${name} ?disabled=${!installed}
      .selected=${name === launcher?.name}>${name}${installed ? '' : ' (not installed)'}</option>`;
    return html`<form class="stack" @submit=${this.start}>
      <label>Folder
        <input required maxlength="4096" placeholder="~/code/app" autocapitalize="off" autocorrect="off" spellcheck="false"
          .value=${liveValue(this.folder)} @input=${({ target }: { target: HTMLInputElement }) => this.setFolder(target.value)} />
      </label>
      ${this.renderSuggestions()}
      <div class="row">
        <select class="grow" aria-label="Agent" @change=${this.chooseAgent}>
          ${isMissing ? html`<option selected disabled>No agent</option>` : nothing} ${launchers.map(option)}
        </select>
        <button class="primary" ?disabled=${starting || !launcher}>${starting ? 'Starting…' : 'Start agent'}</button>
      </div>
      ${fault ? html`<p class="note bad" role="alert">${fault}</p>` : nothing}
    </form>`;
  }

  private renderSuggestions(): TemplateResult | typeof nothing {
    const names = new Map(knownTasks.projects.map(({ path, name }) => [path, name]));
    for (const path of this.folders) if (!names.has(path)) names.set(path, path.split('/').at(-1) || path);
    const pill = ([path, name]: [string, string]) => html`<button type="button" title=${path}
      aria-pressed=${path === this.folder} @click=${() => this.setFolder(path)}>${name}</button>`;
    if (names.size === 0) return nothing;
    return html`<div class="pills" role="group" aria-label="Projects and recent folders">${[...names].slice(0, MAX_SUGGESTIONS).map(pill)}</div>`;
  }

  private setFolder(folder: string): void {
    this.folder = folder;
    this.fault = '';
  }

  private chooseAgent({ target }: { target: HTMLSelectElement }): void {
    this.chosen = target.value;
  }

  private async loadLaunchers(): Promise<void> {
    try {
      this.launchers = (await agentRequests.choices()).agents;
      this.fault = '';
    } catch (error) {
      this.fault = messageOf(error);
    }
  }

  private async start(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    if (this.starting) return;
    this.starting = true;
    this.fault = '';
    try {
      await showLaunched(agentRequests.start({ cwd: this.folder.trim(), agent: this.launcher?.name }));
    } catch (error) {
      this.fault = messageOf(error);
    }
    this.starting = false;
  }

  static override styles = [
    viewStyles,
    css`label { display: grid; gap: 4px; font-size: var(--size-s); font-weight: 600; }`,
  ];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-new-agent': NewAgentForm;
  }
}
