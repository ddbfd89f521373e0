import type { HttpsWay } from '@beckon/shared/protocol/https';
import { execa } from 'execa';
import { tailscaleWay } from './tailscale.ts';

/** The start waits for this. */
const TIMEOUT_MS = 1500;
const RANK = { serving: 0, installed: 1, missing: 2 };

/** The ways to HTTPS for a relay on this port, the shortest first. It only looks, and changes nothing. */
export async function findHttpsWays(port: number): Promise<HttpsWay[]> {
  const [status, serve, caddy] = await Promise.all([
    outputOf('tailscale', ['status', '--json']),
    outputOf('tailscale', ['serve', 'status', '--json']),
    outputOf('caddy', ['version']),
  ]);
  const ways = [tailscaleWay({ status, serve }, port), caddyWay(caddy !== undefined, port)];
  return ways.sort((a, b) => RANK[a.state] - RANK[b.state]);
}

function caddyWay(isInstalled: boolean, port: number): HttpsWay {
  const needs = 'It needs a domain that points to the server, and ports 80 and 443.';
  return {
    name: 'Caddy',
    state: isInstalled ? 'installed' : 'missing',
    note: `${isInstalled ? 'It is installed.' : 'Install Caddy on the server.'} ${needs}`,
    commands: [
      `caddy reverse-proxy --from beckon.example.net --to 127.0.0.1:${port}`,
      'beckon serve --public-url https://beckon.example.net/',
    ],
  };
}

/** Undefined if there is no such program. One that fails or hangs gives what it has printed. */
async function outputOf(program: string, args: string[]): Promise<string | undefined> {
  const options = { reject: false, timeout: TIMEOUT_MS, killSignal: 'SIGKILL', stdin: 'ignore' } as const;
  const { code, stdout } = await execa(program, args, options);
  return code === 'ENOENT' ? undefined : (stdout ?? '');
}
