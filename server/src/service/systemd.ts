import { existsSync } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import { join } from 'node:path';
import {
  type Advice,
  control,
  type Launch,
  MARK,
  type ServiceManager,
  type ServiceState,
} from './manager.ts';

const UNIT = 'beckon.service';

/** Where logind keeps a file for each user who lingers. Reading it needs no bus. */
const LINGER_FOLDER = '/var/lib/systemd/linger';

const systemctl = (...args: string[]) => control('systemctl', '--user', ...args);

export function systemd(env: NodeJS.ProcessEnv): ServiceManager {
  return {
    file: join(env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'systemd/user', UNIT),
    restartCommand: 'systemctl --user restart beckon',
    render,
    homeIn,
    state,
    async start() {
      await systemctl('daemon-reload');
      await systemctl('enable', UNIT);
      await systemctl('restart', UNIT);
    },
    async stop() {
      await systemctl('disable', '--now', UNIT);
    },
    async forget() {
      await systemctl('daemon-reload');
    },
    logCommand: () => 'journalctl --user-unit beckon',
    lastLogLines: () => control('journalctl', '--user-unit', UNIT, '--lines=10', '--output=cat', '--quiet'),
    logoutAdvice,
  };
}

function render({ command, env }: Launch): string {
  // systemd refuses a program whose path has a quote or a backslash, but takes any argument.
  const words = ['-c', 'exec "$@"', 'beckon', ...command].map((word) => quote(word).split('$').join('$$'));
  const variables = Object.entries(env).map(([name, value]) => `Environment=${quote(`${name}=${value}`)}`);
  return `# ${MARK}
# For changes that last, use \`systemctl --user edit beckon\`.
[Unit]
Description=Beckon, the relay for coding agents' questions
# It keeps trying for as long as a disk is full or an address is missing.
StartLimitIntervalSec=0

[Service]
ExecStart=/bin/sh ${words.join(' ')}
${variables.join('\n')}
# A manager that took its environment from a pane would point the relay at that pane's server.
UnsetEnvironment=TMUX TMUX_PANE
SyslogIdentifier=beckon
Restart=always
RestartSec=3
TimeoutStopSec=20
# A tmux server that the relay starts is in this unit's cgroup, with its agents. A stop must not end them,
KillMode=process
# and the relay must not be stopped because one of them ran out of memory.
OOMPolicy=continue

[Install]
WantedBy=default.target
`;
}

/** JSON's escapes are among those that systemd reads. A lone `%` would start a specifier. */
function quote(text: string): string {
  return JSON.stringify(text).replaceAll('%', '%%');
}

function homeIn(text: string): string | undefined {
  const [, quoted] = /^Environment="BECKON_HOME=(.*")$/m.exec(text) ?? [];
  return quoted && JSON.parse(`"${quoted.replaceAll('%%', '%')}`);
}

async function state(): Promise<ServiceState> {
  const properties = '--property=MainPID,ActiveState,SubState,UnitFileState';
  const shown = await systemctl('show', UNIT, properties).catch((error: Error) => {
    const cure =
      'Log in as this user, not through su or sudo. Without systemd, have your init run `beckon serve`.';
    throw new Error(`Cannot reach this user's systemd. ${error.message}\n${cure}`);
  });
  const values = Object.fromEntries(shown.split('\n').map((line) => line.split('=')));
  return {
    pid: Number(values.MainPID) || undefined,
    startsByItself: values.UnitFileState === 'enabled',
    detail: `${values.ActiveState}, ${values.SubState}`,
  };
}

function logoutAdvice(): Advice | undefined {
  const { username } = userInfo();
  if (existsSync(join(LINGER_FOLDER, username))) return undefined;
  return {
    message: 'Lingering is off, so the service stops at your last logout and does not start at boot.',
    fix: `Run \`loginctl enable-linger ${username}\`, with sudo if it is refused.`,
  };
}
