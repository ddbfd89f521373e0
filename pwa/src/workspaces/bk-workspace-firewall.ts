import { messageOf } from '@beckon/shared/client/errors';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import { icon } from '@beckon/shared/ui/icons';
import { FIREWALL_COMMAND } from '@beckon/shared/workspaces/words';
import { css, html, LitElement, type TemplateResult } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import '../components/bk-copy-line.ts';
import { requests } from './requests.ts';

/** Says that a workspace's firewall rules are missing, and how to apply them. */
@customElement('bk-workspace-firewall')
export class WorkspaceFirewall extends LitElement {
  /** Set once. */
  @property() name = '';
  /** Or why they could not be fetched. */
  @state() private rules = '…';

  protected override render(): TemplateResult {
    return html`
      <h3 class="row warn">${icon('alert')} Its firewall rules are missing</h3>
      <p class="note">Without them, what runs inside can reach the ports of its host. Apply them on the server:</p>
      <bk-copy-line .text=${FIREWALL_COMMAND}></bk-copy-line>
      <details @toggle=${this.loadRules}><summary>The rules</summary><pre class="inset" tabindex="0">${this.rules}</pre></details>
    `;
  }

  private async loadRules({ target }: Event): Promise<void> {
    if (!(target as HTMLDetailsElement).open) return;
    this.rules = await requests.firewall(this.name).then(({ rules }) => rules.join('\n'), messageOf);
  }

  static override styles = [
    baseStyles,
    css`
      :host { display: grid; grid-template-columns: minmax(0, 1fr); gap: 6px; padding: 10px 12px; border: 1px solid var(--waiting); border-radius: var(--radius); }
      h3 { font-size: var(--size-s); }
      details { margin: -4px 0 -10px; }
      details[open] { margin-bottom: 0; }
      summary { padding: 13px 0; font-size: var(--size-s); cursor: pointer; }
      pre.inset { overflow-x: auto; font-size: var(--size-xs); white-space: pre; }
    `,
  ];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-workspace-firewall': WorkspaceFirewall;
  }
}
