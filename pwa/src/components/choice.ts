import { css, html, type TemplateResult } from 'lit';
import { live as asShown } from 'lit/directives/live.js';

/** A checkbox with a title and a line of detail. */
export function choice(
  title: string,
  detail: string,
  isOn: boolean,
  choose: (isOn: boolean) => unknown,
): TemplateResult {
  return html`<label class="row choice">
    <input type="checkbox" .checked=${asShown(isOn)} @change=${() => choose(!isOn)} />
    <span class="grow">${title}<span class="note">${detail}</span></span>
  </label>`;
}

export const choiceStyles = css`
  .choice { gap: 12px; min-height: var(--tap); padding: 6px 0; cursor: pointer; }
  .choice .note { display: block; }
`;
