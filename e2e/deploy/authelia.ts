import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

export const cookieOf = (user: string) => `authelia_session=${user}`;

/** Answers as Authelia's forward-auth does. The session `bypass` stands for a rule that needs no login. */
export async function startAuthelia() {
  const asked: IncomingHttpHeaders[] = [];
  const server = createServer(({ url, headers }, response) => {
    if (url !== '/api/authz/forward-auth') return void response.writeHead(404).end();
    asked.push(headers);
    const [method, scheme, host, uri] = ['method', 'proto', 'host', 'uri'].map(
      (name) => headers[`x-forwarded-${name}`],
    );
    if (!method || scheme !== 'https' || !host || !uri) return void response.writeHead(400).end();
    const user = /authelia_session=(\w+)/.exec(headers.cookie ?? '')?.[1];
    if (user === 'bypass') return void response.writeHead(200).end();
    if (user) return void response.writeHead(200, { 'remote-user': user, 'remote-groups': 'people' }).end();

    const location = `https://auth.example.net/?rd=${encodeURIComponent(`https://${host}${uri}`)}`;
    const isScript = headers['x-requested-with'] === 'XMLHttpRequest';
    const redirect = method === 'GET' || method === 'OPTIONS' ? 302 : 303;
    response.writeHead(isScript ? 401 : redirect, { location }).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { port: (server.address() as AddressInfo).port, asked };
}
