import { type Asking, makeQuestion } from '../question.ts';
import { readLinePrompt } from '../shapes/line-prompt.ts';
import { isBlank, type Layout, type LayoutRow } from '../text/layout.ts';
import { isMuted, typedText } from '../text/styles.ts';
import { asksForSecret, isKeyHint } from '../text/wording.ts';
import { isWork } from './drawn-list.ts';

const SIGN = /^\s*[>❯›] ?/;
const SUBMIT_HINT = /\benter:? (?:to )?(?:submit|confirm|next|continue)\b/i;
/** An agent's composer names more than that. */
const COMPOSER_HINT = /new ?line|send|commands|shortcuts/i;
const PROGRESS = /^[^\w\p{L}]*\p{L}+ing\b/u;
const SETTLE_MS = 100;

/** A field at the end of the output of a program that draws its own cursor, and so has hidden the real one. */
export function readBareField(layout: Layout): Asking | undefined {
  const texts = layout.rows.filter((row) => !isBlank(row));
  const hint = texts.findLast((row, index) => index === texts.length - 1 && isKeyHint(row.text));
  const row = texts.at(hint ? -2 : -1);
  if (!row || row.rule || layout.cursor.visible || layout.cursor.y > (hint ?? row).y + 1) return undefined;
  const found = hint ? readSigned(layout, row, hint) : readLabelled(row);
  if (!found) return undefined;

  const { prompt, draft, top } = found;
  const question = makeQuestion({
    type: 'text',
    prompt,
    witnesses: [],
    secret: asksForSecret(prompt),
    form: 'dialog',
    rows: { top, bottom: row.y },
    settleMs: SETTLE_MS,
    entry: { kind: 'field', multiline: false },
  });
  return { question, draft };
}

interface Found {
  readonly prompt: string;
  readonly draft: string;
  readonly top: number;
}

/** `> placeholder` above "enter submit". With no title, the placeholder is the question. */
function readSigned(layout: Layout, row: LayoutRow, hint: LayoutRow): Found | undefined {
  const sign = SIGN.exec(row.text)?.[0];
  if (!sign || !SUBMIT_HINT.test(hint.text) || COMPOSER_HINT.test(hint.text)) return undefined;
  const draft = typedText(row, sign.length, isMuted);
  const title = layout.rows[row.y - 1];
  if (title && !isBlank(title) && !title.rule) return { prompt: title.text.trim(), draft, top: title.y };
  return { prompt: (draft === '' && row.text.slice(sign.length)) || 'Type an answer', draft, top: row.y };
}

/** `Name:` with nothing after it but the drawn cursor. */
function readLabelled(row: LayoutRow): Found | undefined {
  const asked =
    row.depth === 0 && !SIGN.test(row.text) ? readLinePrompt(typedText(row, 0, isMuted)) : undefined;
  if (asked?.type !== 'text' || asked.draft !== '' || isWork(row) || PROGRESS.test(asked.prompt))
    return undefined;
  return /[?:？：]$/.test(asked.prompt) ? { prompt: asked.prompt, draft: '', top: row.y } : undefined;
}
