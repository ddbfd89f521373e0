import { basename, dirname } from 'node:path';
import type { FarShell } from '../core.ts';
import { shellWord } from '../sources/tmux/quote.ts';
import { GITIGNORE } from './picture-folder.ts';

/** Each piece is answered, so a slow link is not taken for a dead one. */
const PIECE_BYTES = 48 * 1024;
/** In one folder. The relay keeps no list of these, so each new picture clears out the old ones beside it. */
const MAX_PICTURES = 50;
const TIDY = `find . -type f ! -name .gitignore -mtime +6 -exec rm -f {} +
count=0; for name in $(ls -t); do [ $((count+=1)) -le ${MAX_PICTURES} ] || rm -f "./$name"; done; true`;

/** Saves a picture on a remote source, with nothing but its shell. */
export async function saveFarPicture(shell: FarShell, path: string, bytes: Buffer): Promise<void> {
  const folder = shellWord(dirname(path));
  const name = basename(path);
  const run = async (script: string): Promise<void> => {
    const { exitCode } = await shell.run(`set -f; [ ! -h ${folder} ] && cd ${folder} || exit\n${script}`);
    if (exitCode !== 0) throw new Error(`${dirname(path)} cannot be written there`);
  };

  await shell.run(`mkdir ${folder}`);
  await run(`rm -f .gitignore ${name}.part; printf %s ${shellWord(GITIGNORE)} >.gitignore`);
  for (let at = 0; at < bytes.length; at += PIECE_BYTES)
    await run(`printf '${inOctal(bytes.subarray(at, at + PIECE_BYTES))}' >>${name}.part`);
  await run(`[ $(wc -c <${name}.part) -eq ${bytes.length} ] && mv -f ${name}.part ${name} || exit\n${TIDY}`);
}

function inOctal(bytes: Buffer): string {
  return Array.from(bytes, (byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('');
}
