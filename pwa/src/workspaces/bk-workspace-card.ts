import { messageOf } from '@beckon/shared/client/errors';
import { sizeInWords } from '@beckon/shared/protocol/size';
import type { Workspace } from '@beckon/shared/protocol/workspaces';
import { emit } from '@beckon/shared/ui/emit';
import { icon } from '@beckon/shared/ui/icons';
import { stateMark } from '@beckon/shared/ui/pane-heading';
import { labelOf, STATE_WORDS, stateOf } from '@beckon/shared/ui/pane-words';
import { clockTime } from '@beckon/shared/ui/times';
import {
  agentsEndWords,
  FIREWALL_UNKNOWN,
  isBusy,
  limitWords,
  recyclingWords,
  STATUS_WORDS,
  wasKilledAtLimit,
} from '@beckon/shared/workspaces/words';
import { html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { attachButton } from '../attach/button.ts';
import { confirmed } from '../components/bk-dialog.ts';
import { access, follow, live } from '../data/index.ts';
import { paneHref } from '../router.ts';
import { viewStyles } from '../view-styles.ts';
import './bk-workspace-firewall.ts';
import './bk-workspace-limits.ts';
import { askToDestroy } from './bk-workspace-destroy.ts';
import { cardStyles } from './card-styles.ts';
import { requests } from './requests.ts';
import { withCode } from './with-code.ts';

/** Where the relay raises its alert on memory. */
const HIGH_SHARE = 0.8;
/** Of the progress, while it goes on. */
const SHOWN_LINES = 6;
const SHOWN_DOMAINS = 3;

/** One workspace. It fires `bk-changed` after it has asked the relay for something. */
@customElement('bk-workspace-card')
export class WorkspaceCard extends LitElement {
  @property({ attribute: false }) workspace!: Workspace;
  /** The relay is out of reach, so the figures are not live. */
  @property({ type: Boolean }) stale = false;
  @state() private isAsking = false;
  @state() private isChangingLimits = false;
  @state() private refusal = '';

  constructor() {
    super();
    follow(this, access, live);
  }

  protected override render(): TemplateResult {
    const { workspace } = this;
    const { name, status, problem, outdated } = workspace;
    const mark = isBusy(workspace)
      ? 'running'
      : status === 'running'
        ? 'done'
        : status === 'error'
          ? 'alert'
          : 'closed';
    return html`<section class="panel padded stack ${status}" aria-labelledby="name">
      <div class="row">
        <h2 id="name" class="grow clip">${name}</h2>
        <p class="row status ${isBusy(workspace) ? 'busy' : ''}" role="status">${icon(mark)} ${STATUS_WORDS[status]}</p>
      </div>
      ${problem ? html`<p class="problem bad" role="alert">${withCode(problem)}</p>` : nothing}
      ${this.renderProgress()}
      ${outdated ? html`<p class="row outdated ${status === 'running' ? 'warn' : 'note'}">${icon('alert')}<span>${outdated}</span></p>` : nothing}
      ${this.renderAlerts()} ${this.renderFirewall()}
      ${this.renderUse()} ${this.renderAgents()} ${this.renderFacts()}
      ${this.refusal ? html`<p class="note bad" role="alert">${withCode(this.refusal)}</p>` : nothing}
      ${access.readOnly || isBusy(workspace) ? nothing : this.renderActions()}
    </section>`;
  }

  private renderAlerts(): TemplateResult {
    const { alerts, status } = this.workspace;
    const wantsMore = status === 'running' && !access.readOnly && wasKilledAtLimit(this.workspace);
    const rows = alerts.map(
      ({ at, text, kind }) => html`<p class="row alert ${kind === 'memory' ? 'warn' : 'bad'}">
        ${icon('alert')}<span>${text} <time class="note" datetime=${at}>${clockTime(at)}</time></span>
      </p>`,
    );
    return html`${rows}
      ${wantsMore ? html`<p class="note">For more memory, stop it and choose Limits.</p>` : nothing}`;
  }

  private renderFirewall(): TemplateResult | typeof nothing {
    const { name, status, firewall } = this.workspace;
    if (status !== 'running' || firewall === 'applied') return nothing;
    if (firewall === 'unknown') return html`<p class="note">${FIREWALL_UNKNOWN}</p>`;
    return html`<bk-workspace-firewall .name=${name}></bk-workspace-firewall>`;
  }

  private renderProgress(): TemplateResult | typeof nothing {
    const { progress, status } = this.workspace;
    if (progress.length === 0) return nothing;
    if (isBusy(this.workspace)) {
      const lines = progress.slice(-SHOWN_LINES).map((line) => html`<p class="clip">${line}</p>`);
      return html`<div class="inset progress" role="log" aria-live="off" aria-label="Progress">${lines}</div>`;
    }
    if (status !== 'error') return nothing;
    return html`<details @toggle=${showEnd}><summary>Its last output</summary><pre class="inset" tabindex="0">${progress.join('\n')}</pre></details>`;
  }

  private renderUse(): TemplateResult | typeof nothing {
    const { use, limits } = this.workspace;
    if (!use || this.stale) return nothing;
    const cores = use.cpu_percent / 100;
    return html`<div class="gauges">
      ${gauge('Memory', use.memory_bytes / limits.memory_bytes, `${sizeInWords(use.memory_bytes)} of ${sizeInWords(limits.memory_bytes)}`)}
      ${gauge('CPU', cores / limits.cpus, `${cores.toFixed(2)} of ${limits.cpus}`)}
      ${gauge('Processes', use.processes / limits.processes, `${use.processes} of ${limits.processes}`)}
    </div>`;
  }

  private renderAgents(): TemplateResult | typeof nothing {
    const panes = this.workspace.agents.flatMap((uid) => live.panes.get(uid) ?? []);
    if (panes.length === 0) return nothing;
    return html`<ul class="agents" aria-label="Active agents">${panes.map(
      (pane) => html`<li><a class="row" href=${paneHref(pane.uid)}>
        <span class="row" aria-hidden="true">${stateMark(stateOf(pane))}</span>
        <span class="clip">${labelOf(pane)}</span>
        <span class="note grow clip">${STATE_WORDS[stateOf(pane)]}</span>${icon('next')}
      </a></li>`,
    )}</ul>`;
  }

  private renderFacts(): TemplateResult {
    const { workspace } = this;
    const { name, status, projects, agents, allowed_domains: domains, secrets } = workspace;
    const unused = html`None yet. Choose it in <a href="#/projects">a project's form</a>, or give one <code>workspace:&nbsp;${name}</code>.`;
    const folded = html`<details><summary>${domains.length} domains</summary>${domains.join(', ')}</details>`;
    const facts = {
      Agents: status === 'running' && agents.length === 0 && 'None active',
      Projects: projects.length > 0 ? html`<a href="#/projects">${projects.join(', ')}</a>` : unused,
      Template: workspace.template,
      Limits: (!workspace.use || this.stale) && limitWords(workspace.limits),
      'May reach': domains.length > SHOWN_DOMAINS ? folded : domains.join(', ') || 'No domain',
      Secrets: secrets.join(', '),
      Recycling: (status === 'running' || status === 'recycling') && recyclingWords(workspace),
    };
    return html`<dl>${Object.entries(facts).map(([label, fact]) => (fact ? html`<dt>${label}</dt><dd>${fact}</dd>` : nothing))}</dl>`;
  }

  private renderActions(): TemplateResult {
    const { name, status, problem } = this.workspace;
    if (this.isChangingLimits && status !== 'running')
      return html`<bk-workspace-limits .workspace=${this.workspace} @bk-close=${this.closeLimits}></bk-workspace-limits>`;
    const isOff = this.stale || this.isAsking;
    const start = () => this.ask('Not started', () => requests.start(name));
    const startButton = html`<button ?disabled=${isOff} @click=${start}>${status === 'error' ? 'Try again' : 'Start'}</button>`;
    const resting = html`${startButton}<button ?disabled=${isOff} @click=${this.openLimits}>Limits</button>`;
    const running = html`${problem ? startButton : nothing} ${this.stale ? nothing : attachButton({ subject: { workspace: name }, name })}
      <button ?disabled=${isOff} @click=${this.stop}>${icon('stop')} Stop</button>`;
    return html`<div class="actions">
      ${status === 'running' ? running : resting}
      <span class="grow"></span>
      <button class="quiet danger" ?disabled=${isOff} @click=${this.destroy}>Destroy</button>
    </div>`;
  }

  private openLimits(): void {
    this.isChangingLimits = true;
  }

  private closeLimits(): void {
    this.isChangingLimits = false;
    emit(this, 'bk-changed', undefined);
  }

  private async stop(): Promise<void> {
    const { name, agents } = this.workspace;
    const body = `${agentsEndWords(agents)} No program in it goes on, but its files stay.`;
    if (!(await confirmed({ title: `Stop ${name}?`, body, action: 'Stop' }))) return;
    await this.ask('Not stopped', () => requests.stop(name));
  }

  private async destroy(): Promise<void> {
    await askToDestroy(this.workspace);
    emit(this, 'bk-changed', undefined);
  }

  private async ask(failure: string, request: () => Promise<unknown>): Promise<void> {
    this.isAsking = true;
    this.refusal = '';
    try {
      await request();
    } catch (error) {
      this.refusal = `${failure}. ${messageOf(error)}`;
    }
    this.isAsking = false;
    emit(this, 'bk-changed', undefined);
  }

  static override styles = [viewStyles, cardStyles];
}

/** The cause of a failure comes last. */
function showEnd({ target }: Event): void {
  const output = (target as HTMLElement).querySelector('pre');
  output?.scrollTo(0, output.scrollHeight);
}

function gauge(label: string, share: number, words: string): TemplateResult {
  return html`<div>
    <p class="note">${label}</p><p class="figure">${words}</p>
    <meter class=${share >= HIGH_SHARE ? 'high' : ''} aria-label=${label} value=${Math.min(1, share) || 0}></meter>
  </div>`;
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-workspace-card': WorkspaceCard;
  }
  interface HTMLElementEventMap {
    'bk-changed': CustomEvent<undefined>;
  }
}
