import { writeFileSync } from 'node:fs';
import {
  type Correction,
  caseFileName,
  caseText,
  corrected,
  factsOf,
} from '@beckon/shared/client/explanation';
import type { Explanation, RulesStatus, ScreenCase } from '@beckon/shared/protocol/rules';
import { withoutColour } from '../terminal/lines.ts';
import { printable, printJson, warn } from './output.ts';
import { callRelay } from './relay-client.ts';

interface ExplainFlags extends Pick<Correction, 'type' | 'prompt' | 'agent' | 'about'> {
  readonly json?: boolean;
  readonly save?: string | true;
  readonly expect?: Correction['status'];
  readonly option?: string[];
}

const HEADING_WIDTH = 10;

export async function explain(id: string, { json, save, ...label }: ExplainFlags): Promise<void> {
  const [labelFlag] = Object.keys(label);
  if (labelFlag && !save) throw new Error(`--${labelFlag} labels a case, so it needs --save.`);
  const explanation = await callRelay<Explanation>(`panes/${encodeURIComponent(id)}/explain`);
  for (const fault of (await callRelay<RulesStatus>('rules')).faults) warn(fault);

  if (json) printJson(explanation);
  else if (save !== '-') console.log([...screenLines(explanation), '', ...factLines(explanation)].join('\n'));
  if (save)
    saveCase(corrected(explanation.case, { ...label, status: label.expect, options: label.option }), save);
}

/** The rows that the rule went by are marked. */
function screenLines({ screen, rows, cursor }: Explanation): string[] {
  const last = Math.max(cursor.y, rows?.bottom ?? 0, screen.findLastIndex(Boolean));
  return screen.slice(0, last + 1).map((row, y) => {
    const mark = rows && y >= rows.top && y <= rows.bottom ? '>' : ' ';
    return `${mark}${String(y).padStart(3)} │ ${printable(withoutColour(row))}`.trimEnd();
  });
}

function factLines(explanation: Explanation): string[] {
  return factsOf(explanation).flatMap(([name, text]) =>
    text.split('\n').map((line, index) => (index === 0 ? name : '').padEnd(HEADING_WIDTH) + printable(line)),
  );
}

function saveCase(screenCase: ScreenCase, target: string | true): void {
  if (target === '-') {
    process.stdout.write(caseText(screenCase));
    return;
  }
  const file = target === true ? caseFileName(screenCase) : target;
  try {
    writeFileSync(file, caseText(screenCase), { flag: 'wx' });
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'EEXIST') throw new Error(`${file} exists. Name another file after --save.`);
    throw new Error(`Cannot save ${file}: ${code === 'ENOENT' ? 'its folder does not exist.' : message}`);
  }
  console.error(`\nSaved ${file}, labelled ${screenCase.expect.status}. Read it before you share it.`);
}
