import type { Pane } from '@beckon/shared/protocol/pane';
import type { Task } from '@beckon/shared/protocol/tasks';
import { clockTime } from '@beckon/shared/ui/times';
import { spendInFull } from '@beckon/shared/usage/words';
import { html, nothing, type TemplateResult } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import { attachButton } from '../../attach/button.ts';
import { access, live } from '../../data/index.ts';
import { hrefOf, paneHref, taskHref } from '../../router.ts';
import { attempt } from '../../toasts.ts';
import { act, can, cancel, type PlainAction, remove } from '../actions.ts';
import { chainsOf } from '../chains.ts';
import { taskRequests, tasks } from '../data/index.ts';
import { taskGraph } from '../graph.ts';
import { durationWords, waitWords } from '../words.ts';
import './bk-task-live.ts';
import './bk-task-phases.ts';
import type { Step } from './bk-task-step.ts';

export type OpenStep = (step: Step) => void;

export function renderOverview(task: Task, open: OpenStep): TemplateResult {
  const chain = chainsOf(tasks.all).find((one) => one.some(({ id }) => id === task.id));
  const hasPane = task.uid !== null && live.panes.has(task.uid);
  return html`
    ${task.msg.trim() === task.title ? nothing : html`<p class="panel padded plain message" tabindex="0">${task.msg}</p>`}
    ${renderWait(task)} ${renderAsked(task)}
    ${hasPane ? keyed(task.uid, html`<bk-task-live .uid=${task.uid}></bk-task-live>`) : nothing}
    ${renderActions(task, open)}
    ${renderTests(task)}
    <h2 class="section">Phases</h2>
    <bk-task-phases .task=${task}></bk-task-phases>
    ${chain ? html`<h2 class="section">Chain</h2><div class="panel padded">${taskGraph(chain, task.id)}</div>` : nothing}
    <h2 class="section">Details</h2>
    ${renderFacts(task)}
  `;
}

export function renderProblem(task: Task, open: OpenStep): TemplateResult | typeof nothing {
  const { problem, workspace } = task;
  if (task.workspace_stopped) {
    return html`<div class="panel padded problem" role="status">
      <p class="plain">${problem?.message ?? `The workspace ${workspace} is stopped. Start it to go on.`}</p>
      <a class="button" href=${hrefOf('workspaces')}>Go to Workspaces</a>
    </div>`;
  }
  if (!problem) return nothing;
  const agentCanMend = ['conflict', 'hook'].includes(problem.kind) && can(task, 'reject');
  return html`<div class="panel padded problem ${problem.kind}" role="status">
    <p class="plain">${problem.message}</p>
    ${problem.output ? html`<details><summary>Output</summary><pre class="inset" tabindex="0">${problem.output}</pre></details>` : nothing}
    ${agentCanMend ? html`<button @click=${() => open('mend')}>Send it back to the agent</button>` : nothing}
  </div>`;
}

export function renderTests(task: Task): TemplateResult | typeof nothing {
  if (!task.tests) return nothing;
  const { state, command, duration, outdated, output } = task.tests;
  const [words, tone] = {
    running: ['Tests are running', ''],
    passed: ['Tests passed', 'good'],
    failed: ['Tests failed', 'bad'],
  }[state];
  const remark = outdated ? '· before the last changes' : `· ${durationWords(duration)}`;
  return html`<details class="panel fold">
    <summary><span class=${outdated ? 'warn' : tone}>${words}</span> ${state === 'running' ? nothing : remark}</summary>
    <div class="stack">
      <pre class="inset" tabindex="0">$ ${command}\n${output}</pre>
      ${can(task, 'test') ? html`<button @click=${() => act(task, 'test')}>Run the tests again</button>` : nothing}
    </div>
  </details>`;
}

