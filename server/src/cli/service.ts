import { mkdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { readCertificate } from '../config/certificate.ts';
import { prepareHome, writePrivateFile } from '../config/home.ts';
import { loadSettings, type ServeFlags } from '../config/settings.ts';
import { findManager, installedHome } from '../service/installed.ts';
import { describeLaunch } from '../service/launch.ts';
import type { ServiceManager } from '../service/manager.ts';
import { lockHome } from './home-lock.ts';
import { printableLines, printJson } from './output.ts';
import { readRelayFile } from './relay-file.ts';

const START_TIMEOUT_MS = 30_000;
const POLL_MS = 200;

const say = (...lines: string[]) => console.log(printableLines(lines.join('\n')));

export async function installService(flags: ServeFlags): Promise<void> {
  const { home, tls } = loadSettings(flags);
  if (tls) readCertificate(tls);
  const launch = describeLaunch(flags, process.env);
  const manager = findManager();
  const formerHome = installedHome(manager);
  if (formerHome !== undefined && formerHome !== home) {
    throw new Error(`The service is installed for ${formerHome}. Run \`beckon service uninstall\` first.`);
  }

  const { pid } = await manager.state();
  prepareHome(home);
  if (pid === undefined) lockHome(home, 'Stop it first: the service takes its place.')();
  mkdirSync(dirname(manager.file), { recursive: true });
  writePrivateFile(manager.file, manager.render(launch));
  await manager.start(home);

  const url = await startedAt(manager, home);
  say(`Installed ${manager.file}`, `Beckon is at ${url}`, 'To pair a device, run `beckon pair`.');
  const advice = manager.logoutAdvice();
  if (advice) say('', advice.message, advice.fix);
}

export async function uninstallService(): Promise<void> {
  const manager = findManager();
  const home = installedHome(manager);
  if (home === undefined) return say('No service is installed.');
  await manager.stop();
  // The pipes are those of the service's state folder, whichever this shell names.
  process.env.BECKON_HOME = home;
  // The file goes last, so that the command can be run again if this fails.
  await (await import('./release.ts')).release();
  rmSync(manager.file);
  await manager.forget();
  say(`Removed ${manager.file}`, `Settings, devices and logs stay in ${home}`);
}

export async function showService({ json }: { json?: boolean }): Promise<void> {
  const manager = findManager();
  const home = installedHome(manager);
  if (home === undefined) {
    process.exitCode = 1;
    if (json) return printJson({ installed: false, running: false });
    return say('No service is installed. `beckon service install` adds one.');
  }

  const { pid, startsByItself, detail } = await manager.state();
  const url = urlOf(home, pid);
  const advice = manager.logoutAdvice();
  if (!url) process.exitCode = 1;
  if (json) {
    const lasting = { enabled: startsByItself, outlives_logout: !advice };
    return printJson({
      installed: true,
      running: Boolean(url),
      pid,
      url,
      ...lasting,
      file: manager.file,
      home,
    });
  }
  say(
    url ? `Running at ${url} as process ${pid}.` : `Not running (${detail}).`,
    `  File:     ${manager.file}`,
    `  State:    ${home}`,
    `  Log:      ${manager.logCommand(home)}`,
    `  Restart:  ${manager.restartCommand}`,
  );
  if (!startsByItself) say('It does not start by itself. Run `beckon service install` again.');
  if (advice) say(advice.message, advice.fix);
}

/** Where the service's relay answers, once it does. */
function urlOf(home: string, pid: number | undefined): string | undefined {
  const relay = readRelayFile(home);
  return relay && relay.pid === pid ? relay.url : undefined;
}

async function startedAt(manager: ServiceManager, home: string): Promise<string> {
  let firstPid: number | undefined;
  for (let waited = 0; waited < START_TIMEOUT_MS; waited += POLL_MS) {
    const { pid } = await manager.state();
    const url = urlOf(home, pid);
    if (url) return url;
    firstPid ??= pid;
    if (pid !== firstPid) break;
    await sleep(POLL_MS);
  }
  const log = await manager.lastLogLines(home).catch(() => '');
  const cure = `It keeps trying. See \`${manager.logCommand(home)}\` and \`beckon doctor\`.`;
  throw new Error(`The service is installed, but the relay did not start. ${cure}\n${log}`.trimEnd());
}
