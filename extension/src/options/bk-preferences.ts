import { baseStyles } from '@beckon/shared/ui/base-styles';
import { css, html, LitElement, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { read, write } from '../common/storage.ts';
import { chooseTheme, chosenTheme, type Theme } from '../common/theme.ts';

const THEMES: Record<Theme, string> = { dark: 'Dark', light: 'Light', system: 'System' };

@customElement('bk-preferences')
export class Preferences extends LitElement {
  @state() private notifies = true;
  @state() private shortcut = '';

  constructor() {
    super();
    void this.load();
    // The shortcut is changed on a page of the browser's own.
    addEventListener('focus', () => this.load());
  }

  protected override render(): TemplateResult {
    const option = ([theme, label]: [string, string]) =>
      html`<option value=${theme} ?selected=${theme === chosenTheme()}>${label}</option>`;
    return html`
      <label class="row">
        <span class="grow">A desktop notification for each question</span>
        <input type="checkbox" .checked=${this.notifies} @change=${this.chooseNotifies} />
      </label>
      <div class="row">
        <p class="grow">${this.shortcut ? html`<kbd>${this.shortcut}</kbd> opens the popup` : 'No shortcut opens the popup'}</p>
        <button aria-label="Change the shortcut" @click=${openShortcuts}>Change</button>
      </div>
      <label class="row">
        <span class="grow">Theme</span>
        <select @change=${({ target }: { target: HTMLSelectElement }) => chooseTheme(target.value as Theme)}>
          ${Object.entries(THEMES).map(option)}
        </select>
      </label>
    `;
  }

  private async load(): Promise<void> {
    const [notifies, commands] = await Promise.all([read('notifies'), chrome.commands.getAll()]);
    this.notifies = notifies ?? true;
    this.shortcut = commands[0]?.shortcut ?? '';
  }

  private async chooseNotifies({ target }: { target: HTMLInputElement }): Promise<void> {
    this.notifies = target.checked;
    await write('notifies', target.checked);
  }

  static override styles = [
    baseStyles,
    css`
      .row { min-height: 62px; padding: 8px 16px; }
      .row + .row { border-top: 1px solid var(--border); }
      .row select { width: auto; padding-block: 0; font: inherit; }
      kbd { padding: 2px 6px; border: 1px solid var(--border-strong); border-radius: 5px; font: var(--size-s) var(--mono); }
    `,
  ];
}

function openShortcuts(): void {
  const firefox = chrome.commands as { openShortcutSettings?: () => Promise<void> };
  void (firefox.openShortcutSettings?.() ?? chrome.tabs.create({ url: 'chrome://extensions/shortcuts' }));
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-preferences': Preferences;
  }
}
