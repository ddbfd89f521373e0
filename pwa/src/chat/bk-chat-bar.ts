import type { Pane } from '@beckon/shared/protocol/pane';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import { icon } from '@beckon/shared/ui/icons';
import { isAgentAtHand, labelOf, revealHidden } from '@beckon/shared/ui/pane-words';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, query, state } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import '../components/bk-pane-dock.ts';
import { access, drafts, follow, live } from '../data/index.ts';
import { writeRequest } from '../data/write-request.ts';
import { type Route, router } from '../router.ts';
import './bk-conductor-composer.ts';
import './bk-target-list.ts';
import { knownTasks } from './known-tasks.ts';
import { BY_KEYWORD, isSameTarget, placeOf, type Target, targetKeeper, targetOfView } from './target.ts';
import { draftsOf, taskDrafts, waitingDrafts } from './task-drafts.ts';

/** These are one large field themselves: for a new task, or a terminal. */
const FORMS: readonly Route['view'][] = ['new-task', 'brainstorm', 'attach'];
/** These show every question's card, so the bar points there. */
const WITH_CARDS: readonly Route['view'][] = ['inbox', 'dashboard'];

const GONE = html`That agent has gone. Your text is kept in <a href="#/">the inbox</a>.`;

/** The foot of every view. It names where text will go, and holds the one field for it. */
@customElement('bk-chat-bar')
export class ChatBar extends LitElement {
  @state() private choosing = false;
  @query('.composer') private composer?: HTMLElement;
  @query('.change') private opener?: HTMLElement;
  private target = BY_KEYWORD;
  private suggested = BY_KEYWORD;
  private place = '';
  private wantsFocus = false;

  constructor() {
    super();
    follow(this, access, drafts, knownTasks, live, router, taskDrafts, waitingDrafts, writeRequest);
    this.addEventListener('keydown', ({ key }) => key === 'Escape' && this.choosing && this.toggleList());
  }

  protected override willUpdate(): void {
    const { route } = router;
    if (this.place !== placeOf(route)) this.choosing = false;
    this.place = placeOf(route);
    const task = route.view === 'task' ? knownTasks.get(route.id) : undefined;
    this.toggleAttribute('reviewing', task?.ready === true);
    const projects = knownTasks.projects.map(({ name }) => name);
    this.suggested = targetOfView(route, task, projects, waitingDrafts.text(route.id) !== '');
    if (writeRequest.uid) this.choose({ kind: 'pane', id: writeRequest.uid });
    writeRequest.uid = undefined;
    this.target = targetKeeper.resolve(this.place, this.suggested, { hasText, exists });
  }

  protected override render(): unknown {
    const { target } = this;
    const body = target.kind === 'pane' ? this.renderPane(live.find(target.id)) : this.renderTask(target);
    const hiddenQuestion = this.renderHiddenQuestion();
    if ((body === nothing && hiddenQuestion === nothing) || FORMS.includes(router.route.view)) return nothing;
    const choose = ({ detail }: CustomEvent<Target>) => this.pick(detail);
    return html`<section aria-label="Chat bar">
      ${hiddenQuestion}
      ${this.choosing ? html`<bk-target-list .current=${target} @bk-target=${choose}></bk-target-list>` : nothing}
      ${keyed(`${target.kind} ${target.id}`, body)}
    </section>`;
  }

  protected override updated(): void {
    this.hidden = this.renderRoot.childElementCount === 0;
    if (this.wantsFocus) this.composer?.focus();
    this.wantsFocus = false;
  }

  /** On a pane's or a task's view only the bar shows its question, so another target must not hide that. */
  private renderHiddenQuestion(): TemplateResult | typeof nothing {
    const { suggested, target } = this;
    if (suggested.kind !== 'pane' || isSameTarget(target, suggested)) return nothing;
    const pane = live.find(suggested.id);
    if (pane?.status !== 'waiting_input') return nothing;
    return html`<button class="primary" @click=${this.leave}><span class="clip">Show the question of ${labelOf(pane)}</span></button>`;
  }

  private renderPane(pane: Pane | undefined): TemplateResult | typeof nothing {
    if (!pane) return live.loaded && hasText(this.target) ? this.renderNote(GONE) : nothing;
    const { view, id } = router.route;
    if (!WITH_CARDS.includes(view)) {
      return html`<bk-pane-dock class="composer" .pane=${pane} ?named=${view !== 'pane' || id !== pane.uid}>
        ${this.renderButtons()}
      </bk-pane-dock>`;
    }
    if (!isAgentAtHand(pane)) return this.renderNote(GONE);
    const question = html`<p class="row note">
      <q class="clip warn">${revealHidden(pane.prompt ?? '')}</q><span class="pointer">is on its card above</span>
    </p>`;
    return html`${pane.prompt ? question : nothing}
      <bk-message-bar class="composer" .pane=${pane}>${this.renderButtons()}</bk-message-bar>`;
  }

