import { isShellPrompt, startsWithSign } from '../shapes/shell-prompt.ts';
import type { PrintedLine } from '../text/printed-lines.ts';
import { withoutTimers } from '../text/wording.ts';
import { dedent } from '../text/wrapping.ts';

export interface OutputAbove {
  readonly context: string;
  readonly identity: string;
  /** Its first row, or the question's own when there is none. */
  readonly top: number;
  readonly partial: boolean;
}

/** Enough for a package manager's summary, and few enough to read on a phone. A diff is given whole. */
const MOST_LINES = 12;
const EARLIER_QUESTION = /[([]y(?:es)?[/,]n|\? (?:y|n|yes|no)$|^[✔◇] |^\W*(?:TYPE|PROMPT|MESSAGE|OPTIONS):/i;
const DIFF_LINE = /^(?:[-+ \\]|$)/;

/** The output that explains the question at `lines[index]`, back to the command or the question before. */
export function outputAbove(lines: readonly PrintedLine[], index: number): OutputAbove {
  const above = lines.slice(0, index);
  const beforeDiff = above.findLastIndex(({ text }) => !DIFF_LINE.test(text));
  const isHunk = above[beforeDiff]?.text.startsWith('@@ ') === true;
  const isCutDiff = beforeDiff < 0 && index > MOST_LINES && above.some(({ text }) => /^[-+]/.test(text));
  const limit = isHunk || isCutDiff ? Math.max(0, beforeDiff) : index;
  let start = limit;
  while (start > 0 && limit - start < MOST_LINES && !endsOutput(above[start - 1]?.text ?? '')) start--;
  const context = dedent(above.slice(start).map(({ text }) => text.replace(/^[│┌](?: {2}|$)/, ''))).join(
    '\n',
  );
  return {
    context,
    identity: isHunk ? context : withoutTimers(context),
    top: lines[start]?.top ?? 0,
    partial: isCutDiff,
  };
}

function endsOutput(text: string): boolean {
  // An installer's "# note" or "$ command to run" explains its question.
  const isCommandLine = !/^[#$>] /.test(text) && (isShellPrompt(text) || startsWithSign(text));
  return isCommandLine || EARLIER_QUESTION.test(text);
}
