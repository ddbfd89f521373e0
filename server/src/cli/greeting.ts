import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Pairing } from '@beckon/shared/protocol/access';
import type { SourceStatus } from '@beckon/shared/protocol/pane';
import { isLoopback } from '../access/addresses.ts';
import type { Settings } from '../config/settings.ts';
import { VERSION } from '../config/version.ts';
import { findHttpsWays } from '../https/ways.ts';
import { counted, duration, printable } from './output.ts';
import { httpsText, needsHttps, pairingText } from './pairing-text.ts';
import type { Relay } from './start-relay.ts';

export const HOW_TO_PAIR = 'To pair a device, run `beckon pair`.';
export const PLAIN_HTTP =
  'the relay speaks plain HTTP beyond this machine. Others on the network can read its tokens.';

export function isPlainOnNetwork({ host, tls }: Settings): boolean {
  return !isLoopback(host) && !tls;
}

/** What `beckon serve` prints once it is up. The pairing comes last, where a short terminal still shows it. */
export async function greeting(settings: Settings, relay: Relay, pairing?: Pairing): Promise<string> {
  const state = [
    `Beckon ${VERSION} is at ${relay.url}`,
    ...relay.core.sources.list().map((source) => describeSource(source, relay)),
    settings.readOnly && 'Read-only: nothing is typed into any pane.',
    isPlainOnNetwork(settings) && `Warning: ${PLAIN_HTTP}`,
  ];
  const paragraphs = [
    state.filter(Boolean).join('\n'),
    isFirstStart(settings) && whatIsRecorded(settings),
    pairing && needsHttps(pairing) && httpsText(await findHttpsWays(Number(new URL(relay.url).port || 80))),
    pairing ? pairingText(pairing) : HOW_TO_PAIR,
  ];
  return paragraphs.filter(Boolean).join('\n\n');
}

/** Trying the demo does not count: the notice matters when the user's own panes are recorded. */
function isFirstStart({ home, servers }: Settings): boolean {
  const mark = join(home, '.started');
  if (existsSync(mark)) return false;
  if (servers.length > 0) writeFileSync(mark, '');
  return true;
}

function describeSource({ name, state, message = '' }: SourceStatus, { core }: Relay): string {
  const server = name === 'local' ? 'tmux' : `tmux server "${name}"`;
  if (state === 'no_server') return `${server} is not running yet. Beckon picks it up when it starts.`;
  if (state === 'connecting') return `Connecting to "${name}".`;
  if (state === 'unreachable') return `"${name}" is out of reach: ${printable(message)}`;
  if (state === 'failing') return `Cannot watch ${server}: ${printable(message)}`;
  const open = core.panes.list().filter((pane) => pane.source === name && pane.status !== 'exited');
  return `Watching ${counted(open.length, 'pane')} in ${server}.`;
}

function whatIsRecorded({ home, logs }: Settings): string {
  const output =
    logs.keepMs === null
      ? 'No output is stored, only an audit log of replies.'
      : `All that the panes print is recorded, with known key shapes redacted, and kept for ${duration(logs.keepMs)}.\nReplies go into an audit log.`;
  return [
    `${output} It stays on this machine, in ${home}.`,
    'To leave out a pane, run in it:  tmux set -p @beckon off',
    `To leave out sessions, add to ${join(home, 'config.yaml')}:  ignore: [private-*]`,
  ].join('\n');
}
