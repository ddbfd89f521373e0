import type { WorkspaceSetup } from '@beckon/shared/protocol/workspaces';
import { icon } from '@beckon/shared/ui/icons';
import { clockTime } from '@beckon/shared/ui/times';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import { access, follow, live } from '../data/index.ts';
import { projectDrafts } from '../projects/drafts.ts';
import { viewStyles } from '../view-styles.ts';
import './bk-workspace-card.ts';
import { DRAFT_KEY } from './bk-workspace-form.ts';
import { requests } from './requests.ts';
import { withCode } from './with-code.ts';
import { WorkspaceList } from './workspace-list.ts';

/** The containers in which projects run their tasks. */
@customElement('bk-workspaces')
export class WorkspacesView extends LitElement {
  @state() private setup: WorkspaceSetup | undefined;
  /** A form with a draft begins open. */
  @state() private isAdding = projectDrafts.get(DRAFT_KEY) !== undefined;
  @state() private isChecking = false;
  private readonly workspaces = new WorkspaceList(this);
  private checkedAt: number | undefined;

  constructor() {
    super();
    follow(this, access, live);
  }

  private get lacksTool(): boolean {
    return this.setup?.tools.some(({ problem }) => problem) ?? false;
  }

  protected override updated(): void {
    // Once the relay has answered at all, and again with each answer until this has.
    const { known, isFresh } = this.workspaces;
    if (this.setup || !isFresh || this.checkedAt === known?.at) return;
    this.checkedAt = known?.at;
    void this.checkTools();
  }

  protected override render(): TemplateResult {
    const { known, error } = this.workspaces;
    const isStale = error !== '' || live.isDown;
    const cards = repeat(
      known?.list ?? [],
      ({ name }) => name,
      (workspace) => html`<bk-workspace-card .workspace=${workspace} ?stale=${isStale}
        @bk-changed=${() => this.workspaces.refresh()}></bk-workspace-card>`,
    );
    return html`<div class="scroll"><div class="column">
      ${this.renderNotice(isStale)} ${cards} ${this.renderTools()}
      ${known ? this.renderAdding(known.list.length === 0, isStale) : nothing}
    </div></div>`;
  }

  private renderNotice(isStale: boolean): TemplateResult | typeof nothing {
    const { known, error } = this.workspaces;
    const cause = error || 'The relay cannot be reached.';
    const outdated = known ? `As of ${clockTime(known.at)}. ${cause}` : cause;
    const notice = isStale ? outdated : access.readOnly;
    return notice ? html`<p class="panel padded note" role="status">${notice}</p>` : nothing;
  }

  /** Below the cards, which must not move when it arrives. */
  private renderTools(): TemplateResult | typeof nothing {
    const tools = this.setup?.tools.filter(({ problem, warning }) => problem ?? warning) ?? [];
    if (tools.length === 0) return nothing;
    const heading = this.lacksTool ? 'The server is not ready for workspaces' : 'A tool should be updated';
    return html`<section class="panel padded stack tools" aria-labelledby="tools">
      <h2 id="tools" class="row warn">${icon('alert')} ${heading}</h2>
      ${tools.map(({ name, problem, warning }) => html`<div><h3>${name}</h3><p class="note">${withCode(problem ?? warning ?? '')}</p></div>`)}
      <div class="actions"><button ?disabled=${this.isChecking} @click=${this.checkTools}>Check again</button></div>
    </section>`;
  }

  private renderAdding(isFirst: boolean, isStale: boolean): unknown {
    const mayAdd = !access.noFreeInput;
    if (this.isAdding && this.setup && mayAdd) {
      return html`<section class="panel padded stack" aria-labelledby="new">
        <h2 id="new">New workspace</h2><bk-workspace-form .setup=${this.setup} @bk-close=${this.closeForm}></bk-workspace-form>
      </section>`;
    }
    const look = isFirst && !this.lacksTool ? 'primary' : '';
    const add = html`<button class=${look} ?hidden=${!mayAdd} ?disabled=${isStale || !this.setup} @click=${this.openForm}>Create a workspace</button>`;
    if (!isFirst) return add;
    return html`<div class="panel empty">
      ${icon('workspaces')}<h2>No workspaces yet</h2>
      <p>A workspace is a locked container for one project, in which agents can work unattended.</p>
      <p>Create one, then choose it in <a href="#/projects">the project's form</a>, or give the project
        <code>workspace:&nbsp;NAME</code> in projects.yaml.</p>
      ${add}
    </div>`;
  }

  private openForm(): void {
    this.isAdding = true;
  }

  private closeForm(): void {
    this.isAdding = false;
    void this.workspaces.refresh();
  }

  /** The list's own failure says that the relay is out of reach. */
  private async checkTools(): Promise<void> {
    this.isChecking = true;
    this.setup = await requests.setup().catch(() => this.setup);
    this.isChecking = false;
  }

  static override styles = [
    viewStyles,
    css`
      h2 { font-size: var(--size-l); }
      .tools { border-color: var(--waiting); }
      .tools h2, h3 { font-size: inherit; }
    `,
  ];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-workspaces': WorkspacesView;
  }
}
