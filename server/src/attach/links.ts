import { hostname, userInfo } from 'node:os';
import type { Ways } from '@beckon/shared/protocol/attach';
import type { AttachSettings, SshAddress } from '../config/attach.ts';
import { shellWord } from '../sources/tmux/quote.ts';
import type { Place } from './places.ts';

/** SSH always leads to the relay's machine, which alone is known to reach every source. */
export function sshWay({ line }: Place, configured: SshAddress | undefined, appHost?: string): Ways['ssh'] {
  if (line === undefined) return null;
  const { user = ownName(), host = appHost ?? hostname(), port }: Partial<SshAddress> = configured ?? {};
  const login = user === undefined ? '' : `${encodeURIComponent(user)}@`;
  const destination = [user, host.replace(/^\[|\]$/g, '')].filter(Boolean).join('@');
  const portFlag = port === undefined ? [] : ['-p', String(port)];
  const there = line.startsWith('cd ') ? `${line} && exec $SHELL -l` : line;
  return {
    url: `ssh://${login}${host}${port === undefined ? '' : `:${port}`}`,
    line,
    command: ['ssh', '-t', ...portFlag, destination, there].map(shellWord).join(' '),
  };
}

export function ideWay({ folder, machine }: Place, ides: AttachSettings['ides']): Ways['ide'] {
  if (folder === undefined) return null;
  const address = ides.get(machine);
  const url = address === undefined ? null : `${address}/?folder=${encodeURIComponent(folder)}`;
  return { folder, url, setting: `attach.ide.${machine}` };
}

function ownName(): string | undefined {
  try {
    return userInfo().username;
  } catch {
    // A container's user may have no name.
    return undefined;
  }
}
