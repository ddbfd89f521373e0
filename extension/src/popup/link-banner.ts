import { icon } from '@beckon/shared/ui/icons';
import { sourceWarnings } from '@beckon/shared/ui/source-words';
import { clockTime } from '@beckon/shared/ui/times';
import { html, nothing, type TemplateResult } from 'lit';
import { signInLink } from '../common/app-links.ts';
import { isDown, nameOfRelay, type RelayView } from '../common/relay-view.ts';
import { ask } from '../common/requests.ts';
import { model } from './model.ts';

/** Says why a relay's part of the list may be out of date, and offers the cure. */
export function linkBanner(view: RelayView): TemplateResult | typeof nothing {
  if (!isDown(view)) return nothing;
  const [words, cure] = troubleOf(view);
  return html`<div class="row banner" role="alert">
    ${icon('detached')}
    <p class="grow"><strong>${words}</strong><br /><span class="note">${view.refusal ?? nameOfRelay(view.base)}</span></p>
    ${cure}
  </div>`;
}

/** Says which of a live relay's tmux servers it cannot watch. */
export function sourceBanners({ link, sources }: RelayView): TemplateResult[] {
  const warnings = link === 'live' ? sourceWarnings(sources) : [];
  return warnings.map(
    (words) =>
      html`<div class="row banner" role="alert">${icon('detached')}<p class="grow">${words}</p></div>`,
  );
}

function troubleOf(view: RelayView): [words: string, cure: TemplateResult] {
  if (view.link === 'revoked') {
    return [
      'Access was revoked',
      html`<button @click=${() => chrome.runtime.openOptionsPage()}>Pair again</button>`,
    ];
  }
  const asOf = view.heardAt === undefined ? '' : `, as of ${clockTime(view.heardAt)}`;
  if (view.link === 'login')
    return [`Signed out${asOf}`, html`<a class="button" href=${signInLink(view)}>Sign in again</a>`];
  const retry = () => model.attempt('Not tried', ask('reconnect', view.id));
  return [`Offline${asOf}`, html`<button @click=${retry}>Try now</button>`];
}
