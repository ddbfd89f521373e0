import type { MessageRequest } from '@beckon/shared/protocol/input';
import type { Composer, Reading } from '../../detect/reading.ts';
import { RelayError } from '../../relay-error.ts';
import { checkDraft, clearDraft, showsText, splitPictures } from './draft.ts';
import { invalid } from './refusals.ts';
import type { Keystroke, Step } from './step.ts';

const CONTROL = /[^\P{Cc}\n\t]/gu;
const SHELL_ESCAPE = /^[\s\p{Cf}]*!/u;
/** After a backslash Enter adds a line, and after a mention of a file or a skill it completes the name. */
const CAPTURES_ENTER = /(?:\\|(?:^|\s)(?:@\S*|\$[\w:.-]*))$/;
/** Such lines at a message's end are attached. */
export const PICTURE_LINE = /^\/.*\.(?:png|jpe?g|gif|webp)$/i;
const PASTE_TOKEN = /^\[Pasted[^\]]*\]$/;
/** Not every agent shows that it has changed to its shell mode. */
const MODE_CHANGE_MS = 150;
const LEAVE_MODE: Step = { keystrokes: [{ text: '!' }], when: isBareSign };

/** The keys that send a message from an agent's composer. */
export function planMessage(reading: Reading, request: MessageRequest): Step[] {
  if (hasDialog(reading) && reading.agent !== null) {
    throw new RelayError('dialog_open', 'The agent is asking a question. Answer that first.');
  }
  if (!reading.composer) throw new RelayError('no_composer', "This pane shows no agent's composer.");
  const text = request.text.replace(/\r\n?/g, '\n').replace(CONTROL, '');
  if (text.trim() === '') throw invalid('text', 'the message is empty.');
  const isShell = startsShellCommand(text);
  if (isShell && !request.shell) {
    throw invalid('text', 'a leading "!" runs in a shell without asking. Set "shell": true to allow that.');
  }
  if (request.send_draft) return [submitDraft(reading, request.text)];
  checkDraft(reading, request.replace_draft);
  const clear = reading.draft ? clearComposer(reading.draft, reading.composer) : [];
  if (!isShell) return [...clear, ...composerSteps(text, reading.composer)];
  // Pasted, the sign would reach some models as text.
  const sign: Step = { keystrokes: [{ text: '!' }], when: (now) => isFree(now) && !now.draft };
  return [...clear, sign, ...commandSteps(text.slice(text.indexOf('!') + 1), reading.composer)];
}

export function startsShellCommand(text: string): boolean {
  return SHELL_ESCAPE.test(text);
}

/** Enter is a step of its own: a dialog that opened after the paste would take it as a yes. */
export function composerSteps(text: string, composer: Composer | undefined): Step[] {
  const lines = text.trimEnd().split('\n');
  const paths = lines.splice(lines.findLastIndex((line) => !PICTURE_LINE.test(line)) + 1);
  if (paths.length > 0) return pictureSteps(lines.join('\n').trimEnd(), paths, composer);
  return [{ keystrokes: [paste(text)], when: (now) => isFree(now) && !now.draft }, submit(text, composer)];
}

/** An agent attaches a picture whose path is a paste of its own, as when a file is dropped on its terminal. */
function pictureSteps(words: string, paths: readonly string[], composer: Composer | undefined): Step[] {
  // The words may themselves quote a token.
  const written = splitPictures(words, paths);
  const showing = (pictures: number) => (now: Reading) => {
    const { count, rest } = splitPictures(now.draft, paths);
    const hasWords = written.rest ? PASTE_TOKEN.test(rest) || showsText(rest, written.rest) : rest === '';
    return isFree(now) && hasWords && count >= pictures && count <= pictures + written.count;
  };
  const first: Step = { keystrokes: [{ paste: `${words} ` }], when: (now) => isFree(now) && !now.draft };
  const attach = paths.map((path, index): Step => {
    const quoted = /[^\w./-]/.test(path) ? `'${path.replaceAll("'", "'\\''")}'` : path;
    return { keystrokes: [{ paste: quoted }], when: showing(index), followsOn: true };
  });
  return [...(words ? [first] : []), ...attach, { ...submit(words, composer), when: showing(paths.length) }];
}

export function isFree(now: Reading): boolean {
  return now.composer !== undefined && !hasDialog(now);
}

function commandSteps(command: string, composer: Composer): Step[] {
  const isEmpty = (now: Reading): boolean => isFree(now) && (now.draft ?? '!') === '!';
  const { when, ...enter } = submit(command, composer);
  const withoutSign = (now: Reading): Reading => ({ ...now, draft: now.draft?.replace(/^!/, '') });
  return [
    { keystrokes: [paste(command)], when: isEmpty, pauseMs: MODE_CHANGE_MS },
    { ...enter, when: (now) => when?.(withoutSign(now)) === true },
    ...(composer.modeStays ? [LEAVE_MODE] : []),
  ];
}

function clearComposer(draft: string, { modeStays }: Composer): Step[] {
  if (!modeStays || !draft.startsWith('!')) return [clearDraft(isFree)];
  return [{ ...clearDraft(isFree), until: isBareSign }, LEAVE_MODE];
}

function isBareSign(now: Reading): boolean {
  return isFree(now) && now.draft === '!';
}

function paste(text: string): Keystroke {
  return { paste: CAPTURES_ENTER.test(text) ? `${text} ` : text };
}

function submit(text: string, composer: Composer | undefined): Step {
  return {
    keystrokes: [{ key: 'Enter' }],
    when: (now) => isFree(now) && (now.composer?.holdsPaste === true || showsText(now.draft, text)),
    pauseMs: composer?.enterPauseMs,
    followsOn: true,
  };
}

function submitDraft({ draft }: Reading, seen: string): Step {
  if (draft !== seen)
    throw new RelayError('stale_screen', 'The text at the desk has changed. Look at it again.');
  return { keystrokes: [{ key: 'Enter' }], when: (now) => isFree(now) && now.draft === seen };
}

function hasDialog({ question }: Reading): boolean {
  return question !== undefined && question.entry.kind !== 'message';
}
