/** Prompts that nothing but a shell prints. They may follow output that did not end its line. */
const SHELL = [
  /[\w.-]@[\w.-]{1,64}[: ][^$#%>]{0,200}[$#%>](?: |$)/,
  /^(?:\([^()]{1,40}\) )?(?:\[[^\]]{1,200}\] ?|[\w./~:@-]{0,200}(?:[^\d\s] ?|\d(?=[$#])))?[$#%](?: |$)/,
  /^➜ {1,2}\S/,
  /^PS [^>]{1,200}> /,
];
/** A line editor puts this in place of its prompt, or under it, while it searches the history. */
const HISTORY_SEARCH = /^\(?(?:fail(?:ed|ing) )?(?:reverse-|bck-|fwd-)?i-search[):]/;
/** Prompts of REPLs and debuggers. */
const REPL_PROMPTS = [
  />>>|\.\.\.|In \[\d+\]:/,
  /\((?:Pdb\+*|gdb|lldb)\)/,
  /irb\S{0,40}[>*]/,
  /\w{1,64}[=-][#>]/,
  /(?:sqlite|mysql|ghci|julia|scala|ipdb|s?ftp|iex\S{0,20})>/,
  /[\d.]{7,15}:\d+>/,
];
const REPL = new RegExp(`^(?:${REPL_PROMPTS.map(({ source }) => source).join('|')})(?: |$)`);
/** A sign that shells, REPLs, menus and questions all use. */
const SIGN = /^[>❯›λ»→▶](?: |$)/;

const SHELL_COMMAND = /^-?(?:ba|z|fi|da|k|mk|tc|c|a)?sh$|^(?:nu|pwsh|xonsh|elvish)$/;

export function isShellPrompt(line: string): boolean {
  if (HISTORY_SEARCH.test(line)) return true;
  return /[$#%>➜]/.test(line) && SHELL.some((pattern) => pattern.test(line));
}

export function isReplPrompt(line: string): boolean {
  return REPL.test(line);
}

export function startsWithSign(line: string): boolean {
  return SIGN.test(line);
}

export function isShellCommand(command: string): boolean {
  return SHELL_COMMAND.test(command);
}
