import type { InputType } from '@beckon/shared/protocol/pane';
import type { LineEntry, Option, PauseEntry } from '../reading.ts';
import { asksForSecret, meaningOf } from '../text/wording.ts';

/** A question that fits on a line. */
export interface LinePrompt {
  readonly type: InputType;
  readonly prompt: string;
  readonly draft: string;
  readonly options?: readonly Option[];
  readonly entry: LineEntry | PauseEntry;
  /** hint: it names its keys. question: it is worded as one. label: it only ends in a colon or a sign. */
  readonly evidence: 'hint' | 'question' | 'label';
}

/** A hint is looked for only this near the end, which also bounds the patterns' work. */
const TAIL = 400;
const AFTER_HINT = String.raw`(?: ?[(\[][^()\[\]]{1,24}[)\]])?[ ?:：？>›».]{0,5}`;
const YES_NO = new RegExp(
  String.raw`(?:^|[ (\[（?？])[(\[]?(y(?:es)?)[)\]]? ?(?:[/|,]|or) ?[(\[]?(no?)\b[)\]]?(?:/\[\w+\])?[)\]）]?${AFTER_HINT}`,
  'gi',
);
const NO_YES = new RegExp(String.raw`[(\[]\[?(no?)\]? ?/ ?\[?(y(?:es)?)\]?[)\]]${AFTER_HINT}`, 'gi');
const YES_NO_DEFAULT = /[?？] ?[([](y|n|yes|no)[)\]][ :]{0,3}/gi;
const KEY_LIST = new RegExp(
  String.raw`[(\[]((?:\[?[\w?/]{1,12}\]?[,/|] ?){1,20}\[?[\w?]{1,12}\]?)[)\]]${AFTER_HINT}`,
  'g',
);
const ASKS_FOR_PATH = /\b(?:path|dir|directory|folder|file|location|prefix|branch|url):? $/i;
const PACKED_KEYS = /[[(]((?:yn|ny)[a-z?]{1,8})[\])](?:[ ?:]{1,3}|$)/gi;
const KEY_IN_WORD =
  /(?<=^|[\s/,(])([a-z]{0,12})[[(]([a-z])[\])]([a-z' -]{0,30}?[a-z])(?= ?[,/:?)]| or | [[(]|\s*$)/gi;
const PAUSE = /\b(?:press|hit) (?:the )?[<[]?(?:enter|return|any key)\b/i;
const PAUSE_OR_TEXT =
  /\bor (?:type|enter|paste|press enter|hit enter)\b|\((?:press|hit) |\bdefault\b|\bto skip\b|\band (?:then )?press\b/i;
const ENDING = /(?:[?:>](?= |$)|[？：›»])(?: ?[([][^()[\]]{0,80}[)\]][:?]?(?= |$))?/g;
const REQUEST = /(?:^|[.:!] )(?:please|enter|type|paste|choose|select|pick|provide|specify)\b/i;
const OPEN_QUESTION = /^(?:who|whom|whose|where|when|why|how)\b|\b(?:what|which)\b|(?:^| )or /i;
const CLOSED_OPENERS = [
  'do|does|did|is|are|was|will|would|shall|should|can|could|may|have|has',
  'ok|okay|really|ready|sure|continue|proceed|confirm|accept|allow',
  'apply|overwrite|override|replace|remove|delete|descend|install|update|upgrade',
  'save|retry|try|restart|run|create|use|keep|discard|deploy|enable|quit|exit',
];
const CLOSED_QUESTION = new RegExp(String.raw`^(?:${CLOSED_OPENERS.join('|')})\b`, 'i');

/** Reads the text before the cursor as a prompt and whatever was typed after it. */
export function readLinePrompt(line: string): LinePrompt | undefined {
  const cut = Math.max(0, line.length - TAIL);
  const tail = line.slice(cut);
  const split = (end: number): Pick<LinePrompt, 'prompt' | 'draft'> => ({
    prompt: line.slice(0, cut + end).trim(),
    draft: line.slice(cut + end).trim(),
  });

  const hint = keysInWords(tail) ?? keyList(tail) ?? yesOrNo(tail);
  if (hint && !/[?:] ?$/.test(tail.slice(hint.end))) {
    const { labels, replies, end } = hint;
    const options = labels?.map((label) => ({ label, ...meaningOf(label) }));
    const type = labels ? 'choice' : 'confirm';
    return { type, ...split(end), options, entry: { kind: 'line', replies }, evidence: 'hint' };
  }
  if (PAUSE.test(tail) && !PAUSE_OR_TEXT.test(tail)) {
    return { type: 'confirm', ...split(tail.length), entry: pauseEntry(tail), evidence: 'hint' };
  }

  // As `xargs -p` and `find -ok` ask.
  if (/\?\.{3} ?$|> \? $/.test(tail)) {
    return {
      type: 'confirm',
      ...split(tail.length),
      entry: { kind: 'line', replies: ['y', 'n'] },
      evidence: 'question',
    };
  }

  const ending = lastMatch(tail, ENDING);
  const endsAt = ending ? ending.index + ending[0].length : 0;
  const isRequest = REQUEST.test(tail.slice(endsAt).trim()) && (!ending || tail.endsWith(' '));
  if (!ending && !isRequest) return undefined;
  const { prompt, draft } = split(isRequest ? tail.length : endsAt);
  const asks = /^[?？]/.test(ending?.[0] ?? '');
  if (asks && ending?.[0].length === 1 && isClosedQuestion(prompt.slice(-TAIL))) {
    return {
      type: 'confirm',
      prompt,
      draft,
      entry: { kind: 'line', replies: ['y', 'n'] },
      evidence: 'question',
    };
  }
  const isWorded = asks || asksForSecret(prompt) || (!isRequest && REQUEST.test(prompt));
  return {
    type: 'text',
    prompt,
    draft,
    entry: { kind: 'line', replies: [] },
    evidence: isWorded ? 'question' : 'label',
  };
}

export function pauseEntry(prompt: string): PauseEntry {
  if (/\bctrl[-+ ]?c\b|\^C/i.test(prompt)) return { kind: 'pause', cancel: 'C-c' };
  return /\besc(?:ape)?\b/i.test(prompt) ? { kind: 'pause', cancel: 'Escape' } : { kind: 'pause' };
}

interface Hint {
  readonly end: number;
  readonly replies: readonly string[];
  /** Left out for a plain yes or no. */
  readonly labels?: readonly string[];
}

/** `[y/N]`, `(yes/no)`, `([y]/n)`, `y or n`, or a default such as `? (yes)`. */
function yesOrNo(text: string): Hint | undefined {
  const found = lastMatch(text, YES_NO) ?? lastMatch(text, NO_YES) ?? lastMatch(text, YES_NO_DEFAULT);
  if (!found) return undefined;
  const inWords = found.slice(1).some((word) => word.length > 1);
  return { end: found.index + found[0].length, replies: inWords ? ['yes', 'no'] : ['y', 'n'] };
}

/** `[y,n,q,?]`, `(Y/I/N/O)`, `[nyae]` or `(red/green/blue)`. */
function keyList(text: string): Hint | undefined {
  const packed = lastMatch(text, PACKED_KEYS);
  const found = packed ?? lastMatch(text, KEY_LIST);
  const list = found?.[1];
  if (!found || !list) return undefined;
  const separator = packed ? '' : (/[,|]/.exec(list)?.[0] ?? '/');
  const keys = list.split(separator).map((key) => key.replace(/[[\] ]/g, ''));
  const end = found.index + found[0].length;
  const isYesNo = keys.filter((key) => !/^(?:y|n|yes|no|fingerprint)$/i.test(key)).length === 0;
  // "(1/2)" counts, "(dd/mm/yyyy)" is a format, and "[src/app]" is a default.
  const isOffer = keys.every((key) => key.length === 1) || (keys.length > 2 && !/\b(?:dd|mm|yy)/i.test(list));
  const counts = keys.length === 2 && /^\d/.test(list);
  const isPath =
    separator === '/' && !/^y(?:es)?$/i.test(keys[0] ?? '') && ASKS_FOR_PATH.test(text.slice(0, found.index));
  if (isYesNo || !isOffer || counts || isPath || /\s/.test(text.slice(end).trim())) return undefined;
  return { end, labels: keys, replies: keys };
}

/** `[y]es, [n]o, [A]ll` or `(Y)es/(N)o/(D)on't ask again`. */
function keysInWords(text: string): Hint | undefined {
  const found = [...text.matchAll(KEY_IN_WORD)];
  const last = found.at(-1);
  if (!last || found.length < 2) return undefined;
  const wordsEnd = last.index + last[0].length;
  const end = wordsEnd + (new RegExp(`^\\)?${AFTER_HINT}`).exec(text.slice(wordsEnd))?.[0].length ?? 0);
  if (/\s/.test(text.slice(end).trim())) return undefined;
  const labels = found.map((match) => match.slice(1).join(''));
  const replies = found.map((match) => match[2] ?? '');
  return labels.join().toLowerCase() === 'yes,no' ? { end, replies } : { end, replies, labels };
}

/** Whether the last sentence asks for a yes or a no, as `rm -i` does without saying so. */
function isClosedQuestion(prompt: string): boolean {
  const unquoted = prompt.replace(/\\'|'[^']*'|"[^"]*"|‘[^‘’]*’/g, '');
  const clauses = (unquoted.split(/[.:!;] /).at(-1) ?? '').split(', ').map((clause) => clause.trim());
  return (
    clauses.some((clause) => CLOSED_QUESTION.test(clause)) &&
    !clauses.some((clause) => OPEN_QUESTION.test(clause))
  );
}

function lastMatch(text: string, pattern: RegExp): RegExpExecArray | undefined {
  return [...text.matchAll(pattern)].at(-1);
}
