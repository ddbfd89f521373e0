import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { checkSocketPath } from '../../config/home.ts';
import type { CorePanes } from '../../core.ts';
import { type HookedAgent, isHookedAgent } from '../events.ts';
import { socketPath } from '../places.ts';
import { Dispatcher } from './dispatcher.ts';
import { originOf } from './origin.ts';

/** A tool's whole result comes with its event. */
const MAX_BYTES = 4 * 1024 * 1024;
const MAX_CONNECTIONS = 32;
const TIMEOUT_MS = 5000;

/** Takes hooks' reports on a Unix socket in the state folder. It answers with a status and nothing else. */
export class Receiver {
  /** Why it is not listening. */
  fault: string | undefined;
  readonly lastReportAt = new Map<HookedAgent, Date>();

  readonly #dispatcher: Dispatcher;
  readonly #warn: (message: string) => void;
  readonly #server: Server;

  constructor(panes: CorePanes, warn: (message: string) => void) {
    this.#dispatcher = new Dispatcher(panes);
    this.#warn = warn;
    this.#server = createServer((request, response) => {
      this.#take(request, response).catch((error: Error) => {
        response.destroy();
        if (request.complete) this.#warn(`A hook's report was dropped: ${error.message}`);
      });
    }).setTimeout(TIMEOUT_MS);
    this.#server.maxConnections = MAX_CONNECTIONS;
  }

  /** The caller holds the state folder's lock, so a socket that is there is from a crash. */
  async listen(home: string): Promise<void> {
    const path = socketPath(home);
    try {
      checkSocketPath(path);
      rmSync(path, { force: true });
      await once(this.#server.listen(path), 'listening');
    } catch (error) {
      this.fault = `Cannot listen on ${path}: ${(error as Error).message}.`;
    }
  }

  stop(): void {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  async #take(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const answer = (status: number): void => void response.writeHead(status, { connection: 'close' }).end();
    const [, agent = '', pid] = /^\/(\w+)\/(\d{1,10})$/.exec(request.url ?? '') ?? [];
    if (request.method !== 'POST' || !isHookedAgent(agent)) return answer(404);
    const origin = await originOf(Number(pid), agent);
    if (!origin) return answer(403);
    if (!(Number(request.headers['content-length']) <= MAX_BYTES)) return answer(413);

    const body = Buffer.concat(await request.toArray()).toString();
    // The agent is waiting.
    answer(204);
    const { readPayload } = await import('./payload.ts');
    const event = readPayload(agent, parse(body));
    if (event && (await this.#dispatcher.dispatch(event, origin))) this.lastReportAt.set(agent, new Date());
  }
}

/** JSON's own errors quote the text, which may hold a secret. */
function parse(body: string): unknown {
  try {
    return JSON.parse(body);
  } catch {
    return undefined;
  }
}
