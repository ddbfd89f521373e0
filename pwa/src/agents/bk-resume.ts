import type { AgentSession } from '@beckon/shared/protocol/agents';
import type { Pane } from '@beckon/shared/protocol/pane';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import { isAgentAtHand } from '@beckon/shared/ui/pane-words';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { access, follow, live } from '../data/index.ts';
import { paneHref } from '../router.ts';
import { resumeSession } from './actions.ts';
import { agentRequests } from './requests.ts';

/** Resume, for a pane whose agent has ended. It is not there unless the relay knows that agent's session. */
@customElement('bk-resume')
export class Resume extends LitElement {
  @property({ attribute: false }) pane!: Pane;
  @state() private session: AgentSession | undefined;
  @state() private resuming = false;
  private occasion = '';
  /** By `uid`. Once a session is resumed, the relay knows it by its new pane alone. */
  private readonly sessionIds = new Map<string, string>();

  constructor() {
    super();
    follow(this, access, live);
  }

  protected override willUpdate(): void {
    // Something else may resume it, as a workspace's recycling does.
    const agents = [...live.panes.values()].filter(isAgentAtHand).map(({ uid }) => uid);
    const occasion = `${this.pane.uid} ${this.pane.status} ${live.link} ${agents}`;
    if (occasion !== this.occasion && live.link === 'live') void this.findSession();
    this.occasion = occasion;
  }

  protected override render(): TemplateResult | typeof nothing {
    const { session, resuming } = this;
    if (!session || access.noFreeInput) return nothing;
    if (session.running)
      return html`<a class="button" href=${paneHref(session.uid)}>Go to where it was resumed</a>`;
    return html`<button ?disabled=${resuming} @click=${() => this.resume(session)}>${resuming ? 'Resuming…' : 'Resume'}</button>`;
  }

  private async findSession(): Promise<void> {
    const { uid, session_id: id = this.sessionIds.get(uid) } = this.pane;
    const sessions = await agentRequests.sessions().catch(() => []);
    const session = sessions.find((one) => one.uid === uid || one.session_id === id);
    if (session) this.sessionIds.set(uid, session.session_id);
    this.session = session?.running && session.uid === uid ? undefined : session;
  }

  private async resume(session: AgentSession): Promise<void> {
    this.resuming = true;
    await resumeSession(session);
    this.resuming = false;
  }

  static override styles = [baseStyles, css`:host { display: contents; }`];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-resume': Resume;
  }
}
