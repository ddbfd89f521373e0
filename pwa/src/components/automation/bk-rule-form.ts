import { addRule, fetchRuleDraft } from '@beckon/shared/client/automation';
import { messageOf } from '@beckon/shared/client/errors';
import type { NewRule, RuleDraft } from '@beckon/shared/protocol/automation';
import type { Pane } from '@beckon/shared/protocol/pane';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import { dialogStyles } from '@beckon/shared/ui/dialog-styles';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, query, state } from 'lit/decorators.js';
import { access } from '../../data/index.ts';
import { attempt } from '../../toasts.ts';
import { confirmWords, ruleQuestion, ruleQuestionStyles } from './rule-question.ts';

const TYPES = { choice: 'One of its options', confirm: 'Yes or no', text: 'A line of text' } as const;
const SOURCES = { local: 'In tmux or a terminal', gateway: 'Through beckon ask, MCP or the SDK' } as const;

/** Opens the form for a pane's question, or an empty one. Resolves once it has closed. */
export async function openRuleForm(pane?: Pane): Promise<void> {
  const form = new RuleForm();
  const fill = async (uid: string): Promise<void> => {
    form.draft = await fetchRuleDraft(access.client, uid);
  };
  if (pane && !(await attempt('No rule made', fill(pane.uid)))) return;
  await new Promise<void>((resolve) => document.body.append(Object.assign(form, { resolve })));
}

@customElement('bk-rule-form')
class RuleForm extends LitElement {
  draft: RuleDraft | undefined;
  resolve?: () => void;
  @state() private inputType: RuleDraft['input_type'] = 'choice';
  @state() private answersItself = false;
  @state() private saving = false;
  @state() private fault = '';
  @query('dialog') private dialog!: HTMLDialogElement;

  protected override render(): TemplateResult {
    const { draft, inputType, answersItself } = this;
    const pickType = ({ target }: Event) => {
      this.inputType = (target as HTMLSelectElement).value as RuleDraft['input_type'];
    };
    const pickMode = ({ target }: Event) => {
      this.answersItself = (target as HTMLInputElement).value === 'answer';
    };
    return html`<dialog aria-labelledby="title" @close=${this.finish}>
      <form class="stack" @submit=${this.save}>
        <h2 id="title">New rule</h2>
        ${draft ? ruleQuestion(draft) : renderQuestionFields(pickType)}
        ${renderAnswer(draft ?? { input_type: inputType, answers: inputType === 'confirm' ? ['yes', 'no'] : [] })}
        <div role="radiogroup" aria-label="What the rule does" @change=${pickMode}>
          <label class="row"><input type="radio" name="mode" value="suggest" checked />Suggest it, and wait for my tap</label>
          <label class="row"><input type="radio" name="mode" value="answer" />Give it after a countdown</label>
        </div>
        ${answersItself ? html`<label>Countdown, in seconds<input name="countdown_s" type="number" min="3" max="120" value="10" required /></label>` : nothing}
        <p class="note">It fits only these very words, from this agent in this folder. That includes a question that is open now.</p>
        <p class="note bad" role="alert" ?hidden=${!this.fault}>${this.fault}</p>
        <div class="row">
          <button class="grow" type="button" @click=${() => this.dialog.close()}>Cancel</button>
          <button class="grow primary" ?disabled=${this.saving}>Save the rule</button>
        </div>
      </form>
    </dialog>`;
  }

  protected override firstUpdated(): void {
    this.dialog.showModal();
  }

  private async save(event: Event): Promise<void> {
    event.preventDefault();
    const { answers, ...question } = this.draft ?? {};
    const { countdown_s, ...fields } = Object.fromEntries(new FormData(event.target as HTMLFormElement));
    const rule = { ...question, ...fields, ...(countdown_s && { countdown_s: Number(countdown_s) }) };
    this.saving = true;
    try {
      await addRule(access.client, rule as NewRule);
      this.dialog.close();
    } catch (error) {
      this.fault = `Not saved. ${messageOf(error)}`;
    }
    this.saving = false;
  }

  private finish(): void {
    this.resolve?.();
    this.remove();
  }

  static override styles = [
    baseStyles,
    dialogStyles,
    ruleQuestionStyles,
    css`
      dialog { width: min(480px, 100vw - 24px); max-width: none; }
      label:not(.row) { display: grid; gap: 4px; color: var(--secondary); font-size: var(--size-s); }
      label.row { gap: 12px; min-height: var(--tap); }
      form > .row { position: sticky; bottom: -20px; margin-block: -8px -20px; padding-block: 8px 20px; background: var(--surface); }
      textarea { font-family: var(--mono); resize: vertical; }
    `,
  ];
}

function renderQuestionFields(pickType: (event: Event) => void): TemplateResult {
  return html`
    ${literalField('Agent or program', 'agent', 'claude')}
    <label>It asks<select name="source">${renderOptions(SOURCES)}</select></label>
    ${literalField('Folder', 'folder', '~/src/web-app')}
    ${literalField('Question', 'prompt', 'Do you want to proceed?')}
    <label>Command, or all else that it shows
      <textarea name="subject" rows="2" placeholder="npm test" autocapitalize="off" autocorrect="off" spellcheck="false"></textarea></label>
    <label>It takes<select name="input_type" @change=${pickType}>${renderOptions(TYPES)}</select></label>`;
}

function renderOptions(wordsByValue: Record<string, string>): TemplateResult[] {
  return Object.entries(wordsByValue).map(([value, words]) => html`<option value=${value}>${words}</option>`);
}

function renderAnswer(draft: Pick<RuleDraft, 'input_type' | 'answers'>): TemplateResult {
  if (draft.answers.length === 0)
    return literalField('Answer', 'answer', draft.input_type === 'choice' ? 'Yes' : '');
  return html`<label>Answer<select name="answer">
    ${draft.answers.map((answer) => html`<option value=${answer}>${confirmWords(draft, answer)}</option>`)}
  </select></label>`;
}

function literalField(label: string, name: string, example: string): TemplateResult {
  return html`<label>${label}
    <input name=${name} placeholder=${example} required autocomplete="off" autocapitalize="off" autocorrect="off" spellcheck="false" /></label>`;
}
