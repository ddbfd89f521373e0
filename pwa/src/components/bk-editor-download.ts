import { baseStyles } from '@beckon/shared/ui/base-styles';
import { css, html, LitElement, type TemplateResult } from 'lit';
import { customElement } from 'lit/decorators.js';

/** The editor bridge: its download, and the steps to install it. */
@customElement('bk-editor-download')
export class EditorDownload extends LitElement {
  protected override render(): TemplateResult {
    return html`<details>
      <summary>The count in VS Code, Cursor or Windsurf, and the agents in their terminals</summary>
      <ol>
        <li><a class="button" href="./editor/beckon.vsix" download>Download beckon.vsix</a></li>
        <li>In the editor, run “Extensions: Install from VSIX…” and choose it.</li>
        <li>On the relay's machine, also over Remote - SSH, it connects by itself. Elsewhere, run “Beckon: Pair with a Link” and
          paste a link from Devices, above.</li>
      </ol>
    </details>`;
  }

  static override styles = [
    baseStyles,
    css`
      summary { padding: 12px 14px; border-radius: var(--radius-l); cursor: pointer; }
      ol { padding: 0 14px 14px 36px; list-style: decimal; }
      li + li { margin-top: 10px; }
      li::marker { color: var(--secondary); }
    `,
  ];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-editor-download': EditorDownload;
  }
}
