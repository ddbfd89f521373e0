import { html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement } from 'lit/decorators.js';
import { follow, live } from '../data/index.ts';
import { hrefOf, router } from '../router.ts';
import { viewStyles } from '../view-styles.ts';
import './bk-conductor-files.ts';
import './bk-conductor-log.ts';
import './bk-conductor-state.ts';
import { Fetched } from './fetched.ts';
import { conductorRequests } from './requests.ts';

const TABS = { log: 'Log', policy: 'Policy', notes: 'Notes' };

/** The conductor's state, and below it its log, the user's policy or its notes. The tab is in the address. */
@customElement('bk-conductor')
export class ConductorView extends LitElement {
  private readonly status = new Fetched(this, conductorRequests.status);

  constructor() {
    super();
    follow(this, live, router);
  }

  protected override render(): TemplateResult {
    const { value: status, error } = this.status;
    const wanted = router.route.params.get('tab');
    const tab = wanted === 'policy' || wanted === 'notes' ? wanted : 'log';
    const pill = ([name, label]: [string, string]) => html`<button aria-pressed=${name === tab}
      @click=${() => router.replace(hrefOf('conductor', { tab: name === 'log' ? '' : name }))}>${label}</button>`;
    const tabs = html`<div class="pills" role="group" aria-label="Show">${Object.entries(TABS).map(pill)}</div>`;
    const body =
      tab === 'log'
        ? html`<bk-conductor-log>${tabs}</bk-conductor-log>`
        : html`${tabs}<bk-conductor-files .tab=${tab} .status=${status}></bk-conductor-files>`;
    const absence = live.isDown
      ? 'Its state and its log need the relay. A message is queued until then.'
      : error;
    return html`<div class="scroll"><div class="column">
      ${absence ? html`<p class="note warn" role="status">${absence}</p>` : nothing}
      ${status ? html`<bk-conductor-state class="panel padded" .status=${status}></bk-conductor-state>${body}` : nothing}
    </div></div>`;
  }

  static override styles = viewStyles;
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-conductor': ConductorView;
  }
}
