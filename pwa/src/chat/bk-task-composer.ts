import { messageOf } from '@beckon/shared/client/errors';
import { type ChainStep, parseChain, route } from '@beckon/shared/tasks/routing';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import { iconOf } from '@beckon/shared/ui/icons';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, property, query, state } from 'lit/decorators.js';
import { conductorPane } from '../conductor/presence.ts';
import { follow } from '../data/index.ts';
import { taskOutbox, tasks } from '../tasks/data/index.ts';
import './bk-agentless-composer.ts';
import './bk-command-field.ts';
import type { CommandField } from './bk-command-field.ts';
import './bk-task-plan.ts';
import type { PlannedStep, TaskPlan } from './bk-task-plan.ts';
import { commandsFor, isBuiltIn, parseOwn } from './commands.ts';
import { customCommands } from './custom-commands.ts';
import { runCommand } from './run-command.ts';
import { taskDrafts } from './task-drafts.ts';

const PLUS = 'M12 5v14M5 12h14';

/** Writes a new task. The text stays in the field until the outbox has it. */
@customElement('bk-task-composer')
export class TaskComposer extends LitElement {
  /** Empty, the message's own words find it. */
  @property() project = '';
  /** It is for the text that it was made from, and goes when that changes. */
  @state() private plan: { text: string; steps: ChainStep[] } | undefined;
  @state() private storing = false;
  @state() private fault = '';
  @query('bk-command-field') private field?: CommandField;
  @query('bk-task-plan') private planView?: TaskPlan;

  constructor() {
    super();
    follow(this, customCommands, taskDrafts, tasks);
  }

  override async focus(): Promise<void> {
    await this.updateComplete;
    await this.field?.focus();
  }

  private get text(): string {
    return taskDrafts.text(this.project);
  }

  protected override willUpdate(): void {
    if (this.plan?.text !== this.text) this.plan = undefined;
  }

  protected override render(): TemplateResult {
    const { project, plan, fault } = this;
    const where = project
      ? html`in <strong>${project}</strong>`
      : html`in <strong>the project it names</strong>`;
    return html`
      ${plan ? this.renderPlan(plan.steps) : nothing}
      <div class="row note">${iconOf(PLUS)}<p class="grow clip">New task ${where}</p><slot></slot></div>
      ${fault ? html`<p class="note warn" role="alert">${fault}</p>` : nothing}
      <bk-command-field kind="prose" label=${project ? `New task in ${project}` : 'New task'} placeholder="Describe a task, or type /"
        .value=${this.text} .commands=${commandsFor(null, customCommands.of({ project }))} ?disabled=${!!plan} ?locked=${this.storing}
        @bk-command-begun=${() => customCommands.refresh({ project })} @bk-edit=${this.edit} @bk-send=${this.send}></bk-command-field>
    `;
  }

  private renderPlan(steps: ChainStep[]): TemplateResult {
    return html`<bk-task-plan .steps=${steps} .projects=${tasks.projects.map(({ name }) => name)} ?busy=${this.storing}
      @bk-start=${({ detail }: CustomEvent<PlannedStep[]>) => this.start(detail)}
      @bk-replan=${({ detail }: CustomEvent<ChainStep[]>) => this.replan(detail)}
      @bk-unchain=${() => this.propose([this.asOneStep()])} @bk-cancel-plan=${this.cancel}></bk-task-plan>`;
  }

  private edit({ detail }: CustomEvent<string>): void {
    this.fault = '';
    taskDrafts.write(this.project, detail);
  }

  private async send(): Promise<void> {
    const { project } = this;
    const msg = this.text.trim();
    if (parseOwn(msg)) {
      this.fault = runCommand(msg, { project: project || undefined }) ?? '';
      if (!this.fault) taskDrafts.write(project, '');
      return;
    }
    if (isBuiltIn(msg)) {
      this.fault = `${msg} is for a running agent. Choose one with Change.`;
      return;
    }
    const steps = parseChain(msg, tasks.projects);
    if (steps.length === 1 && project) await this.start([{ msg, project }]);
    else if (steps.length === 1 && !steps[0]?.project && conductorPane())
      await this.store(() => taskOutbox.tellConductor({ text: msg, route: true }));
    else await this.propose(steps);
  }

  private asOneStep(): ChainStep {
    const msg = this.text.trim();
    return this.project
      ? { msg, project: this.project, candidates: [] }
      : { msg, ...route(msg, tasks.projects) };
  }

  private replan(steps: ChainStep[]): void {
    this.plan = { text: this.text, steps };
  }

  private async propose(steps: ChainStep[]): Promise<void> {
    this.replan(steps);
    await this.updateComplete;
    await this.planView?.focus();
  }

  private cancel(): void {
    this.plan = undefined;
    void this.focus();
  }

  private async start(steps: readonly PlannedStep[]): Promise<void> {
    const [first, second] = steps;
    if (second) await this.store(() => taskOutbox.createChain({ steps: [...steps] }));
    else if (first) await this.store(() => taskOutbox.create({ ...first, skills: this.skillsOf(first) }));
  }

  private async store(add: () => Promise<unknown>): Promise<void> {
    const { project, text } = this;
    if (this.storing) return;
    this.storing = true;
    try {
      await add();
      if (taskDrafts.text(project) === text) taskDrafts.write(project, '');
      this.fault = '';
    } catch (error) {
      this.fault = messageOf(error);
    }
    this.storing = false;
  }

  /** Inside a task's prompt an agent runs no command, so a skill that opens the message is named to it. */
  private skillsOf({ msg, project }: PlannedStep): string[] | undefined {
    const [word] = msg.split(/\s/, 1);
    const skill = customCommands.of({ project: this.project }).find(({ text }) => text === word);
    if (skill?.kind !== 'skill') return undefined;
    const usual = tasks.projects.find(({ name }) => name === project)?.skills ?? [];
    return [...new Set([...usual, skill.name])];
  }

  static override styles = [
    baseStyles,
    css`
      :host { display: grid; grid-template-columns: minmax(0, 1fr); gap: 6px; }
      .row { gap: 6px; }
      strong { color: var(--text); }
      bk-task-plan { margin-bottom: 8px; }
    `,
  ];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-task-composer': TaskComposer;
  }
}
