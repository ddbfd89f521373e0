import type { AttachSubject } from '@beckon/shared/protocol/attach';
import type { Pane } from '@beckon/shared/protocol/pane';
import { icon } from '@beckon/shared/ui/icons';
import { hasEnded, labelOf } from '@beckon/shared/ui/pane-words';
import { html, nothing, type TemplateResult } from 'lit';
import { deskButtons } from '../components/desk-buttons.ts';
import { access } from '../data/index.ts';
import { attempt } from '../toasts.ts';

export interface Destination {
  readonly subject: AttachSubject;
  readonly name: string;
  /** The pane that it is or has, which can also be opened at the desk. */
  readonly pane?: Pane;
}

/** The one control for every way in. Its host must follow `access`. */
export function attachButton(
  destination: Destination,
  { compact = false } = {},
): TemplateResult | typeof nothing {
  if (access.readOnly) return nothing;
  const show = () =>
    attempt(
      'Not opened',
      import('./bk-attach-ways.ts').then(({ showWays }) => showWays(destination)),
    );
  return html`<button class="attach ${compact ? 'quiet' : ''}" title="Attach, SSH and IDE" aria-haspopup="dialog"
    aria-label="Attach: ${destination.name}" @click=${show}>${icon('panes')} <span>Attach</span></button>`;
}

/** A closed pane and a session of the gateway have only the ways back to the desk. */
export function canAttach(pane: Pane): boolean {
  return !hasEnded(pane) && pane.source !== 'gateway';
}

export function waysIntoPane(
  pane: Pane,
  options: { compact?: boolean } = {},
): TemplateResult | typeof nothing {
  if (!canAttach(pane)) return deskButtons(pane, options);
  return attachButton({ subject: { pane: pane.uid }, name: labelOf(pane), pane }, options);
}
