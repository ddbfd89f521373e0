import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { writePrivateFile } from '../config/home.ts';
import type { Parting } from '../sources/terminal/messages.ts';
import { partingsFolder } from '../sources/terminal/wire.ts';
import type { Backlog } from './backlog.ts';

/** As many as the relay keeps of closed panes. */
const MAX_PARTINGS = 200;
const LAST_LINES = 20;
/** Enough to hold the start of a private key whose end is among the last lines. */
const TAIL_BYTES = 64 * 1024;

/** Leaves word of a program's end for the next relay. Where Beckon has no state folder, none is made. */
export async function leaveParting(
  home: string,
  word: Omit<Parting, 'lines'>,
  backlog: Backlog | undefined,
): Promise<void> {
  if (!existsSync(home)) return;
  const { session, exit } = word;
  const lines = backlog ? await lastLines(backlog) : [];
  const folder = partingsFolder(home);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const name of readdirSync(folder)
    .sort()
    .slice(0, 1 - MAX_PARTINGS))
    rmSync(join(folder, name), { force: true });
  writePrivateFile(join(folder, `${exit.at}-${session.pid}.json`), JSON.stringify({ ...word, lines }));
}

/** Redacted. The terminal model is slow to load, so most partings go without. */
async function lastLines(backlog: Backlog): Promise<string[]> {
  const [{ Transcript }, { renderLine }] = await Promise.all([
    import('../terminal/transcript.ts'),
    import('../terminal/lines.ts'),
  ]);
  const { cols, rows } = backlog.sizeAt(backlog.end);
  const transcript = new Transcript(cols, rows);
  for (let offset = Math.max(backlog.end - TAIL_BYTES, backlog.start); offset < backlog.end; ) {
    const bytes = backlog.read(offset, TAIL_BYTES);
    transcript.write(transcript.decode(bytes));
    offset += bytes.length;
  }
  transcript.settle();
  return [...transcript.journal.pending.lines, ...transcript.liveLines().map(renderLine)].slice(-LAST_LINES);
}
