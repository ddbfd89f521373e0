// The lab's name server. It notes each name that it is asked for, so that a test can tell what left a workspace.
import { createSocket } from 'node:dgram';
import { appendFileSync } from 'node:fs';

/** The first whose name is the one asked for, or its end. */
const ADDRESSES = [
  ['host.allowed.test', '198.51.100.1'],
  ['private.allowed.test', '192.168.77.10'],
  ['loopback.allowed.test', '127.0.0.1'],
  ['allowed.test', '198.51.100.10'],
  ['neighbour.test', '198.51.100.10'],
  ['denied.test', '198.51.100.20'],
];
const HEADER_BYTES = 12;
const TYPE_A = 1;
/** "The name in the question", type A, class IN, no caching, four bytes. */
const ANSWER_START = [0xc0, HEADER_BYTES, 0, TYPE_A, 0, 1, 0, 0, 0, 0, 0, 4];

function addressOf(name) {
  const spelled = /^(\d+-\d+-\d+-\d+)\.allowed\.test$/.exec(name)?.[1];
  return spelled?.replaceAll('-', '.') ?? ADDRESSES.find(([end]) => `.${name}`.endsWith(`.${end}`))?.[1];
}

const server = createSocket('udp4', (query, sender) => {
  const labels = [];
  let at = HEADER_BYTES;
  for (; query[at] > 0; at += query[at] + 1)
    labels.push(query.toString('latin1', at + 1, at + 1 + query[at]));
  const name = labels.join('.').toLowerCase();
  appendFileSync(`${process.env.LAB}/names.log`, `${name}\n`);

  const address = addressOf(name);
  const isAnswered = address && query.readUInt16BE(at + 1) === TYPE_A;
  const header = [query[0], query[1], 0x81, address ? 0x80 : 0x83, 0, 1, 0, isAnswered ? 1 : 0, 0, 0, 0, 0];
  const question = query.subarray(HEADER_BYTES, at + 5);
  const answer = isAnswered ? [...ANSWER_START, ...address.split('.').map(Number)] : [];
  server.send(Buffer.from([...header, ...question, ...answer]), sender.port, sender.address);
});
server.bind(53, '127.0.0.1');
