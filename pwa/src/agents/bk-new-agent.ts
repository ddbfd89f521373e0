import { messageOf } from '@beckon/shared/client/errors';
import type { LauncherInfo } from '@beckon/shared/protocol/agents';
import type { Project } from '@beckon/shared/protocol/projects';
import { css, html, LitElement, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { live as liveValue } from 'lit/directives/live.js';
import { knownTasks } from '../chat/known-tasks.ts';
import { follow, live } from '../data/index.ts';
import { viewStyles } from '../view-styles.ts';
import { requests as workspaceRequests } from '../workspaces/requests.ts';
import { showLaunched } from './actions.ts';
import { agentRequests } from './requests.ts';

const MAX_SUGGESTIONS = 12;
const NONE_INSTALLED = `No agent is installed on the relay's PATH. Install Claude Code, Codex, Gemini CLI or \
OpenCode on the server, or name one of your own under “agents” in config.yaml.`;

const WORKSPACE_HOME = '~';

export interface AgentPlace {
  readonly cwd: string;
  /** Empty for the relay's own machine. */
  readonly workspace: string;
}

/** Starts an agent in an existing folder. */
@customElement('bk-new-agent')
export class NewAgentForm extends LitElement {
  /** What the form starts with. */
  @property() cwd = '';
  @property() agent = '';
  @property() workspace = '';
  /** Where agents have run before. */
  @property({ attribute: false }) places: readonly AgentPlace[] = [];
  @state() private place: AgentPlace = { cwd: '', workspace: '' };
  @state() private workspaces: string[] = [];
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
    const installed = this.launchers?.filter((one) => this.mayBeInstalled(one)) ?? [];
    const project = knownTasks.projects.find((one) => isSame(placeOf(one), this.place));
    const wanted = this.chosen || this.agent || project?.agent;
    return (
      installed.find(({ name }) => name === wanted) ?? installed.find((one) => one.is_default) ?? installed[0]
    );
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has('cwd') || changed.has('workspace'))
      this.place = { cwd: this.cwd, workspace: this.workspace };
    if (live.link === 'live' && this.link !== 'live') void this.loadChoices();
    this.link = live.link;
  }

  protected override render(): TemplateResult {
    const { launcher, launchers = [], starting } = this;
    const isMissing = this.launchers && !launcher;
    const fault = this.fault || (isMissing ? NONE_INSTALLED : '');
    const option = (
      one: LauncherInfo,
    ) => html`<option value=${one.name} ?disabled=${!this.mayBeInstalled(one)}
      .selected=${one === launcher}>${one.name}${this.mayBeInstalled(one) ? '' : ' (not installed)'}</option>`;
    return html`<form class="stack" @submit=${this.start}>
      ${this.renderWhere()}
      <label>Folder
        <input required maxlength="4096" placeholder="~/code/app" autocapitalize="off" autocorrect="off" spellcheck="false"
          .value=${liveValue(this.place.cwd)} @input=${this.typeFolder} />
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

  private renderWhere(): TemplateResult | typeof nothing {
    const { workspace } = this.place;
    const names = new Set(['', ...this.workspaces, workspace]);
    if (names.size === 1) return nothing;
    const option = (name: string) => html`<option value=${name} .selected=${liveValue(name === workspace)}>
      ${name ? `In the workspace ${name}` : 'On the server itself'}</option>`;
    return html`<select aria-label="Where" @change=${this.chooseWorkspace}>${[...names].map(option)}</select>
      ${workspace ? html`<p class="note">Name a folder inside it. Only a task brings a project's files along.</p>` : nothing}`;
  }

  private renderSuggestions(): TemplateResult | typeof nothing {
    const known = knownTasks.projects.map((project) => ({ name: project.name, place: placeOf(project) }));
    for (const place of this.places) {
      const name = [place.workspace, place.cwd.split('/').at(-1) || place.cwd].filter(Boolean).join(': ');
      if (!known.some((other) => isSame(other.place, place))) known.push({ name, place });
    }
    const pill = ({ name, place }: (typeof known)[number]) => html`<button type="button" title=${place.cwd}
      aria-pressed=${isSame(place, this.place)} @click=${() => this.setPlace(place)}>${name}</button>`;
    if (known.length === 0) return nothing;
    return html`<div class="pills" role="group" aria-label="Projects and recent folders">${known.slice(0, MAX_SUGGESTIONS).map(pill)}</div>`;
  }

  /** The relay knows only what its own machine has. */
  private mayBeInstalled({ installed }: LauncherInfo): boolean {
    return installed || this.place.workspace !== '';
  }

  private setPlace(place: AgentPlace): void {
    this.place = place;
    this.fault = '';
  }

  private typeFolder({ target }: { target: HTMLInputElement }): void {
    this.setPlace({ ...this.place, cwd: target.value });
  }

  private chooseWorkspace({ target: { value: workspace } }: { target: HTMLSelectElement }): void {
    this.setPlace({ workspace, cwd: workspace && WORKSPACE_HOME });
  }

  private chooseAgent({ target }: { target: HTMLSelectElement }): void {
    this.chosen = target.value;
  }

  private async loadChoices(): Promise<void> {
    try {
      const [{ agents }, workspaces] = await Promise.all([agentRequests.choices(), workspaceRequests.list()]);
      this.launchers = agents;
      this.workspaces = workspaces.map(({ name }) => name);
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
      const place = { cwd: this.place.cwd.trim(), workspace: this.place.workspace || undefined };
      await showLaunched(agentRequests.start({ ...place, agent: this.launcher?.name }));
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

/** A project that has a workspace gets no agent in its own repository, which is outside. */
function placeOf({ path, workspace }: Project): AgentPlace {
  return workspace ? { workspace, cwd: WORKSPACE_HOME } : { workspace: '', cwd: path };
}

function isSame(one: AgentPlace, other: AgentPlace): boolean {
  return one.cwd === other.cwd && one.workspace === other.workspace;
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-new-agent': NewAgentForm;
  }
}
