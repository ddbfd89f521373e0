import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import type { RelayEvent } from '@beckon/shared/protocol/events';
import { createParser } from 'eventsource-parser';
import { WebSocket } from 'ws';
import { TOKEN, until, type World } from './world.ts';

type Headers = Record<string, string>;
type Named<Name> = Extract<RelayEvent, { event: Name }>;

const AS_OWNER = { 'beckon-token': TOKEN };

/** What one client has heard. */
export class Heard {
  readonly events: RelayEvent[] = [];
  lastEventId = '';
  closed = false;

  all<Name extends RelayEvent['event']>(name: Name): Named<Name>[] {
    return this.events.filter((event): event is Named<Name> => event.event === name);
  }

  first<Name extends RelayEvent['event']>(name: Name, test: (event: Named<Name>) => unknown = () => true) {
    return until(`the event ${name}`, () => this.all(name).find(test));
  }
}

/** A request with headers that fetch will not send. The body is left unread. */
export async function rawRequest(world: World, path: string, headers: Headers): Promise<IncomingMessage> {
  const sent = request({ host: '127.0.0.1', port: world.port, path, headers, agent: false }).end();
  const [response] = await once(sent, 'response');
  return response.on('error', () => {});
}

export async function listenOverSse(world: World, query = '', headers: Headers = {}) {
  const response = await rawRequest(world, `/events${query}`, { ...AS_OWNER, ...headers });
  if (response.statusCode !== 200) throw new Error(`GET /events gave ${response.statusCode}`);
  const heard = new Heard();
  const parser = createParser({
    onEvent({ id, data }) {
      heard.lastEventId = id ?? heard.lastEventId;
      heard.events.push(JSON.parse(data));
    },
  });
  response.setEncoding('utf8').on('data', (text) => parser.feed(text));
  response.on('close', () => {
    heard.closed = true;
  });
  return Object.assign(heard, { response });
}

/** A refusal rejects, with the status in its message. */
export async function listenOverWebSocket(world: World, query = '', headers: Headers = AS_OWNER) {
  const socket = new WebSocket(`ws://127.0.0.1:${world.port}/ws${query}`, { headers });
  const heard = new Heard();
  socket.on('message', (data) => heard.events.push(JSON.parse(String(data))));
  socket.on('close', () => {
    heard.closed = true;
  });
  await once(socket, 'open');
  return Object.assign(heard, { socket });
}
