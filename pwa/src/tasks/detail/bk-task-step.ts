import { messageOf } from '@beckon/shared/client/errors';
import type { Task } from '@beckon/shared/protocol/tasks';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import { icon } from '@beckon/shared/ui/icons';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, property, query, state } from 'lit/decorators.js';
import { access, follow } from '../../data/index.ts';
import { hrefOf, taskHref } from '../../router.ts';
import { can } from '../actions.ts';
import { type ReviewDraft, reviewDrafts } from '../data/drafts.ts';
import { taskOutbox, taskRequests, tasks } from '../data/index.ts';
import { choiceField, literalField, textField, tick } from '../fields.ts';
import { projectChoices, renderError } from '../form-parts.ts';
import { taskStyles } from '../styles.ts';
import { listedTasks } from './listed-tasks.ts';

/** `mend` is a rejection that starts from the task's problem. */
export type Step = 'reject' | 'mend' | 'fork' | 'convert';

interface Form {
  readonly title: string;
  readonly body: unknown;
  /** Left out where the step is not possible. */
  readonly go?: { readonly label: string; readonly isReady: boolean; readonly run: () => Promise<void> };
}

/** A step that takes some words first. They are a draft, so closing it loses nothing. It raises `close`. */
@customElement('bk-task-step')
export class TaskStep extends LitElement {
  @property({ attribute: false }) task!: Task;
  @property() step: Step = 'reject';
  /** Names the diff or the document that is on the screen. */
  @property({ attribute: false }) shownId: string | undefined;
  @property() design = '';
  @state() private error = '';
  @state() private isBusy = false;
  @state() private inOrder = true;
  @state() private startsNow = true;
  @query('dialog') private dialog!: HTMLDialogElement;

  constructor() {
    super();
    follow(this, access, reviewDrafts, tasks);
  }

  private get draft(): Partial<ReviewDraft> {
    return reviewDrafts.of(this.task.id);
  }

  protected override render(): TemplateResult {
    const { title, body, go } = this.form();
    return html`<dialog aria-labelledby="title" @close=${() => this.dispatchEvent(new Event('close'))}>
      <div class="stack">
        <h2 id="title">${title}</h2>
        ${body} ${renderError(this.error)}
        <div class="row">
          <button class="grow" @click=${() => this.dialog.close()}>Close</button>
          ${go ? html`<button class="grow primary" ?disabled=${this.isBusy || !go.isReady} @click=${() => this.finish(go.run)}>${go.label}</button>` : nothing}
        </div>
      </div>
    </dialog>`;
  }

  protected override firstUpdated(): void {
    this.dialog.showModal();
  }

  private form(): Form {
    if (access.noFreeInput) return { title: 'Not from here', body: html`<p>${access.noFreeInput}</p>` };
    if (this.step === 'fork') return this.forkForm();
    return this.step === 'convert' ? this.convertForm() : this.rejectForm();
  }

  private rejectForm(): Form {
    const { task, shownId, draft } = this;
    const title = 'Send it back';
    if (!can(task, 'reject')) return { title, body: html`<p>Nothing of this task waits for a decision.</p>` };
    if (task.budget_kind === 'task')
      return {
        title,
        body: html`<p class="warn" role="status">It cannot be sent back now. ${task.budget}</p>`,
      };
    const warning = html`<p class="note warn" role="status">
      ${task.budget} If you send it back now, it waits in the backlog until then, and cannot be approved meanwhile.
    </p>`;
    const { note = '' } = draft;
    const comments = task.status === 'review' ? (draft.comments ?? []) : [];
    const listed = comments.map(
      (comment, index) => html`<li class="row">
        <span class="grow plain"><code class="note">${comment.path}:${comment.line}</code> ${comment.text}</span>
        <button class="quiet square" aria-label="Remove the comment on ${comment.path}:${comment.line}"
          @click=${() => this.write({ comments: comments.filter((_, other) => other !== index) })}>${icon('close')}</button>
      </li>`,
    );
    const run = async () => {
      await taskOutbox.decide(task, {
        action: 'reject',
        diff_id: shownId,
        note: note.trim() || undefined,
        comments,
      });
      this.write({ note: undefined, comments: undefined });
    };
    const body = html`${task.budget ? warning : nothing}
      ${textField('What should the agent change?', note, (text) => this.write({ note: text }))}
      ${comments.length > 0 ? html`<ul aria-label="Comments on lines">${listed}</ul>` : nothing}
      ${comments.length === 0 && task.status === 'review' ? html`<p class="note">Or tap a line of the diff to comment on it.</p>` : nothing}`;
    return {
      title,
      body,
      go: { label: 'Send back', isReady: !!shownId && (!!note.trim() || comments.length > 0), run },
    };
  }

