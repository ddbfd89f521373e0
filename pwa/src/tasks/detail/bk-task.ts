import type { Task } from '@beckon/shared/protocol/tasks';
import { icon } from '@beckon/shared/ui/icons';
import { PressHold } from '@beckon/shared/ui/press-hold';
import { noticeShifts } from '@beckon/shared/ui/tap-guard';
import { html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import { markdownStyles } from '../../components/conversation/styles.ts';
import { access, follow, live } from '../../data/index.ts';
import { router, taskHref } from '../../router.ts';
import { viewStyles } from '../../view-styles.ts';
import { renderAbsence } from '../absence.ts';
import '../bk-task-orders.ts';
import { phaseChain, stateChip } from '../card.ts';
import { joined, reviewDrafts } from '../data/drafts.ts';
import { taskOutbox, tasks } from '../data/index.ts';
import type { QueuedOrder } from '../data/queue.ts';
import { hasDiff } from '../data/records.ts';
import { graphStyles } from '../graph.ts';
import { taskStyles } from '../styles.ts';
import { costAfter, documentName, isUndecided } from '../words.ts';
import './bk-task-decision.ts';
import type { Subject } from './bk-task-decision.ts';
import './bk-task-step.ts';
import type { Step } from './bk-task-step.ts';
import { detailStyles } from './detail-styles.ts';
import { renderOverview, renderProblem } from './overview.ts';
import { TaskReading } from './reading.ts';
import { renderDiff, renderDocument } from './subjects.ts';

const TABS = ['overview', 'agent', 'document', 'diff'] as const;
type Tab = (typeof TABS)[number];

/** One task: what it is doing, what it has made, and the decision on that. */
@customElement('bk-task')
export class TaskView extends LitElement {
  /** Set once. */
  @property() taskId = '';
  @state() private step: Step | undefined;
  /** Chosen when the task is first known, and after that only by the person. */
  private tab: Tab | undefined;
  private refusals = '';
  private readonly reading = new TaskReading();
  private readonly hold = new PressHold(this);

  constructor() {
    super();
    follow(this, access, live, router, tasks, taskOutbox, reviewDrafts, this.reading);
  }

  /** As the events tell it, with the texts that they cut short. */
  private get task(): Task | undefined {
    const task = tasks.get(this.taskId);
    const { whole } = this.reading;
    if (!task || !whole) return task;
    const { sessions, decisions, tests } = whole;
    if (whole.revision === task.revision) return { ...task, sessions, decisions, tests };
    const lasting = sessions.filter(({ status }) => status === 'complete');
    return { ...task, sessions: task.sessions.map((run) => lasting.find(({ id }) => id === run.id) ?? run) };
  }

  protected override shouldUpdate(): boolean {
    return !this.hold.pressed;
  }

  protected override willUpdate(): void {
    const task = tasks.get(this.taskId);
    if (!task) return;
    const before = this.tab;
    if (router.route.id === task.id) this.readAddress(task);
    this.reading.diff.setInView(this.tab === 'diff');
    this.reading.document.setInView(this.tab === 'document');
    this.reading.follow(task);
    const refusals = taskOutbox
      .about(task.id)
      .flatMap(({ id, state }) => (state === 'refused' ? id : []))
      .join();
    const isDiffOpened = this.tab === 'diff' && before !== 'diff';
    if (before && (isDiffOpened || refusals !== this.refusals)) this.reading.refresh();
    // A refusal is told above the diff, where someone who has read to its end would miss it.
    const isRefused = refusals.length > this.refusals.length;
    this.refusals = refusals;
    if (this.tab !== before || isRefused) this.renderRoot.querySelector('.scroll')?.scrollTo(0, 0);
  }

  protected override render(): TemplateResult | typeof nothing {
    const { task, tab = 'overview' } = this;
    if (!task) return this.renderMissing();
    const subject = this.subjectOf(task);
    const closeStep = () => {
      this.step = undefined;
    };
    const shownId = subject.isInView ? subject.id : undefined;
    const step = html`<bk-task-step .task=${task} .step=${this.step} .shownId=${shownId} .design=${this.reading.document.shown?.text ?? ''}
      @close=${closeStep}></bk-task-step>`;
    return html`
      <div class="scroll"><div class="top"><div class="head">
        <h2>${task.title}</h2>
        <div class="row">
          ${stateChip(task)}
          <span class="note">${task.project ?? 'No project'} · <bk-age since=${task.time}></bk-age>${costAfter(task)}</span>
          ${phaseChain(task)}
        </div>
        <div class="tabs">${this.tabsOf(task).map(
          ([name, label]) =>
            html`<button aria-pressed=${name === tab} @click=${() => this.show(name)}>${label}</button>`,
        )}</div>
      </div></div>
      ${keyed(tab, this.renderTab(task, tab))}</div>
      <bk-task-decision .task=${task} .subject=${subject} @bk-review=${() => this.show(subject.tab)}
        @bk-take-newer=${() => this.reading.takeNewer()} @bk-step=${({ detail }: CustomEvent<Step>) => this.open(detail)}></bk-task-decision>
      ${this.step ? step : nothing}
    `;
  }

  protected override updated(): void {
    noticeShifts();
  }

  private renderTab(task: Task, tab: Tab): unknown {
    const uid = paneOf(task);
    if (tab === 'agent' && uid) return keyed(uid, html`<bk-task-live full .uid=${uid}></bk-task-live>`);
    const open = (step: Step) => this.open(step);
    const bodies = {
      overview: () => renderOverview(task, open),
      agent: () =>
        html`<div class="empty"><p>${task.status === 'done' ? 'Its agent has ended.' : 'Its agent shows here once it runs.'}</p></div>`,
      document: () => renderDocument(this.reading),
      diff: () => renderDiff(task, this.reading),
    };
    const isCut = tab === 'overview' && live.isDown && this.reading.isSettled && !this.reading.whole;
    return html`<div class="column">
      <bk-task-orders .entries=${taskOutbox.about(task.id).filter((entry) => !isToldByProblem(entry, task))}></bk-task-orders>
      ${renderProblem(task, open)}
      ${bodies[tab]()}
      ${isCut ? html`<p class="note">Long texts are cut short until the relay can be reached.</p>` : nothing}
    </div>`;
  }

  private renderMissing(): TemplateResult | typeof nothing {
    if (!tasks.loaded) return renderAbsence();
    if (!tasks.current && !live.isDown) return nothing;
    const words = tasks.current
      ? 'It was deleted, or never existed.'
      : 'It is not on this device. It loads when the relay can be reached.';
    return html`<div class="empty">${icon('tasks')}<h2>No task ${this.taskId}</h2><p>${words}</p><a class="button" href="#/tasks">All tasks</a></div>`;
  }

  private tabsOf(task: Task): [Tab, string][] {
    const written = task.sessions.findLast(({ artifact }) => artifact);
    const labels = {
      overview: 'Overview',
      agent: 'Conversation',
      document: documentName(written ?? task),
      diff: 'Diff',
    };
    const has = { overview: true, agent: !!paneOf(task), document: !!written, diff: hasDiff(task) };
    return TABS.filter((name) => has[name] || name === this.tab).map((name) => [name, labels[name]]);
  }

  private subjectOf(task: Task): Subject {
    const { reading } = this;
    const asked = subjectTab(task);
    // With nothing to decide, the bar still tells when what is being read has changed.
    const tab = !isUndecided(task) && (this.tab === 'diff' || this.tab === 'document') ? this.tab : asked;
    const isInView = this.tab === tab;
    const { shown, newer } = reading.document;
    if (tab === 'document')
      return { tab, isInView, id: shown?.id ?? undefined, isBehind: newer !== undefined, holds: false };
    const diff = reading.diff.shown;
    return {
      tab,
      isInView,
      id: diff?.diff_id,
      isBehind: reading.isDiffBehind(task),
      holds: diff?.hold ?? false,
    };
  }

  private readAddress(task: Task): void {
    const { params } = router.route;
    const step = params.get('do');
    const named = TABS.find((name) => name === params.get('tab'));
    const isDecision = step === 'approve' || step === 'reject';
    this.tab = isDecision ? subjectTab(task) : (named ?? this.tab ?? firstTab(task));
    if (!step) return;
    if (step === 'reject' || step === 'fork') {
      const field = step === 'fork' ? 'fork' : 'note';
      reviewDrafts.write(task.id, {
        [field]: joined(reviewDrafts.of(task.id)[field], params.get('note') ?? params.get('msg') ?? ''),
      });
      this.step = step;
    }
    const message = step === 'approve' && params.get('note');
    if (message) reviewDrafts.write(task.id, { message: joined(reviewDrafts.of(task.id).message, message) });
    // A reload, or Back, must not open the step again.
    this.show(this.tab);
  }

  private show(tab: Tab): void {
    router.replace(taskHref(this.taskId, { tab }));
  }

  private open(step: Step): void {
    const { task } = this;
    if (!task) return;
    if (step === 'mend' && task.problem) {
      const { kind, output = '' } = task.problem;
      const wish =
        kind === 'conflict'
          ? `This conflicts with ${task.base}. Merge ${task.base} into your branch and resolve the conflicts.`
          : 'A git hook refused the commit. Mend what it reports.';
      reviewDrafts.write(task.id, {
        note: joined(reviewDrafts.of(task.id).note, `${wish}\n\n${output}`.trim()),
      });
    }
    if (step !== 'fork') this.show(subjectTab(task));
    this.step = step;
  }

  static override styles = [viewStyles, taskStyles, graphStyles, markdownStyles, detailStyles];
}

/** The problem says the same as the refusal, and has the output too. */
function isToldByProblem({ code }: QueuedOrder, { problem }: Task): boolean {
  return code === 'approval_stopped' && problem !== null;
}

function subjectTab({ phase }: Task): Subject['tab'] {
  return phase === 'brainstorm' || phase === 'plan' ? 'document' : 'diff';
}

function firstTab(task: Task): Tab {
  if (task.agentStatus === 'waiting') return 'overview';
  if (task.phase === 'brainstorm' && task.status === 'planning' && !task.ready) return 'agent';
  return task.ready ? subjectTab(task) : 'overview';
}

/** Its agent's pane, or the last one while the relay still lists that. */
function paneOf(task: Task): string | undefined {
  const uid = task.uid ?? task.sessions.at(-1)?.uid;
  return uid && live.panes.has(uid) ? uid : undefined;
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-task': TaskView;
  }
}
