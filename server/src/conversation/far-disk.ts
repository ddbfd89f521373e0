import type { CoreSources } from '../core.ts';
import { RelayError } from '../relay-error.ts';
import { shellWord } from '../sources/tmux/quote.ts';
import type { SqlValue } from '../store/database.ts';
import type { Disk, ReadBytes } from './disk.ts';
import type { FileStats, FoundFile } from './files.ts';
import { fields, list } from './json.ts';

const BLOCK_BYTES = 4096;
const MAX_NAMES = 5000;
/** So that a command line stays short. */
const PATHS_AT_ONCE = 200;
const MAX_PROC_BYTES = 256 * 1024;
/** Less than a link takes in one answer. */
const MAX_QUERY_BYTES = 24 * 2 ** 20;
const MAX_ROWS = 5000;
/** Prints the size, inode, time and name of those of its arguments that are plain files. The second form is BSD's. */
const STAT = `count=$#; for path; do [ -f "$path" ] && [ ! -h "$path" ] && set -- "$@" "$path"; done; shift $count
[ $# = 0 ] || stat -c '%s %i %Y %n' "$@" || stat -f '%z %i %m %N' "$@"`;

/** The files of a remote source, read through its shell. No path that it names is ever opened on this machine. */
export class FarDisk implements Disk {
  readonly #sources: Pick<CoreSources, 'shell'>;

  constructor(
    readonly name: string,
    sources: Pick<CoreSources, 'shell'>,
  ) {
    this.#sources = sources;
  }

  async withFile<Result>(
    path: string,
    use: (read: ReadBytes, stats: FileStats) => Promise<Result>,
  ): Promise<Result | undefined> {
    const stats = (await this.#stat([path])).get(path);
    return stats && use((position, length) => this.#read(path, position, length), stats);
  }

  namesIn(folder: string): Promise<string[]> {
    return this.#lines(
      `cd ${shellWord(folder)} && for name in *; do [ -e "$name" ] && printf '%s\\n' "$name"; done`,
    );
  }

  async newestFirst(paths: readonly string[]): Promise<FoundFile[]> {
    const found: FoundFile[] = [];
    for (let at = 0; at < paths.length; at += PATHS_AT_ONCE) {
      for (const [path, { mtimeMs }] of await this.#stat(paths.slice(at, at + PATHS_AT_ONCE)))
        found.push({ path, modifiedAt: mtimeMs });
    }
    return found.sort((a, b) => b.modifiedAt - a.modifiedAt);
  }

  async realFolder(path: string): Promise<string> {
    return (await this.#lines(`cd ${shellWord(path)} && pwd -P`))[0] ?? '';
  }

  async readProc(path: string): Promise<string> {
    const output = await this.#run(`exec dd if=${shellWord(path)} bs=${MAX_PROC_BYTES} count=1`);
    return output.toString('utf8', 0, MAX_PROC_BYTES);
  }

  /** BusyBox's readlink takes one link at a time, and an agent has hundreds open. */
  async targetsOf(links: readonly string[]): Promise<string[]> {
    if (links.length === 0) return [];
    const lines = await this.#lines(`unset QUOTING_STYLE; exec ls -ldn ${links.map(shellWord).join(' ')}`);
    return lines.flatMap((line) => / -> (.*)/.exec(line)?.[1] ?? []);
  }

  /** Only SQLite itself can read a database that is being written, so this needs `sqlite3` there. */
  async query<Row>(path: string, sql: string, ...values: SqlValue[]): Promise<Row[] | undefined> {
    const filled = sql.replace(/\?(\d?)/g, (_, place) => literalOf(values[Number(place || 1) - 1]));
    // No rows give no output, so a mark tells that from a failure.
    const read = `sqlite3 -init /dev/null -cmd '.timeout 2000' -readonly -json ${shellWord(path)} ${shellWord(filled)} && printf .`;
    const output = await this.#run(`[ -f ${shellWord(path)} ] && { ${read}; } | head -c ${MAX_QUERY_BYTES}`);
    const text = output.toString();
    try {
      const rows = text.endsWith('.') ? list(JSON.parse(text.slice(0, -1) || '[]')) : undefined;
      return rows?.slice(0, MAX_ROWS).map(fields) as Row[] | undefined;
    } catch {
      return undefined;
    }
  }

  async surroundings(): Promise<{ env: NodeJS.ProcessEnv; home: string; bootedAt: number }> {
    const script = 'read up rest </proc/uptime; echo "$(date +%s) $up"; printf "%s\\n" "$HOME"';
    const [times = '', home = '/'] = await this.#lines(script);
    const [now = 0, up = 0] = times.split(' ').map(Number);
    // Its files' times are whole seconds too, and rounded down.
    return { env: {}, home, bootedAt: (now - up - 1) * 1000 || 0 };
  }

  async #stat(paths: readonly string[]): Promise<Map<string, FileStats>> {
    const found = new Map<string, FileStats>();
    for (const line of await this.#lines(`set -- ${paths.map(shellWord).join(' ')}; ${STAT}`)) {
      const [, size, ino, seconds, path = ''] = /^(\d{1,15}) (\d+) (\d{1,12}) (.*)$/.exec(line) ?? [];
      if (paths.includes(path))
        found.set(path, { size: Number(size), ino: Number(ino), mtimeMs: Number(seconds) * 1000 });
    }
    return found;
  }

  async #read(path: string, position: number, length: number): Promise<Buffer> {
    const skipped = position % BLOCK_BYTES;
    const blocks = `skip=${Math.floor(position / BLOCK_BYTES)} count=${Math.ceil((skipped + length) / BLOCK_BYTES)}`;
    const output = await this.#run(`exec dd if=${shellWord(path)} bs=${BLOCK_BYTES} ${blocks}`);
    // A copy, so that a line that is kept does not keep all that came with it.
    return Buffer.from(output.subarray(skipped, skipped + length));
  }

  async #lines(script: string): Promise<string[]> {
    const text = (await this.#run(script)).toString('utf8', 0, MAX_NAMES * 256);
    return text.split('\n', MAX_NAMES).filter(Boolean);
  }

  async #run(script: string): Promise<Buffer> {
    const refuse = (reason: string): never => {
      throw new RelayError(
        'unreachable',
        `The conversation is on "${this.name}", which is out of reach: ${reason}.`,
      );
    };
    const shell = this.#sources.shell(this.name) ?? refuse('it is no longer watched');
    return (await shell.run(script).catch((error: Error) => refuse(error.message))).output;
  }
}

function literalOf(value: SqlValue | undefined): string {
  return typeof value === 'number' ? String(value) : `'${String(value).replaceAll("'", "''")}'`;
}
