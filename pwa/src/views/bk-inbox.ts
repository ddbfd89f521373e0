import type { Pane } from '@beckon/shared/protocol/pane';
import { icon } from '@beckon/shared/ui/icons';
import { hasEnded, labelOf } from '@beckon/shared/ui/pane-words';
import { PressHold } from '@beckon/shared/ui/press-hold';
import { noticeShifts } from '@beckon/shared/ui/tap-guard';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import { demoIsRunning } from '../components/bk-demo-button.ts';
import '../components/bk-notices.ts';
import '../components/bk-pane-row.ts';
import '../components/bk-possibly-card.ts';
import { sourceWarnings } from '@beckon/shared/ui/source-words';
import { inboxOf } from '@beckon/shared/ui/state/inbox';
import { clockTime } from '@beckon/shared/ui/times';
import { questionCard } from '../components/question.ts';
import {
  abilities,
  access,
  drafts,
  follow,
  live,
  relayHas,
  replies,
  taskNews,
  wavedScreens,
} from '../data/index.ts';
import { writeRequest } from '../data/write-request.ts';
import { LazyViews } from '../lazy-views.ts';
import { viewStyles } from '../view-styles.ts';

const byUid = (pane: Pane) => pane.uid;
const writeTo = ({ detail }: CustomEvent<string>) => writeRequest.make(detail);

/** Everything that wants the person, the most pressing first. */
@customElement('bk-inbox')
export class InboxView extends LitElement {
  private readonly lazy = new LazyViews(this);
  private readonly hold = new PressHold(this);

  constructor() {
    super();
    follow(this, abilities, access, live, drafts, replies, taskNews, wavedScreens);
  }

  protected override shouldUpdate(): boolean {
    return !this.hold.pressed;
  }

  protected override render(): TemplateResult {
    const inbox = inboxOf(live.panes.values(), (uid) => wavedScreens.get(uid));
    return html`
      <div class="scroll"><div class="column">
        <bk-notices></bk-notices>
        ${repeat(inbox.questions, byUid, (pane) => questionCard(pane))}
        ${inbox.questions.length + inbox.possibly.length + taskNews.ready === 0 ? this.renderEmpty() : nothing}
        ${inbox.possibly.length > 0 ? html`<h2 class="section">Possibly waiting</h2>` : nothing}
        ${repeat(inbox.possibly, byUid, (pane) => html`<bk-possibly-card .pane=${pane}></bk-possibly-card>`)}
        ${inbox.waved.map((pane) => this.renderWaved(pane))}
        ${taskNews.listener ? this.lazy.render('taskInbox', html`<bk-task-inbox></bk-task-inbox>`) : nothing}
        ${relayHas.budgets ? this.lazy.render('budgets', html`<bk-budget-alerts></bk-budget-alerts>`) : nothing}
        ${this.renderMemoryAlerts()}
        ${this.renderRows('Your turn', inbox.yourTurn)}
        ${this.renderRows('Errors', inbox.errors)}
        ${this.renderRows('Detached', inbox.detached)}
        ${this.renderRows('Working', inbox.working)}
        ${demoIsRunning() ? this.renderDemo() : nothing}
      </div></div>
    `;
  }

  protected override updated(): void {
    noticeShifts();
  }

  private renderEmpty(): TemplateResult | typeof nothing {
    // "Nothing is waiting" is a promise, which only a live link can make.
    if (live.isDown) {
      const last = live.heardAt === undefined ? '' : `No question was open at ${clockTime(live.heardAt)}. `;
      const words = `${last}Beckon keeps trying.`;
      return html`<div class="empty">${icon('detached')}<h2>The relay cannot be reached</h2><p>${words}</p></div>`;
    }
    if (live.heardAt === undefined) return nothing;
    if (live.link === 'connecting') {
      return html`<div class="empty"><p>No question was open at ${clockTime(live.heardAt)}.</p></div>`;
    }
    if (sourceWarnings(live.sources).length > 0) {
      return html`<div class="empty">${icon('detached')}<h2>No question in sight</h2><p>Not every pane can be seen just now.</p></div>`;
    }
    const open = [...live.panes.values()].filter((pane) => !hasEnded(pane)).length;
    if (open === 0) {
      return html`<div class="empty">
        ${icon('panes')}
        <h2>No panes yet</h2>
        <p>Start an agent in tmux or with <code>beckon run</code>, and it shows up here. Or try Beckon on a few scripted agents.</p>
        ${demoIsRunning() ? nothing : html`<bk-demo-button></bk-demo-button>`}
      </div>`;
    }
    return html`<div class="empty">
      ${icon('done')}
      <h2>No open questions</h2>
      <p>Watching <a href="#/panes">${open} ${open === 1 ? 'pane' : 'panes'}</a>. The next question appears here.</p>
    </div>`;
  }

  private renderWaved(pane: Pane): TemplateResult {
    return html`<p class="row note aside">
      <span class="grow">${labelOf(pane)} is hidden until its screen changes.</span>
      <button class="quiet" @click=${() => wavedScreens.delete(pane.uid)}>Undo</button>
    </p>`;
  }

  private renderRows(title: string, panes: Pane[]): TemplateResult | typeof nothing {
    if (panes.length === 0) return nothing;
    const row = (pane: Pane) => html`<bk-pane-row .pane=${pane} @bk-write-to=${writeTo}></bk-pane-row>`;
    return html`
      <h2 class="section">${title}</h2>
      <section class="panel" aria-label=${title}>${repeat(panes, byUid, row)}</section>
    `;
  }

  private renderMemoryAlerts(): unknown {
    if (![...live.panes.values()].some((pane) => pane.memory_alert)) return nothing;
    return this.lazy.render('memory', html`<bk-memory-alerts></bk-memory-alerts>`);
  }

  private renderDemo(): TemplateResult {
    return html`<div class="row aside">
      <p class="grow note">The demo's agents are scripts. They change nothing on this machine.</p>
      <bk-demo-button></bk-demo-button>
    </div>`;
  }

  static override styles = [
    viewStyles,
    css`
      bk-pane-row + bk-pane-row { border-top: 1px solid var(--border); }
      .aside { padding-left: 4px; }
    `,
  ];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-inbox': InboxView;
  }
}