/** `ask_human` and `beckon ask` have panes of their own, and the agent waits for those. */
function renderAsked({ worktree, workspace }: Task): TemplateResult[] {
  const isInIt = ({ source, cwd, remote = false }: Pane): boolean =>
    source === 'gateway' && remote === (workspace !== undefined) && `${cwd}/`.startsWith(`${worktree}/`);
  return [...live.panes.values()]
    .filter((pane) => pane.status === 'waiting_input' && isInIt(pane))
    .map(
      ({ uid, prompt }) => html`<div class="panel padded stack">
        <p class="plain">${prompt}</p>
        <a class="button primary" href=${paneHref(uid)}>Answer</a>
      </div>`,
    );
}

function renderWait(task: Task): TemplateResult | typeof nothing {
  const words = waitWords(task, (id) => tasks.get(id));
  if (!words) return nothing;
  const failed = task.after.filter((id) => task.held_by.includes(id) && tasks.get(id)?.status === 'done');
  const free = () =>
    attempt(
      'Not changed',
      taskRequests.patch(task, { after: task.after.filter((id) => !failed.includes(id)) }),
    );
  return html`<div class="panel padded stack">
    <p class="plain">${words}</p>
    ${failed.length > 0 && !access.noFreeInput ? html`<button @click=${free}>Go on without ${failed.join(' and ')}</button>` : nothing}
  </div>`;
}

function renderActions(task: Task, open: OpenStep): TemplateResult | typeof nothing {
  const offer = (action: Task['actions'][number], label: string, run: () => unknown, look = '') =>
    can(task, action) ? [html`<button class=${look} @click=${run}>${label}</button>`] : [];
  const plain = (action: PlainAction, label: string, look = '') =>
    offer(action, label, () => act(task, action), look);
  const buttons = [
    ...plain('start', 'Start', 'primary'),
    ...plain('retry', 'Retry', 'primary'),
    ...plain('finish', 'Mark as done'),
    ...plain('resume', 'Resume'),
    ...(task.tests ? [] : plain('test', 'Run the tests')),
    ...waysIn(task),
    ...offer('convert', 'Turn into a project or tasks', () => open('convert')),
    ...offer('fork', 'Fork', () => open('fork')),
    ...offer('cancel', 'Cancel the task', () => cancel(task), 'danger'),
    ...offer('delete', 'Delete', () => remove(task), 'danger'),
  ];
  return buttons.length > 0 ? html`<div class="actions">${buttons}</div>` : nothing;
}

function waysIn({ id, uid, worktree, workspace_stopped }: Task): unknown[] {
  const pane = live.panes.get(uid ?? '');
  if (access.readOnly || workspace_stopped || !(pane || worktree)) return [];
  return [attachButton({ subject: { task: id }, name: `task ${id}`, pane })];
}

function renderFacts(task: Task): TemplateResult {
  const { pull_request: address, parentTask } = task;
  const cannotFork = tasks.choices?.agents.find(({ name }) => name === task.agent)?.can_fork === false;
  const code = (text: string | null) => text && html`<code>${text}</code>`;
  const isLink = address !== null && /^https?:\/\//.test(address);
  const facts = {
    Agent: cannotFork ? `${task.agent}, which cannot fork a conversation` : task.agent,
    Cost: task.usage && spendInFull(task.usage),
    Skills: task.skills.join(', ') || 'None',
    'MCP servers': task.mcps.join(', ') || 'None',
    Branch: code(task.branch),
    Base: code(task.base),
    Workspace: task.workspace,
    Worktree: code(task.worktree),
    Commit: code(task.commit),
    'Pull request': isLink
      ? html`<a href=${address} target="_blank" rel="noopener noreferrer">${address}</a>`
      : address,
    'Fork of': parentTask && html`<a href=${taskHref(parentTask)}>${parentTask}</a>`,
    Made: `${clockTime(task.time)}, by ${task.device}`,
  };
  return html`<dl class="panel padded">${Object.entries(facts).map(([name, value]) => (value ? html`<dt class="note">${name}</dt><dd>${value}</dd>` : nothing))}</dl>`;
}
