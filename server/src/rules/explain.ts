import type { Explanation } from '@beckon/shared/protocol/rules';
import type { KnownPane } from '../panes/known-pane.ts';
import { RelayError } from '../relay-error.ts';
import { renderLine } from '../terminal/lines.ts';
import { redactText } from '../terminal/redact.ts';
import { ownIdentity } from './anonymise.ts';
import { screenCase } from './screen-case.ts';

/** Looks at a pane afresh, and says how it was read. */
export async function explain(pane: KnownPane): Promise<Explanation> {
  const moment = await pane.live?.inspect().catch((error: Error) => {
    throw new RelayError('unreachable', `This pane cannot be reached: ${error.message}.`);
  });
  if (!moment)
    throw new RelayError('unreachable', 'This pane has closed or is out of reach, so it has no screen.');

  const { sight, reading } = moment;
  const { script, tty, facts } = sight;
  const { transcript } = pane.recorder;
  const screen = sight.terminal ? transcript.redactScreen(sight.terminal.screen) : transcript.screen();
  const program = { command: facts.command, script, title: redactText(facts.title), tty };
  const { agent, status, detail, summary, question, why } = reading;
  return {
    pane_id: pane.paneId,
    ...program,
    cursor: { x: screen.cursor.x, y: screen.cursor.y, visible: screen.cursor.visible },
    screen: screen.rows.map(renderLine),
    rule: why?.rule ?? null,
    rows: why?.rows ?? question?.rows,
    reading: {
      agent,
      status,
      detail,
      summary,
      draft: question?.secret ? undefined : reading.draft,
      input_type: question?.type,
      prompt: question?.prompt,
      context: question?.context,
      options: question?.options.map(({ label }) => label),
    },
    case: screenCase({ ...program, screen }, ownIdentity()),
  };
}
