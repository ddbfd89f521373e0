import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';

/** A tmux server of this test's own, in a scratch folder. */
export function privateTmux() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'beckon-')));
  const socket = join(folder, 'tmux.sock');
  const env = { PATH: process.env.PATH, LANG: 'C.UTF-8', HOME: folder, TMUX_TMPDIR: folder };
  const run = async (...args: string[]) => {
    const options = { env, extendEnv: false, cwd: folder };
    return (await execa('tmux', ['-u', '-S', socket, '-f', '/dev/null', ...args], options)).stdout;
  };
  const open = (script: string, cols = 80, rows = 24) =>
    run(
      'new',
      '-d',
      '-P',
      '-F',
      '#{pane_id}',
      '-x',
      String(cols),
      '-y',
      String(rows),
      'bash',
      '-c',
      `${script}\n`,
    );

  onTestFinished(async () => {
    await run('kill-server').catch(() => {});
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  });
  return { folder, socket, env, run, open };
}
