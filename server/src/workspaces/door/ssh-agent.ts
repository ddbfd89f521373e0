import { connect } from 'node:net';
import type { Duplex } from 'node:stream';

/** OpenSSH's own limit. */
const MAX_MESSAGE_BYTES = 256 * 1024;
const LENGTH_BYTES = 4;
const FAILURE = Buffer.from([0, 0, 0, 1, 5]);
const REQUEST_IDENTITIES = 11;
const SIGN_REQUEST = 13;
const EXTENSION = 27;
const SESSION_BIND = Buffer.from('\0\0\0\x18session-bind@openssh.com');

/**
 * Lets a workspace list the keys of the user's SSH agent, and have them sign. All else is refused: it could
 * remove keys, lock the agent, or have it load a library on this machine. Without a socket, so is everything.
 */
export async function forwardSshAgent(client: Duplex, socket: string | undefined): Promise<void> {
  const agent = socket === undefined ? undefined : connect(socket).on('error', () => client.destroy());
  const answers = agent && messagesOf(agent);
  client.once('close', () => agent?.destroy());
  try {
    for await (const request of messagesOf(client)) {
      if (isAllowed(request)) agent?.write(request);
      const answer = isAllowed(request) && answers ? (await answers.next()).value : FAILURE;
      if (!answer) break;
      await new Promise((resolve) => client.write(answer, resolve));
    }
  } catch {
    // Either end has gone, or sent what is no message.
  } finally {
    client.destroy();
  }
}

function isAllowed(message: Buffer): boolean {
  const kind = message[LENGTH_BYTES];
  if (kind !== EXTENSION) return kind === REQUEST_IDENTITIES || kind === SIGN_REQUEST;
  // With it, the agent can hold a key to the hosts that it was added for.
  return message.subarray(LENGTH_BYTES + 1, LENGTH_BYTES + 1 + SESSION_BIND.length).equals(SESSION_BIND);
}

async function* messagesOf(stream: Duplex): AsyncGenerator<Buffer, void> {
  let rest = Buffer.alloc(0);
  for await (const chunk of stream) {
    rest = Buffer.concat([rest, chunk]);
    while (rest.length >= LENGTH_BYTES) {
      const length = LENGTH_BYTES + rest.readUInt32BE();
      if (length > MAX_MESSAGE_BYTES) throw new Error('The message is too long.');
      if (rest.length < length) break;
      yield rest.subarray(0, length);
      rest = rest.subarray(length);
    }
  }
}
