import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer, type Server } from 'node:net';
import { join } from 'node:path';
import { Line } from '../door/line.ts';
import { DOOR_PORT, SSH_AGENT_SOCKET, WAYS } from '../door/wire.ts';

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

  await once(passOn(WAYS.relay).listen(DOOR_PORT, '127.0.0.1'), 'listening');
  const socket = join(stateFolder, SSH_AGENT_SOCKET);
  rmSync(socket, { force: true });
  await once(passOn(WAYS.sshAgent).listen(socket), 'listening');
  line.open(WAYS.ready);
}