  private renderTask({ kind, id }: Target): TemplateResult | typeof nothing {
    if (kind === 'conductor' && !access.noFreeInput)
      return html`<bk-conductor-composer class="composer">${this.renderButtons()}</bk-conductor-composer>`;
    if (access.noFreeInput || knownTasks.isPending || !live.loaded) return nothing;
    if (kind === 'task')
      return html`<bk-agentless-composer class="composer" .taskId=${id}>${this.renderButtons()}</bk-agentless-composer>`;
    if (knownTasks.projects.length > 0)
      return html`<bk-task-composer class="composer" .project=${id}>${this.renderButtons()}</bk-task-composer>`;
    // The one says the same itself, and on the other every tile has a field and needs the room.
    if (['projects', 'workspaces', 'dashboard'].includes(router.route.view)) return nothing;
    return this.renderNote(html`<a href="#/projects">Add a project</a> to start tasks.`);
  }

  private renderNote(words: TemplateResult): TemplateResult {
    return html`<div class="row"><p class="grow note">${words}</p>${this.renderButtons()}</div>`;
  }

  private renderButtons(): TemplateResult {
    const { target, suggested } = this;
    const isOther = (pane: Pane) => isAgentAtHand(pane) && pane.uid !== target.id;
    const hasProjects = knownTasks.projects.length > 0;
    const hasOthers = !access.noFreeInput && (hasProjects || [...live.panes.values()].some(isOther));
    const label = target.kind === 'project' && !hasProjects ? 'Write to an agent' : 'Change';
    const change = html`<button class="quiet change" aria-expanded=${this.choosing} title="Choose where the text goes"
      @click=${this.toggleList}>${label}</button>`;
    const leave = html`<button class="quiet square" aria-label="Leave this target" title="Leave this target"
      @click=${this.leave}>${icon('close')}</button>`;
    return html`<span class="buttons">${hasOthers ? change : nothing}${isSameTarget(target, suggested) ? nothing : leave}</span>`;
  }

  private toggleList(): void {
    this.choosing = !this.choosing;
    this.opener?.focus();
  }

  /** A task's text follows it to another project or the conductor, unless that has a draft of its own. */
  private pick(next: Target): void {
    const { target } = this;
    if (target.kind !== 'pane' && next.kind !== 'pane' && !hasText(next)) {
      draftsOf(next).write(next.id, draftsOf(target).text(target.id));
      draftsOf(target).write(target.id, '');
    }
    this.choose(next);
  }

  private choose(target: Target): void {
    targetKeeper.keep(this.place, target, true);
    this.choosing = false;
    this.wantsFocus = true;
  }

  private leave(): void {
    targetKeeper.keep(this.place, this.suggested, false);
    this.choosing = false;
    this.requestUpdate();
  }

  static override styles = [
    baseStyles,
    css`
      :host { position: relative; display: flex; flex-direction: column; gap: 10px; min-height: 0; padding: 12px; overflow-y: auto; }
      :host, bk-pane-dock { overscroll-behavior: contain; scroll-padding: 12px; }
      :host([framed]) { flex: none; max-height: 60%; box-sizing: border-box; border-top: 1px solid var(--border); background: var(--surface); }
      /* A review needs the room. */
      :host([reviewing]) { --quick-replies: none; }
      section { display: contents; }
      section > * { flex: none; }
      /* A tall question gives up its context before its options. */
      section > bk-pane-dock { position: relative; flex: 0 1 auto; min-height: 0; margin: -12px; padding: 12px; overflow-y: auto; }
      /* Their targets are as large as a thumb, but they add no height to the line. */
      .buttons { display: flex; flex: none; margin: -13px -8px -13px 0; }
      .buttons button.quiet:is(*, :hover:not(:disabled)) { background: none; font-size: var(--size-s); outline-offset: -10px; }
      .buttons button.change { color: var(--link); }
      p.row { gap: 4px; }
      .pointer { flex: none; }
      @media (min-width: 768px) {
        :host { padding-inline: 20px; }
        :host([framed]) { padding-inline: max(20px, (100% - 672px) / 2); }
        /* As wide as the view above it. */
        :host([framed].task) { padding-inline: max(24px, (100% - 912px) / 2); }
      }
    `,
  ];
}

function hasText(target: Target): boolean {
  if (target.kind === 'pane') return drafts.list().some(([, { uid }]) => uid === target.id);
  return draftsOf(target).text(target.id) !== '';
}

/** What is not yet known counts, so that a choice outlives a reload. */
function exists({ kind, id }: Target): boolean {
  if (kind === 'conductor') return true;
  if (kind === 'project')
    return !id || knownTasks.isPending || knownTasks.projects.some(({ name }) => name === id);
  const pane = live.panes.get(id);
  return pane ? isAgentAtHand(pane) : !live.loaded;
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-chat-bar': ChatBar;
  }
}
