import { readlinkSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, resolve } from 'node:path';
import type { NewRule, RuleDraft, RuleQuestion } from '@beckon/shared/protocol/automation';
import type { Pane } from '@beckon/shared/protocol/pane';
import { programOf } from '@beckon/shared/ui/pane-words';
import type { Asked } from '../core.ts';
import { asksForSecret } from '../detect/text/wording.ts';
import { cellWidth, mustHaveWrapped } from '../detect/text/wrapping.ts';
import { RelayError } from '../relay-error.ts';
import { redactText } from '../terminal/redact.ts';
import { lasts, optionLasts } from './lasting.ts';

/** A card shows twelve lines of an ordinary program's output, and does not say whether there were more. */
const MAX_SUBJECT_LINES = 10;
/** The most that a dialog's frames and signs take from a row. */
const FRAME_COLUMNS = 10;
/** The masks of secrets, and what stands in for a character that cannot be shown. */
const MASKED = /[•░\ufffd]/;
const LOCAL = 'local';

const QUESTION_FIELDS = ['agent', 'source', 'folder', 'input_type', 'prompt', 'subject'] as const;

/** The open question as a rule names it, or the reason why no rule may answer it. */
export function draftOf(pane: Pane, asked: Asked | undefined): RuleDraft | string {
  const { input_type, prompt = '' } = pane;
  if (!asked || !input_type) return 'The pane is not waiting for an answer.';
  if (pane.secret) return 'It asks for a secret.';
  if (asked.partial) return 'Part of it is hidden on the screen.';
  if (pane.multi) return 'It takes several options.';
  if (asked.isRemote) return `It is asked behind ${pane.command}, so its folder is not known.`;
  if (!pane.cwd) return 'Its folder is not known.';
  if (asked.cols !== undefined && mayHaveWrapped(asked.subject, asked.cols - FRAME_COLUMNS)) {
    return 'It may have wrapped, and a line break could pass for a space. Widen the terminal.';
  }
  const source = sourceOf(pane.source);
  const folder = source === LOCAL ? localFolder(pane.cwd, asked.pid) : pane.cwd;
  const question = { agent: programOf(pane), source, folder, input_type, prompt, subject: asked.subject };
  const answers = answersOf(pane);
  if (input_type === 'choice' && answers.length === 0) return 'Each of its options lasts, or needs text.';
  return faultOf(question) ?? { ...question, answers };
}

export function matches(rule: NewRule, draft: RuleDraft): boolean {
  return isSameQuestion(rule, draft) && (draft.input_type === 'text' || draft.answers.includes(rule.answer));
}

export function isSameQuestion(one: RuleQuestion, other: RuleQuestion): boolean {
  return QUESTION_FIELDS.every((field) => one[field] === other[field]);
}

/** A rule as a person wrote it, in the form in which it is compared. Throws if it could never be used. */
export function checkRule(written: NewRule): NewRule {
  const source = sourceOf(written.source);
  const path = source === LOCAL ? written.folder.replace(/^~(?=\/|$)/, homedir()) : written.folder;
  if (source === LOCAL && !isAbsolute(path))
    throw invalid('folder: expected a path that starts with / or ~.');
  const subject = written.subject.replaceAll('\r\n', '\n').trimEnd();
  const rule = { ...written, source, folder: source === LOCAL ? realFolder(path) : path, subject };

  const fault = faultOf(rule);
  if (fault) throw invalid(`No rule may answer this question. ${fault}`);
  const { input_type, answer } = rule;
  if (input_type === 'confirm' && answer !== 'yes' && answer !== 'no') {
    throw invalid('answer: expected "yes" or "no".');
  }
  if (/\p{Cc}/u.test(answer)) throw invalid('answer: expected one line of text.');
  if (redactText(answer) !== answer) throw invalid('answer: it looks like a secret, which no rule may hold.');
  if (lasts(answer) || (input_type !== 'choice' && answer !== 'no' && lasts(rule.prompt))) {
    throw invalid('answer: it would grant something lasting, which no rule may.');
  }
  return rule;
}

function faultOf({ input_type, prompt, subject }: RuleQuestion): string | undefined {
  const text = `${prompt}\n${subject}`;
  if (!prompt) return 'It has no words to go by.';
  if (input_type === 'text' && asksForSecret(prompt)) return 'It asks for a secret.';
  if (MASKED.test(text) || redactText(text) !== text) return 'Part of it is masked, or may be.';
  if (text.includes('…')) return 'Part of it may be cut off at the "…".';
  if (subject.split('\n').length > MAX_SUBJECT_LINES) return `It has over ${MAX_SUBJECT_LINES} lines.`;
  if (/\\$/m.test(subject)) return 'A line ends with a backslash, and a space after that would not show.';
  return undefined;
}

function answersOf(pane: Pane): string[] {
  const { input_type, prompt = '', options = [], option_details = [], pause } = pane;
  if (input_type === 'confirm') {
    return [...(lasts(prompt) ? [] : ['yes']), ...(pause?.cancel === false ? [] : ['no'])];
  }
  return options.filter((label, index) => {
    const isPlain = options.indexOf(label) === options.lastIndexOf(label) && !MASKED.test(label);
    return isPlain && !optionLasts(pane, index) && !option_details[index]?.needs_text;
  });
}

/** On a screen, a line that its program wrapped looks just like two lines. */
function mayHaveWrapped(subject: string, width: number): boolean {
  const lines = subject.split('\n');
  return lines.some((line, index) => {
    const next = lines[index + 1];
    return (
      cellWidth(line) > width || (line !== '' && Boolean(next) && mustHaveWrapped(line, next ?? '', width))
    );
  });
}

/** tmux and `beckon run` see the same machine. Any other source's folders are its own word, so they count only there. */
function sourceOf(name: string): string {
  return name === 'terminal' ? LOCAL : name;
}

/** The kernel's word comes first: `beckon run` knows only where its program started. */
export function localFolder(cwd: string, pid: number | undefined): string {
  try {
    return readlinkSync(`/proc/${pid}/cwd`);
  } catch {
    return realFolder(cwd);
  }
}

export function realFolder(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return resolve(path);
  }
}

function invalid(message: string): RelayError {
  return new RelayError('invalid', message);
}
