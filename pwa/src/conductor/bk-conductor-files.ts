import type { ConductorRight, ConductorStatus } from '@beckon/shared/protocol/conductor';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { renderMarkdown } from '../components/conversation/markdown.ts';
import { markdownStyles } from '../components/conversation/styles.ts';
import { access } from '../data/index.ts';
import { projectDrafts } from '../projects/drafts.ts';
import { viewStyles } from '../view-styles.ts';
import { POLICY_DRAFT } from './bk-policy-form.ts';
import { Fetched } from './fetched.ts';
import { conductorRequests } from './requests.ts';

const RIGHTS: Record<ConductorRight, string> = {
  answer: 'answer questions',
  message: 'message agents',
  start: 'start tasks',
  approve: 'approve tested tasks',
};

/** What the conductor may do and is asked to do, or its notes. */
@customElement('bk-conductor-files')
export class ConductorFilesView extends LitElement {
  @property() tab: 'policy' | 'notes' = 'policy';
  @property({ attribute: false }) status!: ConductorStatus;
  @state() private isEditing = projectDrafts.get(POLICY_DRAFT)?.policy !== undefined;
  private readonly files = new Fetched(this, conductorRequests.files);

  protected override render(): unknown {
    const { value: files, error } = this.files;
    if (!files) return error ? html`<p class="note bad" role="alert">${error}</p>` : nothing;
    if (this.tab === 'policy') return html`${this.renderRights()}${this.renderPolicy(files.policy)}`;
    const none = html`<p class="note">It has written none yet. It keeps here what must outlast its conversation.</p>`;
    return html`<section class="panel padded" aria-label="Notes">${files.notes ? renderMarkdown(files.notes) : none}</section>`;
  }

  private renderRights(): TemplateResult {
    const projects = Object.entries(this.status.may);
    const row = ([project, rights]: [string, ConductorRight[]]) => html`<dt>${project}</dt>
      <dd class=${rights.length > 0 ? '' : 'note'}>${rights.map((right) => RIGHTS[right]).join(', ') || 'nothing more'}</dd>`;
    const example = `conductor:\n  may:\n    ${projects[0]?.[0] ?? 'web'}: [answer, message, start, approve]`;
    return html`<h2 class="section">What the relay lets it do</h2>
      <section class="panel padded stack">
        <p>It may always read and escalate. It never grants anything lasting, and never gives a secret.</p>
        ${projects.length > 0 ? html`<dl>${projects.map(row)}</dl>` : html`<p>For more, first <a href="#/projects">add a project</a>.</p>`}
        <p class="note">The rest is granted in <code>config.yaml</code> on the server, and holds as soon as you save it:</p>
        <pre class="inset">${example}</pre>
      </section>`;
  }

  private renderPolicy(policy: string): TemplateResult {
    const close = () => this.edit(false);
    const form = html`<bk-policy-form .policy=${policy} @bk-close=${close}></bk-policy-form>`;
    const shown = html`${renderMarkdown(policy)}
      <div ?hidden=${Boolean(access.noFreeInput)}><button @click=${() => this.edit(true)}>Edit the policy</button></div>`;
    return html`<h2 class="section">What you ask of it, within that</h2>
      <section class="panel padded stack">${this.isEditing ? form : shown}</section>`;
  }

  private edit(isEditing: boolean): void {
    this.isEditing = isEditing;
    // The file may have been edited by hand, which is no event.
    void this.files.refresh();
  }

  static override styles = [
    viewStyles,
    markdownStyles,
    css`
      :host { flex: none; gap: 12px; overflow-wrap: anywhere; }
      dl { display: grid; grid-template-columns: fit-content(40%) minmax(0, 1fr); align-items: baseline; gap: 4px 16px; }
      dt { font-weight: 600; }
    `,
  ];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-conductor-files': ConductorFilesView;
  }
}
