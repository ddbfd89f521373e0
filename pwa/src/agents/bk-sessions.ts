import { messageOf } from '@beckon/shared/client/errors';
import type { AgentSession } from '@beckon/shared/protocol/agents';
import { workspaceOf } from '@beckon/shared/protocol/workspace-source';
import '@beckon/shared/ui/bk-age';
import { isAgentAtHand, isInTmux } from '@beckon/shared/ui/pane-words';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import { access, follow, live } from '../data/index.ts';
import { paneHref, router, taskHref } from '../router.ts';
import { viewStyles } from '../view-styles.ts';
import { closeAgent, resumeSession } from './actions.ts';
import './bk-new-agent.ts';
import { agentRequests } from './requests.ts';

/** Starts an agent, and lists the conversations that are open or can be resumed. */
@customElement('bk-sessions')
export class SessionsView extends LitElement {
  @state() private sessions: AgentSession[] | undefined;
  @state() private error = '';
  @state() private resuming = '';
  private occasion = '';
  private asked = 0;

  constructor() {
    super();
    follow(this, access, live, router);
  }

  protected override willUpdate(): void {
    const agents = [...live.panes.values()].filter(isAgentAtHand).map(({ uid, status }) => uid + status);
    const occasion = `${live.link === 'live'} ${agents}`;
    if (occasion !== this.occasion) void this.load();
    this.occasion = occasion;
  }

  protected override render(): TemplateResult {
    const { sessions = [], error } = this;
    const { params } = router.route;
    const places = sessions
      .filter((session) => !session.task && isInReach(session))
      .map(({ cwd, source }) => ({ cwd, workspace: workspaceOf(source) ?? '' }));
    const ended = sessions.filter(({ running }) => !running);
    const form = html`<bk-new-agent class="panel padded" .cwd=${params.get('cwd') ?? ''} .agent=${params.get('agent') ?? ''}
      .workspace=${params.get('workspace') ?? ''} .places=${places}></bk-new-agent>`;
    const none = html`<p class="note aside">An agent that has ended is listed here, to go on with its conversation.</p>`;
    return html`<div class="scroll"><div class="column">
      <h2 class="section">New agent</h2>
      ${access.noFreeInput ? html`<p class="note aside">${access.noFreeInput}</p>` : form}
      ${error ? html`<p class="note aside bad" role="status">${error}</p>` : nothing}
      ${this.renderList(
        'Open',
        sessions.filter(({ running }) => running),
      )}
      ${this.renderList('Ended', ended)} ${this.sessions && ended.length === 0 ? none : nothing}
    </div></div>`;
  }

  private renderList(title: string, sessions: AgentSession[]): TemplateResult | typeof nothing {
    if (sessions.length === 0) return nothing;
    const rows = repeat(
      sessions,
      ({ session_id: id }) => id,
      (session) => this.renderSession(session),
    );
    return html`<h2 class="section">${title}</h2><ul class="panel" aria-label=${title}>${rows}</ul>`;
  }

  private renderSession(session: AgentSession): TemplateResult {
    const { title, agent, cwd, summary, at, uid, task, source } = session;
    return html`<li class="row">
      <div class="grow">
        <p class="clip title">${live.panes.has(uid) ? html`<a href=${paneHref(uid)}>${title}</a>` : title}</p>
        <p class="note clip" title=${cwd}>
          ${agent} · ${task ? html`<a href=${taskHref(task)}>${task}</a>` : cwd.split('/').at(-1)} · ${source ? `${source} · ` : ''}<bk-age since=${at}></bk-age>
        </p>
        <p class="note clip">${summary}</p>
      </div>
      ${access.noFreeInput || !isInReach(session) ? nothing : this.renderAction(session)}
    </li>`;
  }

  private renderAction(session: AgentSession): TemplateResult | typeof nothing {
    const { title, uid, running, session_id: id } = session;
    if (!running) {
      return html`<button aria-label="Resume ${title}" ?disabled=${this.resuming !== ''}
        @click=${() => this.resume(session)}>${this.resuming === id ? 'Resuming…' : 'Resume'}</button>`;
    }
    const pane = live.panes.get(uid);
    if (!pane || !isInTmux(pane)) return nothing;
    return html`<button class="quiet" aria-label="Close ${title}" @click=${() => closeAgent(pane)}>Close</button>`;
  }

  private async load(): Promise<void> {
    const request = ++this.asked;
    try {
      const sessions = await agentRequests.sessions();
      if (request !== this.asked) return;
      this.sessions = sessions;
      this.error = '';
    } catch (error) {
      if (request === this.asked) this.error = messageOf(error);
    }
  }

  private async resume(session: AgentSession): Promise<void> {
    this.resuming = session.session_id;
    await resumeSession(session);
    this.resuming = '';
  }

  static override styles = [
    viewStyles,
    css`
      .aside { padding: 4px; }
      .title { font-weight: 600; }
      .title a { color: inherit; }
      bk-age { display: inline; }
      bk-new-agent { flex: none; }
    `,
  ];
}

/** Beckon starts and ends agents on its own machine and in workspaces. */
function isInReach({ source }: AgentSession): boolean {
  return source === undefined || workspaceOf(source) !== undefined;
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-sessions': SessionsView;
  }
}
