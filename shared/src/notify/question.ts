// A question as a notification: its words, and its buttons if it can have any.
import { answerInWords } from '../../ui/answer.ts';
import { labelOf, revealHidden } from '../../ui/pane-words.ts';
import type { QuickAnswers } from '../protocol/notify.ts';
import type { Pane } from '../protocol/pane.ts';

export const MAX_NAME_LENGTH = 60;
export const MAX_BODY_LENGTH = 400;

/** A system cuts a long notification without telling, so these are on the safe side of a narrow phone. */
const COLUMNS = 40;
const MAX_ROWS = 4;
const MAX_LABEL_WIDTH = 20;
/** `Notification.maxActions`, wherever there are buttons at all. */
const MAX_BUTTONS = 2;

type Button = QuickAnswers['buttons'][number];

export function questionWords(pane: Pane, heading = 'Question'): { title: string; body: string } {
  const name = revealHidden(cut(labelOf(pane), MAX_NAME_LENGTH));
  return { title: `${heading}: ${name}`, body: cut(questionText(pane), MAX_BODY_LENGTH) };
}

/** The buttons of a question that can be judged from its notification alone, and the text that goes with them. */
export function quickAnswers(pane: Pane): { body: string; answers: QuickAnswers } | undefined {
  if (pane.partial || pane.secret || pane.multi || pane.answered || pane.draft || pane.reveal)
    return undefined;
  const buttons = pane.input_type === 'confirm' ? confirmButtons(pane) : choiceButtons(pane);
  const meanings = buttons.flatMap(({ label, value }) => {
    const description = pane.option_details?.[Number(value) - 1]?.description;
    return description ? [revealHidden(`${label}: ${description}`)] : [];
  });
  const text = [questionText(pane), ...meanings].join('\n');
  if (buttons.length === 0 || rowsOf(text) > MAX_ROWS) return undefined;

  const { uid, prompt_id, prompt, context, options, pause } = pane;
  // A row too many would be shown as an ellipsis, as if the command went on.
  const namesMore = (options?.length ?? 0) > buttons.length && rowsOf(text) < MAX_ROWS;
  const body = namesMore ? `${text}\nTap for more options.` : text;
  const answered = { uid, prompt_id, prompt, context, options, pause, label: labelOf(pane) };
  return { body, answers: { pane: answered, buttons } };
}

function questionText({ step, prompt, context, summary, partial }: Pane): string {
  const warning = partial && context && '(Part of this is hidden.)';
  // A notification has no row to spare for an empty line.
  return revealHidden([step, prompt || summary, warning, context].filter(Boolean).join('\n')).replace(
    /\n\s*\n/g,
    '\n',
  );
}

export function cut(text: string, length: number): string {
  const characters = [...text];
  return characters.length > length ? `${characters.slice(0, length - 1).join('')}…` : text;
}

function confirmButtons(pane: Pane): Button[] {
  const values = pane.pause?.cancel === false ? [true] : [true, false];
  return values.map((value) => ({
    label: answerInWords(pane, { type: 'confirm', value }),
    type: 'confirm',
    value,
  }));
}

/** Two out of three real choices would be a bias, so then there are none. A long way of saying no can be left out. */
function choiceButtons({ options = [], option_details: details = [] }: Pane): Button[] {
  const offered = options
    .map((label, index) => ({ ...details[index], label: revealHidden(label), value: index + 1 }))
    .filter(({ lasting, needs_text }) => !lasting && !needs_text);
  const fits = ({ label }: { label: string }) => label.trim() !== '' && widthOf(label) <= MAX_LABEL_WIDTH;
  const areDistinct = new Set(offered.map(({ label }) => label)).size === offered.length;
  if (offered.length > MAX_BUTTONS || !areDistinct) return [];
  if (offered.some((option) => !fits(option) && !option.refuses)) return [];
  return offered.filter(fits).map(({ label, value }) => ({ label, type: 'choice', value }));
}

/** Counts all beyond the European scripts as wide, which errs towards no buttons. */
function widthOf(text: string): number {
  return [...text].reduce((width, character) => width + (character > '\u10ff' ? 2 : 1), 0);
}

/** As a notification wraps it: between words. */
function rowsOf(text: string): number {
  let rows = 0;
  for (const line of text.split('\n')) {
    let used = 0;
    rows += 1;
    for (const width of line.split(' ').map(widthOf)) {
      if (used > 0 && used + width > COLUMNS) {
        rows += 1;
        used = 0;
      }
      const overflow = Math.max(0, Math.ceil(width / COLUMNS) - 1);
      rows += overflow;
      used += width - overflow * COLUMNS + 1;
    }
  }
  return rows;
}
