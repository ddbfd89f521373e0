import { sizeInWords } from '@beckon/shared/protocol/size';
import type { NewLimits, Workspace } from '@beckon/shared/protocol/workspaces';
import { html, nothing, type TemplateResult } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { DraftForm } from '../projects/draft-form.ts';
import { requests } from './requests.ts';

type Written = Record<keyof NewLimits, string>;

/** Starts a workspace with other limits. */
@customElement('bk-workspace-limits')
export class WorkspaceLimits extends DraftForm<Written> {
  @property({ attribute: false }) workspace!: Workspace;
  protected override readonly saving = { action: 'Start with these', failure: 'Not started' };

  protected get draftKey(): string {
    return `workspace-limits:${this.workspace.name}`;
  }

  protected get saved(): Written {
    const { memory_bytes, cpus, processes } = this.workspace.limits;
    return { memory: sizeInWords(memory_bytes), cpus: String(cpus), processes: String(processes) };
  }

  protected renderFields(): TemplateResult {
    return html`<div class="pair">
      ${this.text('memory', 'Memory', { example: '8g' })} ${this.text('cpus', 'CPUs', { example: '1.5' })}
      ${this.text('processes', 'Processes', { example: '1024' })}
    </div>
    <p class="note">Its home folder stays as it is.</p>`;
  }

  protected renderRemoval(): unknown {
    return nothing;
  }

  protected async save(): Promise<unknown> {
    return requests.start(this.workspace.name, limitsOf(this.edited));
  }
}

/** A field that is empty is left out. */
export function limitsOf({ memory = '', cpus = '', processes = '' }: Partial<Written>): NewLimits {
  return {
    memory: memory.trim() || undefined,
    cpus: numberOf(cpus, 'CPUs'),
    processes: numberOf(processes, 'Processes'),
  };
}

function numberOf(written: string, label: string): number | undefined {
  if (written.trim() === '') return undefined;
  const number = Number(written);
  if (!Number.isFinite(number)) throw new Error(`${label} takes a number, and not "${written}".`);
  return number;
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-workspace-limits': WorkspaceLimits;
  }
}
