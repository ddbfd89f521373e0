import { once } from 'node:events';
import type { Server } from 'node:http';
import { createServer as createSecureServer, type Server as SecureServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { createAdaptorServer } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { WebSocketServer } from 'ws';
import type { Certificate, TlsFiles } from '../config/certificate.ts';
import { followRenewals } from './renewal.ts';
import type { Router } from './router.ts';

const MAX_CONNECTIONS = 1024;
const WARN_AGAIN_MS = 60_000;

/** Clients have nothing to say on /ws. */
const MAX_WEBSOCKET_MESSAGE_BYTES = 1024;

/** Longer than a proxy keeps an idle connection, so that it never reuses one that is being closed. */
const KEEP_ALIVE_MS = 125_000;

/** A reply that is being typed takes up to this long to learn its outcome. */
const FINISH_REQUESTS_MS = 4000;

export interface Listener {
  readonly port: number;
  /** Requests wait until this is called. */
  serve(app: Router): void;
  /** Until then, `app` answers those that it has a route for. */
  serveMeanwhile(app: Router): void;
  /** Lets the requests under way finish, then closes every connection. */
  close(): Promise<void>;
}

export interface Tls {
  readonly files: TlsFiles;
  readonly certificate: Certificate;
  readonly warn: (message: string) => void;
}

/** Takes the port at once, so that a start which cannot have it fails before it has touched tmux. */
export async function listen(
  host: string,
  port: number,
  tls?: Tls,
  warn?: (message: string) => void,
): Promise<Listener> {
  let serve: (app: Router) => void = () => {};
  const ready = new Promise<Router>((resolve) => {
    serve = resolve;
  });
  let meanwhile: Router | undefined;
  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_WEBSOCKET_MESSAGE_BYTES });
  const server = createAdaptorServer({
    async fetch(request, bindings) {
      const early = request.method === 'GET' ? await meanwhile?.fetch(request, bindings) : undefined;
      if (early && early.status !== 404) return early;
      const response = await (await ready).fetch(request, bindings);
      // A route may have written to the connection itself, as the API proxy does. A WebSocket has no `outgoing`.
      return bindings.outgoing?.headersSent ? RESPONSE_ALREADY_SENT : response;
    },
    websocket: { server: sockets },
    createServer: tls && createSecureServer,
    serverOptions: {
      keepAliveTimeout: KEEP_ALIVE_MS,
      cert: tls?.certificate.cert,
      key: tls?.certificate.key,
    },
  }) as Server;
  if (tls) followRenewals(server as SecureServer, tls.files, tls.warn);
  server.maxConnections = MAX_CONNECTIONS;
  let warnedAt = Number.NEGATIVE_INFINITY;
  server.on('drop', () => {
    if (performance.now() - warnedAt < WARN_AGAIN_MS) return;
    warnedAt = performance.now();
    warn?.(`${MAX_CONNECTIONS} connections are open, which is the limit. New ones are dropped.`);
  });

  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    throw new Error(explain(error as NodeJS.ErrnoException, host, port));
  }
  return {
    port: (server.address() as AddressInfo).port,
    serve(app) {
      meanwhile = undefined;
      serve(app);
    },
    serveMeanwhile(app) {
      meanwhile = app;
    },
    close: () => close(server),
  };
}

async function close(server: Server): Promise<void> {
  // Node closes only the connections that are idle at this moment.
  const sweep = setInterval(() => server.closeIdleConnections(), 20);
  await Promise.race([once(server.close(), 'close'), sleep(FINISH_REQUESTS_MS, null, { ref: false })]);
  clearInterval(sweep);
  server.closeAllConnections();
}

function explain(error: NodeJS.ErrnoException, host: string, port: number): string {
  switch (error.code) {
    case 'EADDRINUSE': {
      const flag = `--port ${port === 65535 ? port - 1 : port + 1}`;
      return `Port ${port} is taken. Stop the program that has it, or choose another: \`beckon serve ${flag}\` or \`npm start -- ${flag}\`.`;
    }
    case 'EACCES':
      return `This user may not listen on port ${port}. Choose one above 1023 with --port.`;
    case 'EADDRNOTAVAIL':
    case 'ENOTFOUND':
    case 'EAI_AGAIN':
      return `"${host}" is not an address of this machine. Choose one that is with --host, or leave it out.`;
    default:
      return `Cannot listen on ${host}, port ${port}: ${error.message}`;
  }
}
