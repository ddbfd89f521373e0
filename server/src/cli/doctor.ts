import { readFileSync } from 'node:fs';
import type { Ticket } from '@beckon/shared/protocol/access';
import type { ProxiedProvider } from '@beckon/shared/protocol/api-proxy';
import type { ChatStatus } from '@beckon/shared/protocol/chats';
import type { ConductorStatus } from '@beckon/shared/protocol/conductor';
import type { SourceStatus } from '@beckon/shared/protocol/pane';
import type { UsageReport } from '@beckon/shared/protocol/usage';
import { isEmptyWorkspace } from '@beckon/shared/protocol/workspace-source';
import { readCertificate } from '../config/certificate.ts';
import { decodeText } from '../config/config-file.ts';
import { loadSettings, type Settings } from '../config/settings.ts';
import { VERSION } from '../config/version.ts';
import { checkApiProxy } from '../doctor/api-proxy.ts';
import { checkAttach } from '../doctor/attach.ts';
import { checkChats } from '../doctor/chats.ts';
import { checkConductor } from '../doctor/conductor.ts';
import { about, type Finding, failure, ok, skip, warning } from '../doctor/finding.ts';
import { checkHttps } from '../doctor/https.ts';
import { checkLangfuse } from '../doctor/langfuse.ts';
import { checkFreePort, checkNode, checkService, checkSource, checkTmux } from '../doctor/machine.ts';
import { checkPermissions } from '../doctor/permissions.ts';
import { checkProjects } from '../doctor/projects.ts';
import { checkPublicAddress } from '../doctor/public-address.ts';
import { checkPush } from '../doctor/push.ts';
import type { Diagnosis } from '../doctor/routes.ts';
import { checkWorkspaces } from '../doctor/workspaces.ts';
import { checkShims } from '../shim/check.ts';
import { Shims } from '../shim/shims.ts';
import { counted, printable, printJson } from './output.ts';
import { callRelay } from './relay-client.ts';
import { readRelayFile } from './relay-file.ts';

const RELAY_TIMEOUT_MS = 10_000;
const STATE_WIDTH = 6;
const CHECK_WIDTH = 13;

export async function doctor({ json, cookieFile }: { json?: boolean; cookieFile?: string }): Promise<void> {
  const findings: Finding[] = [];
  for await (const batch of examine(cookieFile && readCookie(cookieFile))) {
    findings.push(...batch);
    if (!json) for (const finding of batch) print(finding);
  }
  const count = (state: Finding['state']) => findings.filter((finding) => finding.state === state).length;
  if (count('fail') > 0) process.exitCode = 1;
  if (json) printJson({ ok: count('fail') === 0, findings });
  else console.log(`\n${counted(count('fail'), 'fault')}, ${counted(count('warn'), 'warning')}.`);
}

async function* examine(cookie: string | undefined): AsyncGenerator<Finding[]> {
  yield about('node', checkNode());
  yield about('tmux', await checkTmux());

  let settings: Settings;
  try {
    settings = loadSettings({});
    if (settings.tls) readCertificate(settings.tls);
  } catch (error) {
    const fix = 'Correct that. Until then no relay starts, and nothing further is checked.';
    return yield about('settings', failure((error as Error).message, fix));
  }
  yield about('settings', ok('They are valid.'));
  yield about('permissions', checkPermissions(settings));
  yield about('service', await checkService(settings.home));
  yield about('shim', await checkShims(new Shims(settings.home, process.env), process.env));
  yield about('attach', await checkAttach(settings.attach));
  yield about('projects', await checkProjects(settings.home));

  const call = { method: 'POST', timeoutMs: RELAY_TIMEOUT_MS };
  const diagnosis = await callRelay<Diagnosis>('/diagnosis', call).catch((error: Error) => error);
  if (diagnosis instanceof Error) yield* withoutRelay(settings, diagnosis);
  else yield* withRelay(settings, diagnosis, cookie);
  yield about('workspaces', await checkWorkspaces(settings, !(diagnosis instanceof Error)));
}

async function* withoutRelay(settings: Settings, error: Error): AsyncGenerator<Finding[]> {
  const { home, publicUrl, tls } = settings;
  const unchecked = skip('It needs a running relay.');
  if (error.message.startsWith('No relay is running')) {
    const fix = 'Run `beckon service install`, or `beckon serve`.';
    yield about('relay', failure(`No relay is running on ${home}`, fix));
    yield about('port', await checkFreePort(settings));
  } else {
    yield about(
      'relay',
      failure(error.message, 'See its log, and restart it: it hangs, has too many connections, or is older.'),
    );
    yield about('port', unchecked);
  }
  yield about('address', unchecked);
  yield about('https', publicUrl ? await checkHttps(new URL(publicUrl), Boolean(tls)) : unchecked);
  yield about('streaming', unchecked);
  yield about('push', checkPush(settings, undefined));
  yield about('chats', checkChats(settings, undefined));
  yield about('api_proxy', checkApiProxy(settings, undefined));
  if (settings.usage.langfuse) yield about('langfuse', unchecked);
}

async function* withRelay(
  settings: Settings,
  diagnosis: Diagnosis,
  cookie?: string,
): AsyncGenerator<Finding[]> {
  const { version, app_url, own_tls, push } = diagnosis;
  const outdated = warning(`The relay is ${version}, and this command ${VERSION}.`, 'Restart the relay.');
  yield about('relay', version === VERSION ? ok(`Beckon ${version} is running.`) : outdated);
  const sources = await callRelay<SourceStatus[]>('/sources');
  yield about('relay', sources.filter((source) => !isEmptyWorkspace(source)).map(checkSource));
  yield about('port', ok(`The relay answers at ${readRelayFile(settings.home)?.url}`));

  const newTicket = async () => (await callRelay<Ticket>('/tickets', { method: 'POST' })).ticket;
  const { address, streaming } = await checkPublicAddress({ diagnosis, cookie, newTicket });
  yield about('address', address);
  yield about('https', await checkHttps(new URL(app_url), own_tls));
  yield about('streaming', streaming);
  yield about('push', checkPush(settings, push));
  yield about('chats', checkChats(settings, await callRelay<ChatStatus[]>('/chats')));
  yield about('api_proxy', checkApiProxy(settings, await callRelay<ProxiedProvider[]>('/proxy/providers')));
  // The next two requests would load a feature that is off.
  if (settings.usage.langfuse)
    yield about('langfuse', checkLangfuse((await callRelay<UsageReport>('/usage?days=1')).langfuse));
  if (diagnosis.has_conductor)
    yield about('conductor', checkConductor(await callRelay<ConductorStatus>('/conductor/status')));
}

function readCookie(path: string): string {
  const cookie = decodeText(readFileSync(path)).trim();
  if (/^[^\s=]+=[ -~]+$/.test(cookie)) return cookie;
  throw new Error(`--cookie-file: expected one line of the form NAME=VALUE in ${path}`);
}

function print(finding: Finding): void {
  const state = finding.state === 'fail' ? 'FAIL' : finding.state;
  console.log(state.padEnd(STATE_WIDTH) + finding.check.padEnd(CHECK_WIDTH) + printable(finding.message));
  if ('fix' in finding) console.log(`${' '.repeat(STATE_WIDTH + CHECK_WIDTH)}→ ${printable(finding.fix)}`);
}
