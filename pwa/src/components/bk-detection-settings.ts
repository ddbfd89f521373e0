import type { RulesStatus } from '@beckon/shared/protocol/rules';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { live as asShown } from 'lit/directives/live.js';
import { access, follow, live } from '../data/index.ts';

const THRESHOLD_WORDS: Record<string, readonly [title: string, detail: string]> = {
  quiet_ms: ['End of a turn', 'How long an idle agent’s screen must be still.'],
  idle_ms: ['End of a restless turn', 'The same, on a screen that never rests.'],
  settle_ms: ['Age of a question', 'Before that, no answer is typed.'],
  desk_quiet_ms: ['Quiet at the desk', 'A reply waits this long after your last key.'],
};

const ORIGIN_WORDS = { built_in: 'built in', changed: 'changed', own: 'your own', off: 'off' } as const;

/** The adapters in force, the faults of adapters.yaml, and the thresholds, which are saved into that file. */
@customElement('bk-detection-settings')
export class DetectionSettings extends LitElement {
  @state() private status: RulesStatus | undefined;
  /** What was typed and not yet saved. */
  @state() private edits: Readonly<Record<string, string>> = {};
  @state() private fault = '';
  @state() private isSaved = false;
  /** The relay sends a new list whenever it has read the file. */
  private loadedFor: readonly string[] | undefined;

  constructor() {
    super();
    follow(this, access, live);
  }

  protected override willUpdate(): void {
    if (this.loadedFor === live.ruleFaults) return;
    this.loadedFor = live.ruleFaults;
    void this.take('Not loaded', access.client.call('GET', 'rules'));
  }

  protected override render(): TemplateResult {
    const { status } = this;
    if (!status) return html`<p class="part note">${this.fault || 'Loading…'}</p>`;
    const isEdited = Object.keys(this.edits).length > 0;
    const isUsual = Object.entries(status.ranges).every(
      ([name, { usual }]) => status.thresholds[name] === usual,
    );
    const buttons = html`<div class="row">
      <button ?disabled=${!isEdited}>Save thresholds</button>
      <button type="button" class="quiet" ?hidden=${isUsual} @click=${() => this.reset(status)}>Reset</button>
      <span class="note good" role="status">${this.isSaved ? 'Saved' : ''}</span>
    </div>`;
    return html`
      <div class="part stack">
        <ul aria-label="Adapters">
          ${status.adapters.map(({ name, origin }) => html`<li class=${origin}>${name} <span class="note">${ORIGIN_WORDS[origin]}</span></li>`)}
        </ul>
        ${status.faults.map((fault) => html`<p class="note bad">${fault}</p>`)}
        <p class="note">Your own adapters and these thresholds are kept in <code>${status.path}</code>.</p>
      </div>
      <form class="part stack" novalidate @submit=${this.submit}>
        ${Object.entries(status.ranges).map(([name, range]) => this.renderField(name, range, status.thresholds[name]))}
        <p class="note bad" role="alert" ?hidden=${!this.fault}>${this.fault}</p>
        ${access.readOnly ? nothing : buttons}
      </form>
    `;
  }

  private renderField(
    name: string,
    { least, most }: RulesStatus['ranges'][string],
    saved = 0,
  ): TemplateResult {
    const [title, detail] = THRESHOLD_WORDS[name] ?? [name, ''];
    const edit = ({ target }: Event) => {
      this.edits = { ...this.edits, [name]: (target as HTMLInputElement).value };
      this.isSaved = false;
    };
    return html`<label class="row">
      <span class="grow">${title}<span class="note detail">${detail} <span class="range"><code>${name}</code>, ${least} to ${most}</span></span></span>
      <input inputmode="numeric" autocomplete="off" .value=${asShown(this.edits[name] ?? String(saved))}
        aria-invalid=${this.fault.split(/\W/).includes(name)} ?disabled=${Boolean(access.readOnly)} @input=${edit} />
      <span class="note unit">ms</span>
    </label>`;
  }

  private submit(event: Event): Promise<void> {
    event.preventDefault();
    // What is no number goes as it was typed, for the relay to refuse by name.
    const values = Object.entries(this.edits).map(([name, text]) => [
      name,
      /^\s*\d+\s*$/.test(text) ? Number(text) : text,
    ]);
    return this.save(Object.fromEntries(values));
  }

  private reset({ ranges, thresholds }: RulesStatus): Promise<void> {
    const unusual = Object.entries(ranges).filter(([name, { usual }]) => thresholds[name] !== usual);
    return this.save(Object.fromEntries(unusual.map(([name, { usual }]) => [name, usual])));
  }

  private async save(values: object): Promise<void> {
    this.isSaved = await this.take('Not saved', access.client.call('PATCH', 'rules/thresholds', values));
    if (this.isSaved) this.edits = {};
  }

  private async take(failure: string, request: Promise<RulesStatus>): Promise<boolean> {
    this.fault = '';
    try {
      this.status = await request;
      return true;
    } catch (error) {
      // As the relay words it, since that names the threshold.
      this.fault = `${failure}. ${(error as Error).message}`;
      return false;
    }
  }

  static override styles = [
    baseStyles,
    css`
      .part { padding: 12px 14px; }
      form { border-top: 1px solid var(--border); }
      ul { display: flex; flex-wrap: wrap; gap: 6px; }
      li { padding: 3px 10px; border: 1px solid var(--border-strong); border-radius: 16px; font-size: var(--size-s); }
      li.off { border-style: dashed; color: var(--secondary); }
      code { font-size: var(--size-xs); }
      .detail { display: block; }
      .range { display: inline-block; }
      input[aria-invalid='true'] { border-color: var(--error); }
      .unit { flex: none; }
      label.row input[inputmode] { flex: none; width: 80px; text-align: right; }
    `,
  ];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-detection-settings': DetectionSettings;
  }
}
