import { createInterface } from 'node:readline';

/** Asks at the terminal. Anything but a yes is a no. */
export async function confirm(question: string): Promise<boolean> {
  return /^y(?:es)?$/i.test((await askLine(`${question} [y/N] `)).trim());
}

/** Empty if the input ends first. */
export async function askLine(question: string): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const answer = await new Promise<string>((resolve) => {
    terminal.once('close', () => resolve('')).question(question, resolve);
  });
  terminal.close();
  return answer;
}
