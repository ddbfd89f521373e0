import { realpathSync } from 'node:fs';
import { execa } from 'execa';
import { failure, ok, skip, type Verdict, warning } from '../doctor/finding.ts';
import { pathLine, type ShellName, startFileOf, usersShell } from './shells.ts';
import type { Shims } from './shims.ts';

const TIMEOUT_MS = 15_000;
/** Parts the answers from each other, and from whatever a start file prints. */
const DIVIDER = '--beckon--';

/** For a command's name: its alias, its function and its file. */
const QUESTIONS: Readonly<Record<ShellName, (name: string) => string[]>> = {
  bash: (name) => [`alias ${name}`, `declare -f ${name}`, `type -P ${name}`],
  zsh: (name) => [`alias ${name}`, `functions ${name}`, `whence -p ${name}`],
  fish: (name) => [
    `abbr --show | string match -- '* -- ${name} *'`,
    `functions ${name}`,
    `command -s ${name}`,
  ],
};

/** Asks a new interactive shell what each shimmed name would run. */
export async function checkShims(shims: Shims, env: NodeJS.ProcessEnv): Promise<Verdict[]> {
  const names = shims.names();
  if (names.length === 0) return [skip('None is installed.')];
  const shell = usersShell(env);
  if (!shell) return [skip(`Only bash, zsh and fish can be asked. Put ${shims.folder} first on PATH.`)];

  const questions = names.flatMap(QUESTIONS[shell]);
  const script = ['true', ...questions].map((question) => `${question} 2>/dev/null; echo ${DIVIDER}`);
  const flags = process.platform === 'darwin' ? ['-l', '-i', '-c'] : ['-i', '-c'];
  // In a session of its own, or it would take over this terminal.
  const options = { env, stdin: 'ignore', detached: true, reject: false, killSignal: 'SIGKILL' } as const;
  const { stdout } = await execa(env.SHELL ?? shell, [...flags, script.join('\n')], {
    ...options,
    timeout: TIMEOUT_MS,
  });
  const answers = stdout
    .split(DIVIDER)
    .map((answer) => answer.trim())
    .slice(1, -1);
  const startFile = startFileOf(shell, env);
  if (answers.length !== questions.length)
    return [
      warning(`A new ${shell} did not answer.`, `See whether ${startFile} waits, or starts another program.`),
    ];

  return names.map((name) => {
    const [alias = '', definition = '', file = ''] = answers.splice(0, 3);
    const shim = shims.pathOf(name);
    const cure = `Have it call plain \`${name}\`, or remove it.`;
    if (alias && !calls(alias.replace(new RegExp(`^.*?${name}[= ]`), ''), name, shim))
      return failure(`In ${shell}, the alias \`${alias}\` bypasses the shim.`, cure);
    if (definition && !calls(bodyOf(definition), name, shim))
      return failure(`In ${shell}, the function ${name} bypasses the shim.`, cure);
    if (!isSameFile(file, shim)) {
      const fault = file ? `${file} comes before the shim on PATH` : 'the shims are not on PATH';
      return failure(`In ${shell}, ${fault}.`, `End ${startFile} with: ${pathLine(shell, shims.folder)}`);
    }
    const again = `Run \`beckon shim install ${name}\` again.`;
    if (!shims.isWorking(name))
      return failure(`The shim of ${name} is for a Node or a Beckon that has moved.`, again);
    if (shims.realOf(name)) return ok(`In ${shell}, ${name} goes through Beckon.`);
    return warning(`There is no real ${name} on PATH.`, `Install it, or run \`beckon shim remove ${name}\`.`);
  });
}

/** Without its comments and its heading, which has the name too. */
function bodyOf(definition: string): string {
  const lines = definition.split('\n').filter((line) => !line.trim().startsWith('#'));
  return lines.slice(1).join('\n');
}

/** Whether the text runs the command by its bare name, which PATH then finds. A runner such as npx has its own. */
function calls(text: string, name: string, shim: string): boolean {
  const words = text.split(/[\s;&|(){}'"]+/).map((word) => word.replace(/^\\/, ''));
  const isRunner = (word = ''): boolean => /^(?:npx|bunx|pnpx|uvx|dlx|run)$/.test(word);
  return text.includes(shim) || words.some((word, index) => word === name && !isRunner(words[index - 1]));
}

function isSameFile(one: string, other: string): boolean {
  try {
    return realpathSync(one) === realpathSync(other);
  } catch {
    return false;
  }
}
