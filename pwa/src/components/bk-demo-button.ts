import { baseStyles } from '@beckon/shared/ui/base-styles';
import { html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { access, follow, live, relay } from '../data/index.ts';
import { attempt } from '../toasts.ts';

export function demoIsRunning(): boolean {
  return live.sources.some(({ name }) => name === 'demo');
}

/** Starts the demo, or stops it. */
@customElement('bk-demo-button')
export class DemoButton extends LitElement {
  @state() private busy = false;

  constructor() {
    super();
    follow(this, access, live);
  }

  protected override render(): TemplateResult | typeof nothing {
    if (access.readOnly) return nothing;
    const running = demoIsRunning();
    return html`<button class=${running ? '' : 'primary'} ?disabled=${this.busy} @click=${() => this.toggle(running)}>
      ${running ? 'Stop the demo' : 'Start the demo'}
    </button>`;
  }

  private async toggle(running: boolean): Promise<void> {
    this.busy = true;
    if (running) await attempt('The demo did not stop', relay.stopDemo());
    else await attempt('The demo did not start', relay.startDemo());
    this.busy = false;
  }

  static override styles = baseStyles;
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-demo-button': DemoButton;
  }
}
