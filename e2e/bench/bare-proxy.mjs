// The least that a proxy in Node can do, as a yardstick. usage: bare-proxy.mjs UPSTREAM; it prints its address.
import { Agent, createServer, request } from 'node:http';

const agent = new Agent({ keepAlive: true });
const server = createServer((incoming, outgoing) => {
  const { method, url, headers } = incoming;
  const pass = (answer) => answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers));
  incoming.pipe(request(process.argv[2] + url, { method, headers, agent }, pass));
});
server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}`));
