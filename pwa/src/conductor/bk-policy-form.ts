import { Refused } from '@beckon/shared/client/errors';
import { nothing, type TemplateResult } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { DraftForm } from '../projects/draft-form.ts';
import { conductorRequests } from './requests.ts';

export const POLICY_DRAFT = 'conductor-policy';

/** `was` is the policy that the edit began from. */
@customElement('bk-policy-form')
export class PolicyForm extends DraftForm<{ policy: string; was: string }> {
  @property({ attribute: false }) policy = '';

  protected get draftKey(): string {
    return POLICY_DRAFT;
  }

  protected get saved(): { policy: string; was: string } {
    return { policy: this.policy, was: this.policy };
  }

  protected override firstUpdated(): void {
    this.write('was', this.values.was);
  }

  protected renderFields(): TemplateResult {
    return this.text('policy', 'Your policy, in Markdown', { rows: 12 });
  }

  protected renderRemoval(): unknown {
    return nothing;
  }

  protected async save(): Promise<void> {
    const { policy, was } = this.values;
    try {
      await conductorRequests.setPolicy(policy, was);
    } catch (error) {
      if (!(error instanceof Refused) || error.code !== 'stale_list') throw error;
      this.write('was', (await conductorRequests.files()).policy);
      throw new Error(`${error.message} Save again to put yours in its place.`);
    }
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-policy-form': PolicyForm;
  }
}
