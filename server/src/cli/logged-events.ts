import type { MemoryAlert, SourceStatus } from '@beckon/shared/protocol/pane';
import type { Access } from '../access/access.ts';
import type { Core } from '../core.ts';
import type { Log } from './log.ts';

/** Only rare events: a program that never reads the relay's stderr must not come to block it. */
export function logEvents(log: Log, core: Core, access: Access): void {
  const states = new Map<string, SourceStatus['state']>();
  const note = ({ name, state, message }: SourceStatus): void => {
    if (states.get(name) === state) return;
    states.set(name, state);
    const words = {
      watching: 'is watched',
      no_server: 'is not running',
      failing: `fails: ${message}`,
      connecting: 'is being connected to',
      unreachable: `is out of reach: ${message}`,
    };
    const level = message !== undefined && log.isJson ? 'warn' : 'info';
    log.write(level, 'source', `The tmux server "${name}" ${words[state]}`, { source: name, state });
  };
  for (const source of core.sources.list()) note(source);
  core.subscribe((event) => {
    if (event.event === 'sources_update') for (const source of event.sources) note(source);
  });
  access.onRevoked((device) => log.write('info', 'device_revoked', 'A device was revoked.', { device }));
}

export function logMemoryAlert(
  log: Log,
  core: Core,
  uid: string,
  { kind, text, certain }: MemoryAlert,
): void {
  const pane = core.panes.get(uid).pane_id;
  log.write('warn', `memory_${kind}`, `pane ${pane}: ${text}`, { pane, uid, certain });
}
