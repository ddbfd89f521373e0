// A command prefix, like ssh: `node wire.mjs SOCKET COMMAND…` runs the command at the far end, in far-side.ts.
import { connect } from 'node:net';
import { createInterface } from 'node:readline';

const [path, ...command] = process.argv.slice(2);
const socket = connect(path);
const fail = (message) => process.stderr.write(`wire: ${message}\n`, () => process.exit(255));

socket.write(`${JSON.stringify(command)}\n`);
process.stdin.pipe(socket);
createInterface({ input: socket })
  .on('line', (line) => {
    const [stream, data] = line.split(' ');
    process[stream].write(Buffer.from(data, 'base64'));
  })
  .on('error', ({ code }) => fail(code));
socket.on('end', () => fail('Connection closed'));
