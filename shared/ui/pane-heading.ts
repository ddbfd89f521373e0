import { css, html, type TemplateResult } from 'lit';
import type { Pane } from '../src/protocol/pane.ts';
import './bk-age.ts';
import { icon } from './icons.ts';
import {
  folderOf,
  joinDistinct,
  nameOf,
  type PaneState,
  placeOf,
  programOf,
  STATE_WORDS,
  stateOf,
  titleOf,
} from './pane-words.ts';

/** A shape of its own for each state. Only waiting is filled. */
export function stateMark(state: PaneState): TemplateResult {
  return html`<span class="mark ${state}" role="img" aria-label=${STATE_WORDS[state]}>
    ${icon(state === 'waiting' ? 'ask' : state === 'error' ? 'alert' : state)}
  </span>`;
}

/** Says which pane a card or a row is about. With `href`, it leads there. */
export function paneHeading(pane: Pane, href?: string): TemplateResult {
  const program = joinDistinct([programOf(pane)], [nameOf(pane)]);
  const title = joinDistinct([titleOf(pane)], [nameOf(pane), programOf(pane), folderOf(pane)]);
  const notes = [placeOf(pane), title].filter(Boolean);
  const content = html`
    ${stateMark(stateOf(pane))}
    <span class="grow">
      <span class="clip"><strong>${nameOf(pane)}</strong> <span class="program">${program && `· ${program}`}</span></span>
      ${notes.map((note) => html`<span class="note">${note}</span>`)}
    </span>
    <bk-age class="note" since=${pane.since}></bk-age>
  `;
  if (href === undefined) return html`<div class="heading">${content}</div>`;
  return html`<a class="heading" href=${href}>${content}${icon('next')}</a>`;
}

export const paneHeadingStyles = css`
  .heading { display: flex; align-items: start; gap: 10px; min-height: var(--tap); padding-top: 6px; color: inherit; text-decoration: none; }
  .heading .grow > * { display: block; }
  .heading .grow > .note { line-height: 1.35; }
  .heading strong { font-weight: 650; }
  .heading .program { color: var(--secondary); }
  .heading bk-age { line-height: 22px; white-space: nowrap; }
  .heading > .icon { margin: 4px -4px 0 -6px; color: var(--secondary); font-size: var(--size-xs); }
  .mark { display: inline-grid; flex: none; place-items: center; width: 22px; height: 22px; color: var(--secondary); font-size: 16px; }
  .mark.maybe { color: var(--waiting); }
  .mark.done { color: var(--success); }
  .mark.error { color: var(--error); }
  .mark.running { color: var(--accent); opacity: 0.8; }
  .mark.waiting {
    border-radius: 50%;
    background: var(--waiting-fill);
    color: var(--on-waiting);
    /* A pulse without end would keep the phone painting. */
    animation: pulse 1.4s ease-out 3;
  }
  .mark.waiting .icon { stroke-width: 2.4; }
  @keyframes pulse {
    from { box-shadow: 0 0 0 0 var(--waiting-fill); }
    to { box-shadow: 0 0 0 9px transparent; }
  }
`;