  private forkForm(): Form {
    const { task } = this;
    const title = `Fork ${task.id}`;
    const isUnable = tasks.choices?.agents.find(({ name }) => name === task.agent)?.can_fork === false;
    if (isUnable) return { title, body: html`<p>Its agent, ${task.agent}, cannot fork a conversation.</p>` };
    if (!can(task, 'fork')) return { title, body: html`<p>This task has no conversation to fork now.</p>` };
    const { fork = '' } = this.draft;
    const run = async () => {
      const made = await taskRequests.fork(task, { msg: fork.trim() || undefined });
      this.write({ fork: undefined });
      location.hash = taskHref(made.id);
    };
    const body = html`<p class="note">A second task gets this conversation and a copy of the files. This one goes on as it is.</p>
      ${textField('What should the fork do?', fork, (text) => this.write({ fork: text }), 'Left empty, it waits for a message')}`;
    return { title, body, go: { label: 'Fork', isReady: true, run } };
  }

  private convertForm(): Form {
    const { task } = this;
    const title = 'Turn the design into work';
    if (!can(task, 'convert')) return { title, body: html`<p>There is no design to go on from.</p>` };
    const {
      target = '',
      name = '',
      path = '',
      tasks: text = listedTasks(this.design).join('\n'),
    } = this.draft;
    const lines = text
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean);
    const run = async () => {
      const place = target ? { project: target } : { project: name.trim(), path: path.trim() };
      await taskRequests.convert(task, {
        ...place,
        tasks: lines,
        chain: this.inOrder,
        start: this.startsNow,
        diff_id: this.shownId,
      });
      reviewDrafts.delete(task.id);
      location.hash = hrefOf('tasks', { project: place.project });
    };
    const newProject = html`${literalField('Name', name, (value) => this.write({ name: value }))}
      ${literalField('Folder, new or empty', path, (value) => this.write({ path: value }), `~/code/${name || 'name'}`)}`;
    const body = html`${choiceField('Project', [['', 'A new project'], ...projectChoices()], target, (value) => this.write({ target: value }))}
      ${target ? nothing : newProject}
      ${textField('Tasks, one a line', text, (value) => this.write({ tasks: value }))}
      <div>
        ${tick('One after the other', this.inOrder, (inOrder) => Object.assign(this, { inOrder }))}
        ${tick('Start now', this.startsNow, (startsNow) => Object.assign(this, { startsNow }))}
      </div>`;
    const isReady = target ? lines.length > 0 : !!name.trim() && !!path.trim();
    return { title, body, go: { label: 'Create', isReady, run } };
  }

  private write(change: Partial<ReviewDraft>): void {
    reviewDrafts.write(this.task.id, change);
  }

  private async finish(run: () => Promise<void>): Promise<void> {
    this.isBusy = true;
    this.error = '';
    try {
      await run();
      this.dialog.close();
    } catch (error) {
      this.error = messageOf(error);
    }
    this.isBusy = false;
  }

  static override styles = [
    baseStyles,
    taskStyles,
    css`
      /* High on the screen, and within what the keyboard leaves of it. */
      dialog {
        width: min(520px, 100vw - 24px);
        max-width: none;
        max-height: calc(var(--visible-height, 100vh) - 80px);
        margin-top: calc(var(--visible-top, 0px) + 64px);
        padding: 16px;
        border: 1px solid var(--border-strong);
        border-radius: var(--radius-l);
        background: var(--surface);
        color: inherit;
        box-shadow: var(--shadow);
      }
      dialog::backdrop { background: rgb(0 0 0 / 55%); }
      h2 { font-size: var(--size-l); }
    `,
  ];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-task-step': TaskStep;
  }
}
