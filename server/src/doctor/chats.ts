import { existsSync } from 'node:fs';
import { SERVICE_NAMES } from '@beckon/shared/notify/chat-services';
import type { ChatStatus } from '@beckon/shared/protocol/chats';
import { readSetUps, setUpsPath } from '../chats/set-ups.ts';
import type { Settings } from '../config/settings.ts';
import { failure, ok, skip, type Verdict, warning } from './finding.ts';

/** Judges by what the running relay has met, since a poll of its own would be a second poller. */
export function checkChats(
  { home, chats }: Settings,
  statuses: readonly ChatStatus[] | undefined,
): Verdict[] {
  const hasSetUps = existsSync(setUpsPath(home));
  try {
    if (hasSetUps) readSetUps(home);
  } catch (error) {
    return [failure((error as Error).message, 'Restore it, or set them up again.')];
  }
  if (statuses) return statuses.flatMap(verdictsOn);
  return hasSetUps || chats.telegram.tokens || chats.slack.tokens ? [skip('It needs a running relay.')] : [];
}

function verdictsOn({ service, state, bot, chat, faults }: ChatStatus): Verdict[] {
  const name = SERVICE_NAMES[service];
  if (faults.length > 0) {
    return faults.map(({ kind, message, fix }) => {
      const judge = kind === 'rate_limit' || kind === 'message' ? warning : failure;
      return judge(message.includes(name) ? message : `${name}: ${message}`, fix);
    });
  }
  if (state === 'unlinked')
    return [
      warning(`${name} has a token, and no chat.`, 'Open Settings in the app, and send the bot the code.'),
    ];
  if (state === 'connecting')
    return [warning(`${name} has not answered yet.`, 'Run this again in a minute.')];
  return state === 'connected' ? [ok(`${name}: the bot ${bot} is connected, and writes to "${chat}".`)] : [];
}
