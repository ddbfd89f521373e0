import { once } from 'node:events';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type Server } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Line } from '../door/line.ts';
import { DOOR_PORT, SSH_AGENT_SOCKET, WAYS } from '../door/wire.ts';

const POLL_MS = 20;

/** The door's end in the workspace. It ends when the relay does. */
export async function openDoor(stateFolder: string): Promise<void> {
  const line = new Line(process.stdin, process.stdout, {
    opened: (_way, channel) => channel.destroy(),
    ended: () => process.exit(0),
  });
  const passOn = (way: string): Server =>
    createServer({ noDelay: true }, (socket) => {
      const channel = line.open(way);
      socket.pipe(channel).pipe(socket);
      // Not at once: the end of an answer may still be on its way out.
      channel.on('close', () => socket.destroySoon());
      socket.on('error', () => {}).on('close', () => channel.destroy());
    });

  await takeOver(join(stateFolder, 'door.pid'));
  await once(passOn(WAYS.relay).listen(DOOR_PORT, '127.0.0.1'), 'listening');
  const socket = join(stateFolder, SSH_AGENT_SOCKET);
  rmSync(socket, { force: true });
  await once(passOn(WAYS.sshAgent).listen(socket), 'listening');
  line.open(WAYS.ready);
}

/** A door whose link died without closing is still there, and holds the port. */
async function takeOver(pidFile: string): Promise<void> {
  const earlier = Number(readOrEmpty(pidFile));
  const commandLineOf = (pid: number): string => readOrEmpty(`/proc/${pid}/cmdline`);
  // After a restart of the container, the id may be another program's.
  while (earlier !== process.pid && commandLineOf(earlier) === commandLineOf(process.pid)) {
    process.kill(earlier, 'SIGKILL');
    await sleep(POLL_MS);
  }
  writeFileSync(pidFile, String(process.pid));
}

function readOrEmpty(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}
