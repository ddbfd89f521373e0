import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type ExecaError, execa } from 'execa';
import type { Role } from './actors/main.ts';

interface Part {
  readonly session: string;
  readonly window: string;
  readonly branch: string;
  readonly role: Role;
}

const CAST: readonly Part[] = [
  { session: 'web-app', window: 'fix-auth', branch: 'fix/login-redirect', role: 'fix-auth' },
  { session: 'web-app', window: 'tests', branch: 'fix/login-redirect', role: 'tests' },
  { session: 'api-svc', window: 'rate-limits', branch: 'feat/rate-limits', role: 'rate-limits' },
  { session: 'infra', window: 'deploy', branch: 'main', role: 'deploy' },
  { session: 'infra', window: 'migrate', branch: 'main', role: 'migrate' },
];

/** Waits for its input to close, which it does however the relay ends, SIGKILL included. */
const JANITOR = 'read -r _; tmux -S "$1" kill-server; rm -rf "$2"';

export interface Stage {
  readonly socket: string;
  remove(): Promise<void>;
}

/** Starts the scripted agents on a tmux server of their own, in a scratch folder. */
export async function setStage(env: NodeJS.ProcessEnv): Promise<Stage> {
  const folder = mkdtempSync(join(tmpdir(), 'beckon-demo-'));
  const socket = join(folder, 'tmux.sock');
  const options = { env, extendEnv: false, cwd: '/', detached: true } as const;
  const janitor = execa('sh', ['-c', JANITOR, 'sh', socket, folder], {
    ...options,
    stdio: ['pipe', 'ignore', 'ignore'],
    reject: false,
  });
  async function remove(): Promise<void> {
    janitor.stdin.end();
    await janitor;
  }

  try {
    const commands = CAST.flatMap((part) => [...openWindow(part, makeProject(folder, part)), ';']);
    await execa('tmux', ['-u', '-S', socket, '-f', '/dev/null', ...commands.slice(0, -1)], options);
  } catch (error) {
    await remove();
    const { code, stderr, message } = error as ExecaError;
    throw new Error(
      `Cannot start the demo: ${code === 'ENOENT' ? 'tmux is not installed' : stderr || message}`,
    );
  }
  return { socket, remove };
}

function openWindow(part: Part, project: string): string[] {
  const opensSession = CAST.find(({ session }) => session === part.session) === part;
  const open = opensSession
    ? ['new-session', '-s', part.session, '-x', '80', '-y', '30']
    : ['new-window', '-t', `${part.session}:`];
  const actor = [process.execPath, join(import.meta.dirname, 'demo-actor.js'), part.role];
  return [...open, '-d', '-n', part.window, '-c', project, ...actor];
}

/** An empty git repository on the part's branch. Made by hand, since git may not be installed. */
function makeProject(folder: string, { session, branch }: Part): string {
  const project = join(folder, session);
  for (const name of ['objects', 'refs']) mkdirSync(join(project, '.git', name), { recursive: true });
  writeFileSync(join(project, '.git/HEAD'), `ref: refs/heads/${branch}\n`);
  return project;
}
