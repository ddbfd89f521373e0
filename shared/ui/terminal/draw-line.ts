import { css } from 'lit';
import { DARK, LIGHT, legible, type Rgb } from './colours.ts';
import type { Link } from './links.ts';
import { plainText, type Run, runsOf } from './runs.ts';

/** A rule or a box's edge, which says nothing more for being wrapped. */
const RULE = /^[\s\u2500-\u259f]+$/;
/** A line's indent and bullet. A deeper one would leave a phone no room. */
const INDENT = /^ {0,8}(?:[●⏺❯•*-] )?/;

/** Draws one line of terminal text. `found` is text to highlight, in any letter case. */
export function drawLine(line: string, links: readonly Link[] = [], found = ''): HTMLElement {
  const plain = plainText(line);
  const element = document.createElement('span');
  element.className = RULE.test(plain) ? 'text rule' : 'text';
  element.style.setProperty('--indent', `${INDENT.exec(plain)?.[0].length}ch`);

  const markStart = found ? plain.toLowerCase().indexOf(found.toLowerCase()) : -1;
  const markEnd = markStart < 0 ? -1 : markStart + found.length;
  const cuts = [markStart, markEnd, ...links.flatMap(({ start, end }) => [start, end])].sort((a, b) => a - b);

  let position = 0;
  let anchor: HTMLElement | undefined;
  for (const run of runsOf(line)) {
    const runEnd = position + run.text.length;
    for (const end of [...cuts.filter((cut) => cut < runEnd), runEnd]) {
      if (end <= position) continue;
      const link = links.find((candidate) => candidate.start <= position && position < candidate.end);
      if (link?.start === position) anchor = element.appendChild(drawAnchor(link.href));
      const text = plain.slice(position, end);
      const marked = markStart <= position && position < markEnd;
      ((link && anchor) ?? element).append(marked ? drawMark(text) : drawRun(run, text));
      position = end;
    }
  }
  return element;
}

function drawAnchor(href: string): HTMLElement {
  return Object.assign(document.createElement('a'), { href, target: '_blank', rel: 'noopener noreferrer' });
}

function drawMark(text: string): HTMLElement {
  return Object.assign(document.createElement('mark'), { textContent: text });
}

function drawRun(run: Run, text: string): HTMLElement | string {
  const coloured = run.foreground || run.background || run.faint || run.inverse;
  if (!coloured && !run.bold && !run.italic && !run.underline) return text;

  const span = document.createElement('span');
  span.textContent = text;
  if (run.bold) span.style.fontWeight = 'bold';
  if (run.italic) span.style.fontStyle = 'italic';
  if (run.underline) span.style.textDecoration = 'underline';
  if (coloured) {
    const [dark, light] = [legible(run, DARK), legible(run, LIGHT)];
    span.style.color = byTheme(dark.foreground, light.foreground);
    if (dark.background && light.background)
      span.style.background = byTheme(dark.background, light.background);
  }
  return span;
}

/** A change of theme then needs no redrawing. */
function byTheme(dark: Rgb, light: Rgb): string {
  return `color-mix(in srgb, rgb(${light}) var(--light-share), rgb(${dark}))`;
}

export const terminalStyles = css`
  .text { display: block; min-height: 1.4em; font-family: var(--mono); line-height: 1.4; white-space: pre-wrap; overflow-wrap: anywhere; }
  .text:not(.rule) { padding-left: var(--indent); text-indent: calc(-1 * var(--indent)); }
  .text.rule { overflow: hidden; white-space: pre; }
  .text mark { border-radius: 2px; background: var(--waiting-fill); color: var(--on-waiting); }
`;
