import { messageOf } from '@beckon/shared/client/errors';
import type { WorkspaceSetup } from '@beckon/shared/protocol/workspaces';
import { limitWords } from '@beckon/shared/workspaces/words';
import { html, nothing, type TemplateResult } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { DraftForm } from '../projects/draft-form.ts';
import { limitsOf } from './bk-workspace-limits.ts';
import { requests } from './requests.ts';

export const DRAFT_KEY = 'workspace:';

const BLANK = { name: '', template: '', memory: '', cpus: '', processes: '', domains: '' };

/** A field that is left empty leaves the choice to the relay. */
@customElement('bk-workspace-form')
export class WorkspaceForm extends DraftForm<typeof BLANK> {
  @property({ attribute: false }) setup!: WorkspaceSetup;
  protected override readonly saving = { action: 'Create', failure: 'Not created' };

  protected get draftKey(): string {
    return DRAFT_KEY;
  }

  protected get saved(): typeof BLANK {
    const { template, allowed_domains } = this.setup.defaults;
    return { ...BLANK, template, domains: allowed_domains.join('\n') };
  }

  protected renderFields(): TemplateResult {
    const { templates, defaults } = this.setup;
    const domainsHint = 'One a line. A dot in front takes in the subdomains.';
    return html`
      <div class="pair">
        ${this.text('name', 'Name', { example: 'web-app', required: true })}
        ${this.choice(
          'template',
          'Template',
          templates.map((name) => [name, name]),
        )}
      </div>
      ${this.text('domains', 'Allowed domains', { rows: 5, hint: domainsHint })}
      <details>
        <summary>Limits: by default ${limitWords(defaults)}</summary>
        <div class="pair">
          ${this.text('memory', 'Memory', { example: '8g' })} ${this.text('cpus', 'CPUs', { example: '1.5' })}
          ${this.text('processes', 'Processes', { example: '1024' })}
        </div>
      </details>
    `;
  }

  protected renderRemoval(): unknown {
    return nothing;
  }

  protected async save(): Promise<unknown> {
    const { name, template } = this.values;
    const created = requests.create({
      name: name.trim(),
      template,
      ...limitsOf(this.values),
      allowed_domains: this.edited.domains?.split(/[\s,]+/).filter(Boolean),
    });
    // A form shows its fault as plain text.
    return created.catch((error) => Promise.reject(new Error(messageOf(error).replaceAll('`', ''))));
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-workspace-form': WorkspaceForm;
  }
}
