import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import type { Pane } from '@beckon/shared/protocol/pane';
import { printableLines } from './output.ts';

/** A pane's question. The bar sets the pane's words apart from Beckon's own. */
export function questionText(pane: Pane): string {
  const lines = [
    ...(pane.context ? [...pane.context.split('\n'), ''] : []),
    pane.prompt ?? '',
    ...(pane.options ?? []).map((label, index) => `  ${index + 1}  ${label}`),
    ...(pane.partial ? ['(Part of this is hidden on the screen.)'] : []),
  ];
  const heading = `${pane.pane_id} asks, with --prompt-id ${pane.prompt_id}`;
  return printableLines([heading, ...lines.map((line) => `| ${line}`.trimEnd())].join('\n'));
}

/** Reads one line, unseen if it is a secret. Undefined when the user leaves with Ctrl-C or Ctrl-D. */
export function askAtTerminal(pane: Pane): Promise<string | undefined> {
  const choice = pane.multi ? 'numbers' : 'number';
  const prompt = `Your answer (${{ text: 'text', confirm: 'yes or no', choice }[pane.input_type ?? 'text']}) > `;
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  const terminal = createInterface({
    input: process.stdin,
    output: pane.secret ? nowhere : process.stdout,
    terminal: true,
  });
  if (pane.secret) process.stdout.write(prompt);

  return new Promise((resolve) => {
    terminal.once('close', () => resolve(undefined));
    terminal.question(prompt, (line) => {
      if (pane.secret) console.log();
      resolve(line);
      terminal.close();
    });
  });
}
