import { findHome, prepareHome } from '../config/home.ts';
import { about } from '../doctor/finding.ts';
import { HOOKED_AGENTS } from '../hooks/events.ts';
import { checkShims } from '../shim/check.ts';
import { addPathLine, pathLine, removePathLine, SHELLS, startFileOf, usersShell } from '../shim/shells.ts';
import { Shims } from '../shim/shims.ts';
import { confirm } from './confirm.ts';
import { printable, printJson, warn } from './output.ts';
import { printTable } from './table.ts';

const { env } = process;

export async function installShims(given: readonly string[], { yes }: { yes?: boolean }): Promise<void> {
  const home = findHome();
  const shims = new Shims(home, env);
  const names = given.length > 0 ? given : HOOKED_AGENTS.filter((name) => shims.realOf(name));
  if (names.length === 0)
    throw new Error(`None of ${HOOKED_AGENTS.join(', ')} is on PATH. Name the command to wrap.`);
  prepareHome(home);
  for (const name of names) {
    shims.install(name);
    console.log(printable(`${name}: wraps ${shims.realOf(name) ?? 'nothing yet, since none is on PATH'}.`));
  }

  const shell = usersShell(env);
  const file = shell && startFileOf(shell, env);
  if (!yes || !shell) {
    console.log("\nThe shims' folder must be first on PATH. End your shell's start file with its line:\n");
    for (const each of SHELLS)
      console.log(`  ${startFileOf(each, env)}\n    ${pathLine(each, shims.folder)}\n`);
  }
  if (!shell || !file || !(yes || (process.stdin.isTTY && (await confirm(`Add it to ${file}?`))))) return;
  try {
    const isNew = addPathLine(file, pathLine(shell, shims.folder));
    console.log(
      isNew ? `${file} now puts them on PATH. Open a new terminal.` : `${file} puts them on PATH already.`,
    );
  } catch (error) {
    throw new Error(
      `Cannot change ${file}: ${(error as Error).message}. Add: ${pathLine(shell, shims.folder)}`,
    );
  }
}

export function removeShims(given: readonly string[]): void {
  const shims = new Shims(findHome(), env);
  const names = given.length > 0 ? given : shims.names();
  if (names.length === 0) console.log('No shim is installed.');
  for (const name of names)
    console.log(printable(`${name}: ${shims.remove(name) ? 'removed' : 'has no shim'}.`));
  if (shims.names().length > 0) return;
  for (const shell of SHELLS) {
    try {
      const file = startFileOf(shell, env);
      if (removePathLine(file, pathLine(shell, shims.folder)))
        console.log(`Took the PATH line out of ${file}.`);
    } catch (error) {
      warn(`Cannot look for the PATH line of ${shell}: ${(error as Error).message}.`);
    }
  }
  if (names.length > 0) console.log('A bash or zsh that is open needs `hash -r` to forget them.');
}

export async function showShims({ json }: { json?: boolean }): Promise<void> {
  const shims = new Shims(findHome(), env);
  const installed = shims.names().map((name) => ({ name, real: shims.realOf(name) ?? null }));
  const findings = about('shim', await checkShims(shims, env));
  if (findings.some(({ state }) => state === 'fail')) process.exitCode = 1;
  if (json) return printJson({ folder: shims.folder, shims: installed, findings });
  if (installed.length === 0) return console.log('No shim is installed. `beckon shim install` adds them.');

  printTable([['SHIM', 'WRAPS'], ...installed.map(({ name, real }) => [name, real ?? '-'])]);
  console.log();
  for (const finding of findings)
    console.log(printable(`${finding.message} ${'fix' in finding ? finding.fix : ''}`.trim()));
}
