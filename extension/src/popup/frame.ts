import { countQuestions } from '@beckon/shared/notify/subject';
import { icon } from '@beckon/shared/ui/icons';
import { hasEnded } from '@beckon/shared/ui/pane-words';
import { sourceWarnings } from '@beckon/shared/ui/source-words';
import { html, nothing, type TemplateResult } from 'lit';
import { appLink } from '../common/app-links.ts';
import { isDown, nameOfRelay } from '../common/relay-view.ts';
import type { Source } from './model.ts';

const openOptions = () => chrome.runtime.openOptionsPage();

export function header(sources: readonly Source[]): TemplateResult {
  const heard = sources.filter(({ view }) => !isDown(view));
  // As on the badge. With no relay in reach, it is the last count, in grey.
  const count = countQuestions((heard.length > 0 ? heard : sources).flatMap(({ view }) => view.panes));
  const only = sources.length === 1 ? sources[0]?.view : undefined;
  const isLive = sources.length > 0 && sources.every(({ view }) => view.link === 'live');
  const trouble = heard.length > 0 ? 'Partly live' : 'Not live';
  const waiting = sources.length > 0 ? 'Connecting' : nothing;
  const notLive = heard.length < sources.length ? html`<span class="warn">${trouble}</span>` : waiting;
  return html`<header class="row">
    <h1 class="row">Beckon ${count > 0 ? html`<span class="count ${heard.length > 0 ? '' : 'old'}">${count}</span>` : nothing}</h1>
    <p class="grow note">${isLive ? html`<span class="live">Live</span>` : notLive}</p>
    ${only ? html`<a class="button quiet small" href=${appLink(only)}>Open the app</a>` : nothing}
    <button class="quiet square" aria-label="Options" title="Options" @click=${openOptions}>${icon('settings')}</button>
  </header>
  ${sources.length > 1 ? renderApps(sources) : nothing}`;
}

/** What stands where the questions would. `isBrief` leaves room for what follows. */
export function emptyState(sources: readonly Source[], isBrief: boolean): TemplateResult | typeof nothing {
  if (sources.length === 0) {
    return html`<div class="empty">
      <h2>Not paired yet</h2>
      <p>Pair the extension with your relay, and your agents' questions appear here.</p>
      <button class="primary" @click=${openOptions}>Pair</button>
    </div>`;
  }
  // "Nothing is waiting" is a promise, which only a live link can make.
  if (isBrief || sources.some(({ view }) => view.link !== 'live')) return nothing;
  if (sources.some(({ view }) => sourceWarnings(view.sources).length > 0)) return nothing;
  const panes = sources.flatMap(({ view }) => view.panes).filter((pane) => !hasEnded(pane));
  const working = panes.filter(({ status, agent }) => agent && status === 'running').length;
  return html`<div class="empty">
    ${icon('done')}
    <h2>No open questions</h2>
    <p>Watching ${panes.length} ${panes.length === 1 ? 'pane' : 'panes'}${working > 0 ? `, ${working} working` : ''}.</p>
  </div>`;
}

function renderApps(sources: readonly Source[]): TemplateResult {
  const links = sources.map(({ view }) => html`<a href=${appLink(view)}>${nameOfRelay(view.base)}</a>`);
  return html`<nav class="actions note" aria-label="Apps">Open ${links}</nav>`;
}
