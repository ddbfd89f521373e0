// What the API proxy adds to the first byte of an answer.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { join } from 'node:path';
import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { openStream } from '../agents/models/model.ts';
import { messageEvents, Provider, REAL_KEYS } from '../support/provider.ts';
import { ROOT, World } from '../support/world.ts';
import { percentile } from './measure.ts';

const CALLS = 300;
const PAUSE_MS = 20;
/** A short script's call, an agent's first, and one with a full context of about 200,000 tokens. */
const KILOBYTES = [1, 50, 1000];

const world = new World();
const provider = await new Provider().start();
const agent = new Agent({ keepAlive: true });
const bare = spawn(process.execPath, [join(ROOT, 'e2e/bench/bare-proxy.mjs'), provider.url]);
try {
  const bareUrl = String((await once(bare.stdout, 'data'))[0]).trim();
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
    const [direct, piped, proxied]: number[][] = [[], [], []];
    while (proxied.length < CALLS) {
      direct.push(await firstByte(provider.url, key, body));
      piped.push(await firstByte(bareUrl, key, body));
      proxied.push(await firstByte(`${world.url}/proxy/anthropic`, key, body));
    }
    const gain = (times: number[], share: number) =>
      (percentile(times, share) - percentile(direct, share)).toFixed(1);
    const gains = (times: number[]) => `p50 ${gain(times, 0.5)} ms, p95 ${gain(times, 0.95)} ms`;
    console.log(
      `A request of ${kilobytes} kB gains ${gains(proxied)} (goal: under 5 ms); a bare pipe ${gains(piped)}`,
    );
  }
} finally {
  bare.kill();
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
