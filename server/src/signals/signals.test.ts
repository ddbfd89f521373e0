import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { observe, recording } from '../../test/recordings.ts';
import { detect } from '../detect/detect.ts';
import { Transcript } from '../terminal/transcript.ts';
import { MAX_SEQUENCE_LENGTH } from './sequences.ts';
import { Signals } from './signals.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const say = (words) => `\x1b]9;TALLY=${words}\x07`;
const [IDLE, WORKING, DIALOG] = ['idle-after-answer', 'running-tool', 'permission-bash'].map((name) =>
  observe(recording(`claude/${name}-80x24`)),
);

function pane() {
  const signals = new Signals();
  const transcript = new Transcript(60, 12);
  const printed = (input = 'read') => {
    const tty = { input, canonical: true, echo: true };
    return { screen: transcript.screen(), title: '', command: 'deploy', tty };
  };
  const look = (observation, job = 'job') => {
    const reading = detect(observation);
    signals.see(reading, observation, job);
    return signals.rank(reading, observation);
  };
  return {
    printed,
    look,
    report: (state) => signals.report({ agent: 'claude', state }, 'job'),
    print(output) {
      for (const byte of Buffer.from(output)) {
        const text = transcript.decode(Buffer.of(byte));
        signals.hear(text, false);
        transcript.write(text);
      }
    },
    /** Every reading over this time. */
    watch: (ms, observation = printed()) =>
      Array.from({ length: ms / 100 }, () => {
        vi.advanceTimersByTime(100);
        return look(observation);
      }),
  };
}

function settled(output) {
  const { print, watch } = pane();
  print(output);
  return watch(2000).at(-1);
}

const statuses = (readings) => [...new Set(readings.map(({ status }) => status))];

test.for([
  ['BEL', say('PENDING kind=yn')],
  ['ST', '\x1b]9;BECKON=PENDING kind=yn\x1b\\'],
  ["tmux's passthrough", `\x1bPtmux;\x1b${say('PENDING kind=yn')}\x1b\\`],
])('a sentinel is read a byte at a time, with %s', ([, sentinel]) => {
  expect(settled(`Ship it ${sentinel}`).question).toMatchObject({ type: 'confirm', prompt: 'Ship it' });
});

test('choices are split before they are decoded', () => {
  const { question } = settled(say('PENDING kind=menu choices=a%2Cb,100%,caf%C3%A9'));
  expect(question.entry.replies).toEqual(['a,b', '100%', 'café']);
});

test.for([
  'PENDING kind=menu choices=1%0Dreboot',
  `PENDING kind=menu choices=${Array.from({ length: 101 }, (_, n) => n)}`,
  'PENDING kind=constructor',
  `PENDING kind=yn pid=${'x'.repeat(MAX_SEQUENCE_LENGTH)}`,
])('a question that cannot be answered safely gets no card (%#)', (words) => {
  expect(settled(say(words))).toMatchObject({ status: 'running', detail: 'possibly_waiting' });
});

test('neither an unknown event nor the ACK of another prompt closes a question', () => {
  const { print, watch } = pane();
  print(`Ship it ${say('PENDING kind=yn pid=2')}`);
  const { fingerprint } = watch(300).at(-1).question;
  print(say('PING') + say('PROMPT_ACK pid=1'));
  expect(watch(300).at(-1).question.fingerprint).toBe(fingerprint);
});

test('a PENDING in the midst of output asks nothing', () => {
  const { print, watch, printed } = pane();
  print(say('PENDING kind=yn'));
  const readings = Array.from({ length: 15 }, (_, n) => {
    print(`line ${n}\r\n`);
    return watch(100, printed('none'));
  });
  expect(statuses([...readings.flat(), ...watch(500)])).toEqual(['running']);
});

test('what was said ends with its program', () => {
  const { print, look, printed } = pane();
  print(say('BEGIN agent=mine') + say('ERROR code=1'));
  expect(look(printed())).toMatchObject({ agent: 'mine', status: 'error' });
  expect(look(printed(), 'next')).toMatchObject({ agent: null, status: 'running' });
});

test('a sentinel outranks a report, and a dialog both', () => {
  const { print, report, look } = pane();
  print(say('ERROR code=7'));
  report('prompted');
  expect(look(IDLE).status).toBe('error');
  print(say('PENDING kind=yn'));
  expect(look(DIALOG).question).toEqual(detect(DIALOG).question);
});

test('a turn that nothing ends is over a second after the screen says so', () => {
  const { report, watch } = pane();
  report('prompted');
  watch(5000, WORKING);
  expect(statuses(watch(900, IDLE))).toEqual(['running']);
  expect(watch(300, IDLE).at(-1).status).toBe('idle');
});

test.for(['working', 'waiting', 'prompted'])('"%s" every 8 s does not make an idle pane flap', (state) => {
  const { report, watch } = pane();
  watch(100, IDLE);
  const rounds = Array.from({ length: 4 }, () => {
    report(state);
    return watch(8000, IDLE);
  });
  // Only a turn's start is believed unseen, and only once.
  expect(statuses(rounds.slice(state === 'prompted' ? 1 : 0).flat())).toEqual(['idle']);
});

test('a dialog that was reported and answered leaves no doubt behind', () => {
  const { report, watch } = pane();
  report('waiting');
  watch(200, DIALOG);
  expect(watch(3000, WORKING).filter(({ detail }) => detail === 'possibly_waiting')).toEqual([]);
});

test('OSC 7501 raises a doubt where the screen shows no question, and takes it back', () => {
  const { print, watch } = pane();
  print('\x1b]7501;state=blocked:kind=permission:app=codex\x1b\\');
  expect(watch(2000, WORKING).at(-1)).toMatchObject({ status: 'running', detail: 'possibly_waiting' });
  print('\x1b]7501;state=working:app=codex\x07');
  expect(watch(100, WORKING)[0].detail).toBe(detect(WORKING).detail);
});

test('an agent that says it is idle is not taken to be ready before its composer shows', () => {
  const { print, watch, printed } = pane();
  print('\x1b]7501;state=idle:app=codex\x07');
  expect(statuses(watch(500, { ...printed('none'), command: 'codex' }))).toEqual(['running']);
});

test('work on the screen outlasts a stale "done"', () => {
  const { report, watch } = pane();
  report('done');
  expect(statuses(watch(3000, WORKING))).toEqual(['running']);
});
