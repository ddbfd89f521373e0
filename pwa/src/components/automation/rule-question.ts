import type { RuleQuestion } from '@beckon/shared/protocol/automation';
import { revealHidden } from '@beckon/shared/ui/pane-words';
import { css, html, nothing, type TemplateResult } from 'lit';

export const ruleQuestionStyles = css`
  .question { display: grid; grid-template-columns: minmax(0, 1fr); gap: 4px; overflow-wrap: anywhere; }
  .question pre { padding: 6px 10px; }
`;

/** All that a rule goes by. */
export function ruleQuestion({ agent, source, folder, prompt, subject }: RuleQuestion): TemplateResult {
  return html`<div class="question">
    <p class="note">${revealHidden(`${agent} in ${folder}${source === 'local' ? '' : `, through ${source}`}`)}</p>
    <p>${revealHidden(prompt)}</p>
    ${subject ? html`<pre class="inset">${revealHidden(subject)}</pre>` : nothing}
  </div>`;
}

/** An answer as the card's buttons have it. */
export function confirmWords({ input_type }: Pick<RuleQuestion, 'input_type'>, answer: string): string {
  if (input_type !== 'confirm') return revealHidden(answer);
  return answer === 'yes' ? 'Approve' : 'Cancel';
}
