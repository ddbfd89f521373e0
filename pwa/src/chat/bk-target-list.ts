import { baseStyles } from '@beckon/shared/ui/base-styles';
import { emit } from '@beckon/shared/ui/emit';
import { icon } from '@beckon/shared/ui/icons';
import {
  isAgentAtHand,
  joinDistinct,
  labelOf,
  STATE_WORDS,
  stateOf,
  titleOf,
} from '@beckon/shared/ui/pane-words';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { drafts, live } from '../data/index.ts';
import { knownTasks } from './known-tasks.ts';
import { BY_KEYWORD, CONDUCTOR, isSameTarget, type Target } from './target.ts';
import { draftsOf, taskDrafts } from './task-drafts.ts';

interface Choice {
  readonly target: Target;
  readonly label: string;
  readonly about?: string;
}

/** Everywhere that text can go. It is listed once, as it opens, so that no row moves under a thumb. */
@customElement('bk-target-list')
export class TargetList extends LitElement {
  @property({ attribute: false }) current: Target = BY_KEYWORD;
  private readonly groups = { 'New task': taskChoices(), 'Message an agent': agentChoices() };

  protected override render(): TemplateResult {
    const groups = Object.entries(this.groups).filter(([, choices]) => choices.length > 0);
    const group = ([title, choices]: [string, Choice[]]) => html`<div role="group" aria-label=${title}>
      <p class="note title" aria-hidden="true">${title}</p>${choices.map((choice) => this.renderChoice(choice))}
    </div>`;
    return html`${groups.map(group)}`;
  }

  protected override firstUpdated(): void {
    const current = this.renderRoot.querySelector<HTMLElement>('[aria-current="true"]');
    (current ?? this.renderRoot.querySelector('button'))?.focus();
  }

  private renderChoice({ target, label, about }: Choice): TemplateResult {
    const isCurrent = isSameTarget(target, this.current);
    const draft = target.kind === 'pane' ? drafts.whole(target.id) : draftsOf(target).text(target.id);
    return html`<button class="quiet" aria-current=${isCurrent} @click=${() => emit(this, 'bk-target', target)}>
      <span class="grow clip note"><span class="label">${label}</span> ${about}</span>
      ${draft ? html`<span class="note warn">Draft</span>` : nothing} ${isCurrent ? icon('check') : nothing}
    </button>`;
  }

  static override styles = [
    baseStyles,
    css`
      :host {
        max-height: min(320px, var(--visible-height, 100vh) * 0.38);
        overflow-y: auto;
        overscroll-behavior: contain;
        border: 1px solid var(--border-strong);
        border-radius: var(--radius);
        background: var(--background);
      }
      .title { padding: 8px 12px 0; font-weight: 600; }
      :host button.quiet { width: 100%; color: var(--text); text-align: left; outline-offset: -2px; }
      button .note { font-weight: 400; }
      .label { color: var(--text); font-size: var(--size-m); font-weight: 550; }
    `,
  ];
}

function taskChoices(): Choice[] {
  const names = knownTasks.projects.map(({ name }) => name);
  // A project that was removed may have left a draft.
  const all = new Set([...names, ...taskDrafts.list().map(([name]) => name)].filter(Boolean));
  const named = [...all].map((id): Choice => ({ target: { kind: 'project', id }, label: id }));
  const any = { target: BY_KEYWORD, label: 'Any project', about: 'found by name or keyword' };
  return names.length > 0 ? [any, ...named] : named;
}

function agentChoices(): Choice[] {
  return [...live.panes.values()].filter(isAgentAtHand).map((pane) => ({
    target: pane.role ? CONDUCTOR : { kind: 'pane', id: pane.uid },
    label: pane.role ? 'The conductor' : labelOf(pane),
    about: joinDistinct([STATE_WORDS[stateOf(pane)], pane.task, titleOf(pane), pane.branch]),
  }));
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-target-list': TargetList;
  }
  interface HTMLElementEventMap {
    'bk-target': CustomEvent<Target>;
  }
}
