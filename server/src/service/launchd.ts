import { readFileSync, writeFileSync } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { control, type Launch, MARK, type ServiceManager, type ServiceState } from './manager.ts';

const LABEL = 'beckon.relay';
const STOP_SECONDS = 20;
const POLL_MS = 100;

const logIn = (home: string) => join(home, 'service.log');

export function launchd(): ServiceManager {
  const file = join(homedir(), 'Library/LaunchAgents', `${LABEL}.plist`);
  const domain = `gui/${userInfo().uid}`;
  const target = `${domain}/${LABEL}`;
  const printed = () => control('launchctl', 'print', target).catch(() => undefined);

  async function state(): Promise<ServiceState> {
    const text = await printed();
    if (text !== undefined) {
      const pid = Number(/^\s*pid = (\d+)$/m.exec(text)?.[1]) || undefined;
      return { pid, startsByItself: true, detail: /^\s*state = (.+)$/m.exec(text)?.[1] ?? 'loaded' };
    }
    await control('launchctl', 'print', domain).catch((error: Error) => {
      throw new Error(
        `Cannot reach this user's launchd. ${error.message}\nLog in at the Mac's screen first.`,
      );
    });
    return { pid: undefined, startsByItself: false, detail: 'not loaded' };
  }

  async function stop(): Promise<void> {
    if ((await printed()) === undefined) return;
    // It may return, even with a failure, while the relay is still ending.
    const failure = await control('launchctl', 'bootout', target).catch((error: Error) => error.message);
    for (let waited = 0; (await printed()) !== undefined; waited += POLL_MS) {
      if (waited > (STOP_SECONDS + 5) * 1000) throw new Error(`launchd did not stop ${LABEL}. ${failure}`);
      await sleep(POLL_MS);
    }
  }

  return {
    file,
    restartCommand: `launchctl kickstart -k ${target}`,
    render,
    homeIn,
    state,
    async start(home) {
      await stop();
      writeFileSync(logIn(home), '', { mode: 0o600 });
      await control('launchctl', 'enable', target);
      await control('launchctl', 'bootstrap', domain, file);
    },
    stop,
    forget: async () => {},
    logCommand: (home) => `tail '${logIn(home).replaceAll("'", "'\\''")}'`,
    lastLogLines: async (home) => readFileSync(logIn(home), 'utf8').split('\n').slice(-11).join('\n'),
    logoutAdvice: () => ({
      message: "A launchd agent runs only while you are logged in at the Mac's screen.",
      fix: 'Lock the screen rather than log out, and log in after a restart.',
    }),
  };
}

function render({ command, env }: Launch): string {
  const variables = Object.entries(env).map(([name, value]) => `<key>${name}</key>${string(value)}`);
  const log = string(logIn(env.BECKON_HOME));
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<!-- ${MARK} -->
<plist version="1.0">
<dict>
  <key>Label</key>${string(LABEL)}
  <key>ProgramArguments</key>
  <array>
    ${command.map(string).join('\n    ')}
  </array>
  <key>EnvironmentVariables</key>
  <dict>
    ${variables.join('\n    ')}
  </dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><true/>
  <key>ExitTimeOut</key><integer>${STOP_SECONDS}</integer>
  <!-- A stop must not end what the relay has started. -->
  <key>AbandonProcessGroup</key><true/>
  <key>ProcessType</key><string>Interactive</string>
  <key>StandardOutPath</key>${log}
  <key>StandardErrorPath</key>${log}
</dict>
</plist>
`;
}

function string(text: string): string {
  return `<string>${text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')}</string>`;
}

function homeIn(text: string): string | undefined {
  const [, home] = /<key>BECKON_HOME<\/key>\s*<string>([^<]*)</.exec(text) ?? [];
  return home?.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');
}
