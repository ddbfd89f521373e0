/** Pieces of bash for a pane's script. Whatever is typed into the pane ends up in the file `got`. */
export const sh = {
  /** Prints a marker block of these lines. */
  ask: (...lines: string[]) => `cat <<'ASK'\n[INPUT_REQUIRED]\n${lines.join('\n')}\nASK\n`,
  /** Reads one answer and moves on. */
  take: `IFS= read -r answer; printf '%s\\n' "$answer" >> got; echo taken\n`,
  /** Takes all further input, and prints nothing. */
  drain: 'exec cat >> got\n',
  /** Waits until the test writes this file. */
  await: (file: string) => `until [ -e ${file} ]; do sleep 0.05; done\n`,
};
