import { existsSync, realpathSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { expandPath, findHome } from '../config/home.ts';
import type { ServeFlags } from '../config/settings.ts';
import type { Launch } from './manager.ts';

/** Besides Beckon's own: where tmux and the agents keep their files, the locale, whom to trust, and Docker's engine. */
const RECORDED = [
  'TMUX_TMPDIR',
  'LANG',
  'LC_ALL',
  'LC_CTYPE',
  'TZ',
  'XDG_CONFIG_HOME',
  'XDG_DATA_HOME',
  'CLAUDE_CONFIG_DIR',
  'CODEX_HOME',
  'GEMINI_CLI_HOME',
  'NODE_EXTRA_CA_CERTS',
  'DOCKER_HOST',
  'DOCKER_CONTEXT',
  'DOCKER_CONFIG',
  'DOCKER_CERT_PATH',
  'DOCKER_TLS_VERIFY',
];
const SECRET_NAME = /^BECKON_.*(TOKEN|SECRET|PASSWORD)$/;
const PATH_NAME = /^BECKON_(.*_FILE|TLS_CERT|TLS_KEY)$/;

/** `beckon serve` as this shell would run it, but independent of the shell and of its folder. */
export function describeLaunch(flags: ServeFlags, env: NodeJS.ProcessEnv): Launch {
  const folders = [...new Set((env.PATH ?? '').split(delimiter).filter(isAbsolute))];
  const beckon = join(import.meta.dirname, '../../bin/beckon.js');
  const launch = {
    command: [lastingNode(folders), beckon, 'serve', ...serveArguments(flags)],
    env: { ...recordedVariables(env), PATH: folders.join(delimiter), BECKON_HOME: findHome(env) },
  };
  const unfit = [...launch.command, ...Object.values(launch.env)].find((text) => /\p{Cc}/u.test(text));
  if (unfit) throw new Error(`A service cannot record ${JSON.stringify(unfit)}: it has a control character.`);
  return launch;
}

function recordedVariables(env: NodeJS.ProcessEnv): Record<string, string> {
  const recorded: Record<string, string> = {};
  for (const [name, value] of Object.entries(env)) {
    if (!value || !(/^BECKON_\w+$/.test(name) || RECORDED.includes(name))) continue;
    if (SECRET_NAME.test(name)) {
      const cure = `Put it in a file and set ${name}_FILE, or unset it.`;
      throw new Error(`${name} is set, and a service's variables are no place for a secret. ${cure}`);
    }
    recorded[name] = PATH_NAME.test(name) ? expandPath(value) : value;
  }
  return recorded;
}

function serveArguments(flags: ServeFlags): string[] {
  const { host, port, publicUrl, tlsCert, tlsKey, readOnly, tmuxSocket = [] } = flags;
  const values = {
    '--host': host,
    '--port': port,
    '--public-url': publicUrl,
    '--tls-cert': tlsCert && expandPath(tlsCert),
    '--tls-key': tlsKey && expandPath(tlsKey),
  };
  return [
    ...Object.entries(values).flatMap(([flag, value]) => (value === undefined ? [] : [flag, value])),
    ...tmuxSocket.flatMap((socket) => ['--tmux-socket', withAbsolutePath(socket)]),
    ...(readOnly ? ['--read-only'] : []),
  ];
}

function withAbsolutePath(socketFlag: string): string {
  const [, name = '', path = socketFlag] = /^([^=/]*=)(.*)$/s.exec(socketFlag) ?? [];
  return name + expandPath(path);
}

/** A link on PATH outlasts an upgrade, which Homebrew's own path does not. fnm's links end with the shell. */
export function lastingNode(folders: readonly string[]): string {
  const candidates = folders.filter((folder) => !folder.includes('fnm_multishells'));
  const isThisNode = (path: string) => existsSync(path) && realpathSync(path) === process.execPath;
  return candidates.map((folder) => join(folder, 'node')).find(isThisNode) ?? process.execPath;
}
