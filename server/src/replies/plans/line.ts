import type { LineEntry, Question, TtyState } from '../../detect/reading.ts';
import { invalid } from './refusals.ts';
import type { Keystroke, Step } from './step.ts';

/** A terminal in line mode silently drops what does not fit in its buffer beside the line feed. */
const LONGEST_LINE = process.platform === 'darwin' ? 1023 : 4095;
/** Long enough for a program that acts on one key to have moved on, also across a network. */
const ONE_KEY_PAUSE_MS = 300;
const ENTER: Keystroke = { key: 'Enter' };

/** Types free text at a prompt. */
export function planLineText(entry: LineEntry, text: string, tty: TtyState): Step[] {
  refuseSeveralLines(text);
  const bytes = Buffer.byteLength(text);
  if ((tty.canonical !== false || entry.remote) && bytes > LONGEST_LINE) {
    throw invalid('value', `this prompt reads at most ${LONGEST_LINE} bytes, and the text has ${bytes}.`);
  }
  if (tty.canonical === false && text.includes('\t')) {
    throw invalid('value', 'this prompt would take a tab as a key, not as text.');
  }
  if (text === '') return [{ keystrokes: [ENTER] }];
  if (!readsSingleKeys(tty)) return [{ keystrokes: [{ text }, ENTER] }];
  if ([...text].length > 1) throw invalid('value', 'this prompt reads single keys. Send one character.');
  return [{ keystrokes: [{ text }] }];
}

/** Types one of the replies that a prompt offers, with Enter only if the program waits for it. */
export function planLineReply(question: Question, entry: LineEntry, reply: string, tty: TtyState): Step[] {
  if (readsSingleKeys(tty)) {
    const key = reply === 'yes' || reply === 'no' ? reply.charAt(0) : reply;
    return [{ keystrokes: [{ text: key }] }];
  }
  if (entry.enter === false) return [{ keystrokes: [{ text: reply }] }];
  if (entry.enter || tty.canonical || reply.length > 1) return [{ keystrokes: [{ text: reply }, ENTER] }];
  // A line editor shows the key and waits; a program that acts on it leaves no draft behind.
  return [
    { keystrokes: [{ text: reply }] },
    {
      keystrokes: [ENTER],
      pauseMs: ONE_KEY_PAUSE_MS,
      optional: true,
      when: (now) => now.draft === reply && now.question?.fingerprint === question.fingerprint,
    },
  ];
}

export function refuseSeveralLines(text: string, field = 'value'): void {
  if (text.includes('\n')) throw invalid(field, 'this prompt reads one line, and the text has several.');
}

/** `read -n1`: out of line mode, but with the terminal's echo left on, which no line editor does. */
function readsSingleKeys({ canonical, echo }: TtyState): boolean {
  return canonical === false && echo === true;
}
