import type { Label, ScreenCase } from '@beckon/shared/protocol/rules';
import { detect } from '../detect/detect.ts';
import type { Observation, Reading } from '../detect/reading.ts';
import { screenFromRows } from '../terminal/capture.ts';
import { renderLine } from '../terminal/lines.ts';
import { anonymise, type Identity } from './anonymise.ts';

/** A recording for `server/test/screens`, labelled as the tests there will read it. */
export function screenCase(observation: Observation, identity: Identity): ScreenCase {
  const { screen, command, script, tty } = observation;
  const { cols, alternate } = screen;
  const cursor = { x: screen.cursor.x, y: screen.cursor.y, visible: screen.cursor.visible };
  const texts = anonymise(screen.rows.map((row) => row.text).join('\n'), identity).split('\n');
  const rows = screen.rows.map((row, y) => renderLine({ ...row, text: texts[y] ?? '' }));
  const title = anonymise(observation.title, identity);

  // A recording has no word for "unknown", and a program that polls in line mode is waiting for something else.
  const { canonical = false, echo = false } = tty;
  const polls = (tty.input === 'poll' || tty.input === 'unknown') && !canonical;
  const input = tty.input === 'read' ? 'read' : polls ? 'poll' : 'none';
  const reading = detect({
    screen: screenFromRows({ cols, rows, cursor, alternate }),
    title,
    command,
    script,
    tty: { input, canonical, echo },
  });
  return {
    agent: reading.agent ?? 'plain',
    about: `A screen of ${reading.agent ?? command}`,
    expect: labelOf(reading),
    cols,
    rows: rows.length,
    command,
    script,
    title,
    cursor,
    alternate,
    tty: { canonical, echo, blocked_in: input === 'none' ? 'other' : input },
    screen: rows,
  };
}

function labelOf({ agent, status, question }: Reading): Label {
  if (!question) return { status: agent ? status : 'not_waiting' };
  const { type, prompt, options, multi, secret } = question;
  return {
    status,
    input_type: type,
    prompt_contains: prompt,
    options: options.length > 0 ? options.map(({ label }) => label) : undefined,
    multi,
    secret,
  };
}
