// What the API proxy adds to the first byte of an answer.
import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { openStream } from '../agents/models/model.ts';
import { messageEvents, Provider, REAL_KEYS } from '../support/provider.ts';
import { World } from '../support/world.ts';
import { percentile } from './measure.ts';

const CALLS = 300;
const PAUSE_MS = 20;
/** A short script's call, an agent's first, and one with a full context of about 200,000 tokens. */
const KILOBYTES = [1, 50, 1000];

const world = new World();
const provider = await new Provider().start();
const agent = new Agent({ keepAlive: true });
try {
  provider.answer = ({ response }) => {
    openStream(response);
    for (const event of messageEvents()) response.write(event);
    response.end();
    provider.received.length = 0;
  };
  const api_proxy = { anthropic: { upstream: provider.url, key: REAL_KEYS.anthropic } };
  world.write('state/config.yaml', JSON.stringify({ api_proxy, budgets: { day: 10_000 } }));
  await world.start();
  const { key } = (await world.api('POST', '/proxy/keys', { name: 'bench' })).body;

  console.log(
    `\nThe first byte of a streamed answer: ${CALLS} calls through the proxy, in turn with as many direct ones.`,
  );
  for (const kilobytes of KILOBYTES) {
    const body = Buffer.alloc(kilobytes * 1000, 'word ');
    const [direct, proxied]: number[][] = [[], []];
    while (proxied.length < CALLS) {
      direct.push(await firstByte(provider.url, key, body));
      proxied.push(await firstByte(`${world.url}/proxy/anthropic`, key, body));
    }
    const gain = (share: number) => (percentile(proxied, share) - percentile(direct, share)).toFixed(1);
    console.log(
      `A request of ${kilobytes} kB gains p50 ${gain(0.5)} ms, p95 ${gain(0.95)} ms (goal: under 5 ms)`,
    );
  }
} finally {
  agent.destroy();
  provider.stop();
  await world.close();
}

async function firstByte(base: string, key: string, body: Buffer): Promise<number> {
  await sleep(PAUSE_MS);
  const headers = {
    'x-api-key': key,
    'anthropic-version': '2023-06-01',
    'x-claude-code-session-id': 'bench',
  };
  const startedAt = performance.now();
  const [answer] = await once(
    request(`${base}/v1/messages`, { method: 'POST', headers, agent }).end(body),
    'response',
  );
  if (answer.statusCode !== 200) throw new Error(`${base} answered with ${answer.statusCode}.`);
  await once(answer, 'data');
  const ms = performance.now() - startedAt;
  await finished(answer);
  return ms;
}
