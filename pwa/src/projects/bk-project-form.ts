import type { Project, ProjectPatch } from '@beckon/shared/protocol/projects';
import { html, nothing, type TemplateResult } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { ask, confirmed } from '../components/bk-dialog.ts';
import { tasks } from '../tasks/data/index.ts';
import { requests as workspaceRequests } from '../workspaces/requests.ts';
import { DraftForm, listOf } from './draft-form.ts';
import { requests } from './requests.ts';
import { agentChoices, ON_APPROVE } from './words.ts';

const LISTS = ['keywords', 'skills', 'mcps'];
const BLANK = {
  name: '',
  path: '',
  keywords: '',
  agent: '',
  workspace: '',
  base: '',
  setup: '',
  test: '',
  on_approve: 'merge',
  remote: 'origin',
  skills: '',
  mcps: '',
  hold_push: false,
  skip_permissions: false,
};

@customElement('bk-project-form')
export class ProjectForm extends DraftForm<typeof BLANK> {
  /** Left out for a new one. */
  @property({ attribute: false }) project: Project | undefined;
  @state() private workspaces: string[] = [];

  override connectedCallback(): void {
    super.connectedCallback();
    void this.loadWorkspaces();
  }

  protected get draftKey(): string {
    return `project:${this.project?.name ?? ''}`;
  }

  protected get saved(): typeof BLANK {
    if (!this.project) return BLANK;
    const { keywords, skills, mcps, ...rest } = this.project;
    return {
      ...BLANK,
      ...rest,
      keywords: keywords.join(', '),
      skills: skills.join(', '),
      mcps: mcps.join(', '),
    };
  }

  protected renderFields(): TemplateResult {
    const { on_approve, skip_permissions, workspace } = this.values;
    const pushes = on_approve !== 'merge';
    const contained = 'The agent runs any command in its workspace, without asking.';
    const danger = html`<span class=${skip_permissions ? 'bad' : ''}>Dangerous: the agent runs any command as you, without asking.
      A worktree is no sandbox, and text that it reads can steer it.</span>`;
    return html`
      ${this.project ? nothing : this.text('name', 'Name', { example: 'web-app', required: true })}
      ${this.text('path', 'Folder', { example: '~/src/web-app', required: true, hint: 'A git repository on the server.' })}
      ${this.text('keywords', 'Keywords', { example: 'login, css', hint: 'A message with these words goes here.' })}
      <div class="pair">
        ${this.choice('agent', 'Agent', agentChoices('The default', this.values.workspace !== ''))}
        ${this.choice('on_approve', 'On approval', Object.entries(ON_APPROVE))}
      </div>
      ${pushes ? this.tick('hold_push', 'Hold before the push', 'The push waits for a second tap.') : nothing}
      <div class="pair">
        ${this.text('setup', 'Set-up command', { example: 'npm ci', hint: 'Runs in each new worktree.' })}
        ${this.text('test', 'Test command', { example: 'npm test', hint: 'Runs when a task is up for review.' })}
      </div>
      ${this.text('workspace', 'Workspace', { suggestions: this.workspaces, hint: 'The name of a container for its tasks. By default they run on the server itself.' })}
      <details>
        <summary>Branch, remote, skills and MCP servers</summary>
        <div class="pair">
          ${this.text('base', 'Base branch', { hint: 'By default, the one checked out.' })} ${this.text('remote', 'Remote')}
          ${this.text('skills', 'Skills', { hint: 'For a task that names none. Separate them by commas.' })}
          ${this.text('mcps', 'MCP servers', { example: tasks.choices?.mcps.join(', ') })}
        </div>
      </details>
      ${this.tick('skip_permissions', 'Skip permissions', workspace ? contained : danger)}
    `;
  }

  protected renderRemoval(): unknown {
    const { project } = this;
    return (
      project &&
      html`<button type="button" class="quiet danger" @click=${() => this.removeProject(project)}>Remove</button>`
    );
  }

  protected save(): Promise<unknown> {
    const entries = Object.entries(this.edited).map(([name, value]) => [
      name,
      LISTS.includes(name) ? listOf(String(value)) : value,
    ]);
    const patch: ProjectPatch = Object.fromEntries(entries);
    const { name, path } = this.values;
    return this.project
      ? requests.changeProject(this.project.name, patch)
      : requests.addProject({ ...patch, name, path });
  }

  /** Without the list, a name can still be typed. */
  private async loadWorkspaces(): Promise<void> {
    const all = await workspaceRequests.list().catch(() => []);
    this.workspaces = all.map(({ name }) => name);
  }

  private async removeProject({ name }: Project): Promise<void> {
    const unfinished = tasks.all.filter(({ project, status }) => project === name && status !== 'done');
    if (unfinished.length > 0) {
      const body = `Finish or cancel its tasks first: ${unfinished.map(({ id }) => id).join(', ')}.`;
      await ask({ title: `${name} has unfinished tasks`, body, action: 'OK', onlyTells: true });
      return;
    }
    const body = 'Its triggers go with it. Its folder and branches stay.';
    if (await confirmed({ title: `Remove ${name}?`, body, action: 'Remove' }))
      await this.finish('Not removed', () => requests.removeProject(name));
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-project-form': ProjectForm;
  }
}
