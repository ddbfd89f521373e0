import type { KeysRequest } from '@beckon/shared/protocol/input';
import { isKeyName } from '@beckon/shared/protocol/keys';
import type { Moment } from '../../panes/pane-state.ts';
import { RelayError } from '../../relay-error.ts';
import type { TypingGuard } from '../../sources/source.ts';
import { isRestless } from '../../terminal/steady.ts';
import type { Intent, Plan } from '../intent.ts';
import type { Keystroke } from '../plans/step.ts';

/** What a terminal in line mode takes on every system. Longer text belongs in an answer or a message. */
const MAX_TEXT_BYTES = 1000;

export function keysIntent({ screen_id, keys = [], text = '' }: KeysRequest): Intent {
  const keystrokes: Keystroke[] = [
    ...(text === '' ? [] : [{ text }]),
    ...keys.map((key) => (isKeyName(key) ? { key } : { text: key })),
  ];
  const isCtrlC = text === '' && keys.length === 1 && keys[0] === 'C-c';
  const staleScreen = (): RelayError =>
    new RelayError('stale_screen', 'The screen has changed. Look at it again.');
  const planWith = (guard: Plan['guard']): Plan => ({
    steps: [{ keystrokes }],
    guard,
    tookEffect: (before, now) => now.screenId !== before.screenId,
  });

  return {
    action: 'keys',
    wording: { value: [text, ...keys].join(' ').trim(), isText: text !== '' || !keys.every(isKeyName) },
    tooLate: staleScreen,
    plan({ reading, screenId, programId }) {
      if (keystrokes.length === 0)
        throw new RelayError('invalid', 'keys: give at least one key, or some text.');
      if (/\p{Cc}/u.test(text))
        throw new RelayError('invalid', 'text: name Enter and other control keys in "keys".');
      if (Buffer.byteLength(text) > MAX_TEXT_BYTES) {
        throw new RelayError('invalid', `text: at most ${MAX_TEXT_BYTES} bytes can be typed by hand.`);
      }

      // The screen of a program that must be stopped is often scrolling, so only the program has to be the same.
      if (isCtrlC && reading.agent === null && reading.status === 'running') {
        if (!screen_id.startsWith(programId)) throw staleScreen();
        return planWith(() => ({}));
      }
      if (reading.agent === null && !reading.question && reading.detail !== 'possibly_waiting') {
        throw new RelayError('not_waiting', 'Keys go only to an agent, or to a pane that may be waiting.');
      }
      if (screen_id !== screenId) throw staleScreen();
      return planWith(steadyRows);
    },
  };
}

function steadyRows({ sight }: Moment): TypingGuard {
  const rows = (sight.terminal?.screen.rows ?? []).flatMap((row, y) =>
    isRestless(row) ? [] : [{ top: y, bottom: y }],
  );
  return { rows: rows.reverse() };
}
