import type { Observation } from '../reading.ts';
import { readLinePrompt } from '../shapes/line-prompt.ts';
import { isShellPrompt } from '../shapes/shell-prompt.ts';
import { type PrintedLine, startsAfresh } from '../text/printed-lines.ts';
import { isEditingShell, listeningOf } from './listening.ts';

/** A command line that just fills its row looks as if it went on in the first row of the command's output. */
export function withoutGluedCommand(observation: Observation, lines: readonly PrintedLine[]): PrintedLine[] {
  const { rows, cursor } = observation.screen;
  return lines.flatMap((line) => {
    if (line.top === line.bottom || !isShellPrompt(rows[line.top]?.text ?? '')) return [line];
    for (let y = line.bottom; y > line.top; y--) {
      const start = line.text.lastIndexOf(rows[y]?.text ?? '');
      const output = { text: line.text.slice(start), top: y, bottom: line.bottom };
      const isOutput =
        startsAfresh(output.text) || (cursor.y === line.bottom && asks(observation, output.text));
      if (isOutput) return [{ text: line.text.slice(0, start), top: line.top, bottom: y - 1 }, output];
    }
    return [line];
  });
}

/** Rather than being the end of a command that is still being typed. */
function asks(observation: Observation, text: string): boolean {
  const prompt = isEditingShell(observation) ? undefined : readLinePrompt(text);
  return prompt?.draft === '' && (prompt.evidence === 'hint' || listeningOf(observation) === 'reads');
}
