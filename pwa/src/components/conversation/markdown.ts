import { revealHidden } from '@beckon/shared/ui/pane-words';
import { html, nothing, type TemplateResult } from 'lit';
import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import { renderCode } from './code.ts';

/*
 * An agent's words are untrusted. They are only parsed here: each token becomes a template whose text is
 * bound as text, so HTML in a message is shown and never run, and a picture is a link and never fetched.
 */

const SAFE_ADDRESS = /^(?:https?:\/\/|mailto:)/i;
const ENTITY = /&(?:#\d{1,7}|#x[\da-f]{1,6}|[a-z]{2,31});/gi;

export function renderMarkdown(text: string): TemplateResult {
  try {
    return html`<div class="markdown">${renderAll(Lexer.lex(text, { gfm: true, breaks: true }))}</div>`;
  } catch {
    // Thousands of nested quotes exhaust the stack.
    return html`<p class="plain">${revealHidden(text)}</p>`;
  }
}

function renderAll(tokens: readonly Token[] = []): unknown[] {
  return tokens.map((token) => render(token as MarkedToken));
}

function render(token: MarkedToken): unknown {
  switch (token.type) {
    case 'paragraph':
      return html`<p>${renderAll(token.tokens)}</p>`;
    case 'heading':
      return html`<h2 class="depth-${token.depth}">${renderAll(token.tokens)}</h2>`;
    case 'blockquote':
      return html`<blockquote>${renderAll(token.tokens)}</blockquote>`;
    case 'list':
      return renderList(token);
    case 'table':
      return renderTable(token);
    case 'code':
      return renderCode(token.text, token.lang?.split(/\s/, 1)[0] ?? '');
    case 'codespan':
      return html`<code>${revealHidden(token.text)}</code>`;
    case 'strong':
      return html`<strong>${renderAll(token.tokens)}</strong>`;
    case 'em':
      return html`<em>${renderAll(token.tokens)}</em>`;
    case 'del':
      return html`<del>${renderAll(token.tokens)}</del>`;
    case 'link':
      return renderLink(token.href, renderAll(token.tokens));
    case 'image':
      return renderLink(token.href, `[Picture${token.text ? `: ${revealHidden(token.text)}` : ''}]`);
    case 'checkbox':
      return html`<span class="tick" role="img" aria-label=${token.checked ? 'Done' : 'To do'}>${token.checked ? '✓' : ''}</span>`;
    case 'text':
      return token.tokens ? renderAll(token.tokens) : revealHidden(token.text.replace(ENTITY, decode));
    case 'escape':
      return token.text;
    case 'br':
      return html`<br />`;
    case 'hr':
      return html`<hr />`;
    case 'space':
    case 'def':
      return nothing;
    default:
      return html`<span class="plain">${revealHidden(token.raw)}</span>`;
  }
}

function renderLink(href: string, content: unknown): unknown {
  if (!SAFE_ADDRESS.test(href)) return content;
  return html`<a href=${href} title=${href} target="_blank" rel="noopener noreferrer">${content}</a>`;
}

function renderList({ items, ordered, start }: Tokens.List): TemplateResult {
  const rows = items.map((item) => html`<li class=${item.task ? 'task' : ''}>${renderAll(item.tokens)}</li>`);
  return ordered ? html`<ol start=${start}>${rows}</ol>` : html`<ul>${rows}</ul>`;
}

function renderTable({ header, rows }: Tokens.Table): TemplateResult {
  const heading = ({ align, tokens }: Tokens.TableCell) =>
    html`<th class=${align ?? ''}>${renderAll(tokens)}</th>`;
  const cell = ({ align, tokens }: Tokens.TableCell) =>
    html`<td class=${align ?? ''}>${renderAll(tokens)}</td>`;
  return html`<div class="table" tabindex="0"><table>
    <thead><tr>${header.map(heading)}</tr></thead>
    <tbody>${rows.map((row) => html`<tr>${row.map(cell)}</tr>`)}</tbody>
  </table></div>`;
}

function decode(entity: string): string {
  return new DOMParser().parseFromString(`<p>${entity}`, 'text/html').body.textContent ?? entity;
}
