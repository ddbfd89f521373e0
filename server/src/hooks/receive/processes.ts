import { readFileSync } from 'node:fs';
import { execa } from 'execa';

export interface ProcessInfo {
  readonly parent: number;
  readonly group: number;
  /** Its program, as it was started. */
  readonly program: string;
  readonly commandLine: string;
}

/** Undefined if there is no such process. */
export function processInfo(pid: number): Promise<ProcessInfo | undefined> {
  return process.platform === 'linux' ? Promise.resolve(fromProc(pid)) : fromPs(pid);
}

export function fromProc(pid: number): ProcessInfo | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
    // The name, in brackets, may hold anything.
    const [, parent, group] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    const words = readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0');
    const commandLine = words.join(' ').trim();
    return { parent: Number(parent), group: Number(group), program: words[0] ?? '', commandLine };
  } catch {
    return undefined;
  }
}

export async function fromPs(pid: number): Promise<ProcessInfo | undefined> {
  const columns = ['-o', 'ppid=', '-o', 'pgid=', '-o', 'args='];
  const { stdout = '' } = await execa('ps', ['-ww', ...columns, '-p', String(pid)], { reject: false });
  const [, parent, group, commandLine = '', program = ''] =
    /^\s*(\d+)\s+(\d+)\s+((\S+).*)/.exec(stdout) ?? [];
  return parent ? { parent: Number(parent), group: Number(group), program, commandLine } : undefined;
}
