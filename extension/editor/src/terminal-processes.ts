import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { programOf } from './command-line.ts';

const PS_TIMEOUT_MS = 5000;
const MAX_LISTING_BYTES = 32 * 1024 * 1024;
const PROXY = /(^|\/)(shim-run\.js|beckon(\.js)? run) /;

/** `elsewhere`: `beckon run` or tmux has this terminal. `starting`: a shim has yet to decide. */
export type Finding = 'elsewhere' | 'starting' | 'running' | 'absent';

/** Without `ps`, as on Windows, there is no shim and no tmux either. */
export async function lookForAgent(shell: number, agent: string): Promise<Finding> {
  const args = ['-A', '-ww', '-o', 'pid=', '-o', 'ppid=', '-o', 'args='];
  const limits = { timeout: PS_TIMEOUT_MS, maxBuffer: MAX_LISTING_BYTES };
  return promisify(execFile)('ps', args, limits).then(
    ({ stdout }) => findIn(stdout, shell, agent),
    () => 'running',
  );
}

export function findIn(listing: string, shell: number, agent: string): Finding {
  const rows = [...listing.matchAll(/^ *(\d+) +(\d+) +(.*)$/gm)].map(([, pid, parent, command = '']) => {
    return { pid: Number(pid), parent: Number(parent), command };
  });
  // Nearest first, so what the agent itself has started does not count. A set's loop also visits what is added meanwhile.
  const tree = new Set(rows.filter(({ pid }) => pid === shell));
  for (const { pid, command } of tree) {
    const [program = '', script = ''] = command.split(' ');
    if (PROXY.test(command) || /^tmux:?$/.test(programOf(program))) return 'elsewhere';
    if (command.includes(`/shims/${agent}`)) return 'starting';
    const children = rows.filter(({ parent }) => parent === pid);
    // A wrapper of the agent's name may have started the shim.
    const wrapsProxy = children.some(
      (child) => PROXY.test(child.command) || child.command.includes('/shims/'),
    );
    if ([program, script].map(programOf).includes(agent) && !wrapsProxy) return 'running';
    for (const child of children) tree.add(child);
  }
  return 'absent';
}
