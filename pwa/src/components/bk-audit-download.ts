import { fetchAudit } from '@beckon/shared/client/monitoring';
import type { AuditQuery } from '@beckon/shared/client/relay-client';
import type { AuditFormat } from '@beckon/shared/protocol/input';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import { icon } from '@beckon/shared/ui/icons';
import { css, html, LitElement, type TemplateResult } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { access } from '../data/index.ts';
import { attempt } from '../toasts.ts';

/** Safari reads the file only once its own question about the download is answered. */
const FILE_KEPT_MS = 60_000;

/** Saves every audit entry that the filters let through, not only those on show. */
@customElement('bk-audit-download')
export class AuditDownload extends LitElement {
  @property({ attribute: false }) query: AuditQuery = {};
  @state() private running: AbortController | undefined;

  protected override render(): TemplateResult {
    const { running } = this;
    if (running) {
      return html`<span class="grow note" role="status">Downloading…</span>
        <button class="quiet" @click=${() => running.abort()}>Cancel</button>`;
    }
    const offer = (format: AuditFormat, name: string) =>
      html`<button class="quiet format" aria-label="Download as ${name}" @click=${() => attempt('Not downloaded', this.download(format))}>
        ${icon('down')} ${name}
      </button>`;
    const isFiltered = Object.values(this.query).some(Boolean);
    return html`<span class="grow note">Download ${isFiltered ? 'matches' : 'all'}</span>
      ${offer('csv', 'CSV')} ${offer('jsonl', 'JSON Lines')}`;
  }

  private async download(format: AuditFormat): Promise<void> {
    this.running = new AbortController();
    const { signal } = this.running;
    try {
      const file = await fetchAudit(access.client, { ...this.query, format }, signal);
      save(file, `beckon-audit-${new Date().toISOString().slice(0, 10)}.${format}`);
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      this.running = undefined;
    }
  }

  static override styles = [
    baseStyles,
    css`
      :host { display: flex; flex-wrap: wrap; align-items: center; margin-block: -6px; padding-left: 4px; font-size: var(--size-s); }
      button.quiet.format { gap: 4px; padding: 0 8px; color: var(--link); }
    `,
  ];
}

/** A plain link to the relay would carry no token. */
function save(file: Blob, name: string): void {
  const link = Object.assign(document.createElement('a'), {
    href: URL.createObjectURL(file),
    download: name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), FILE_KEPT_MS);
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-audit-download': AuditDownload;
  }
}
