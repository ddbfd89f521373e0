import type { HttpsWay } from '@beckon/shared/protocol/https';
import * as z from 'zod';
import { isLoopback } from '../access/addresses.ts';

/** What it prints ends up in a command that the user will paste. */
const PLAIN_ADDRESS = /^https:\/\/[\w.:/-]+$/;

const statusSchema = z.object({
  BackendState: z.string(),
  Self: z.object({ DNSName: z.string() }).nullish(),
  CertDomains: z.array(z.string()).nullish(),
});

const servedSchema = z.object({
  TCP: z.record(z.string(), z.object({ HTTPS: z.boolean().optional() })).default({}),
  Web: z
    .record(
      z.string(),
      z.object({ Handlers: z.record(z.string(), z.object({ Proxy: z.string().optional() })) }),
    )
    .default({}),
  AllowFunnel: z.record(z.string(), z.boolean()).default({}),
});
const serveSchema = servedSchema.extend({ Foreground: z.record(z.string(), servedSchema).default({}) });

export interface TailscaleOutput {
  /** Of `tailscale status --json`. Undefined if there is no such program. */
  readonly status: string | undefined;
  /** Of `tailscale serve status --json`. */
  readonly serve: string | undefined;
}

export function tailscaleWay(output: TailscaleOutput, port: number): HttpsWay {
  const name = 'Tailscale Serve';
  const status = parse(statusSchema, output.status);
  const serve = parse(serveSchema, output.serve);
  const configs = serve ? [serve, ...Object.values(serve.Foreground)] : [];
  const [served] = configs.flatMap((config) => addressesOf(config, port));
  if (served) {
    const reach = served.isPublic
      ? 'It is a Funnel, so the whole internet can reach it.'
      : 'Only your tailnet can reach it.';
    const note = `It forwards ${served.url} to this port already. ${reach}`;
    return { name, state: 'serving', note, commands: [`beckon serve --public-url ${served.url}`] };
  }

  const known = `https://${status?.Self?.DNSName.replace(/\.$/, '') ?? ''}`;
  const isTaken = configs.some(({ TCP }) => '443' in TCP);
  const url = `${PLAIN_ADDRESS.test(known) ? known : 'https://MACHINE.TAILNET.ts.net'}${isTaken ? ':8443' : ''}/`;
  const commands = [
    `tailscale serve --bg ${isTaken ? '--https=8443 ' : ''}${port}`,
    `beckon serve --public-url ${url}`,
  ];
  if (output.status === undefined) {
    return {
      name,
      state: 'missing',
      note: 'Install Tailscale on the server and the phone. It needs no domain.',
      commands,
    };
  }
  if (status?.BackendState !== 'Running') {
    return {
      name,
      state: 'installed',
      note: 'It is installed, but not connected.',
      commands: ['tailscale up', ...commands],
    };
  }
  const certificates = status.CertDomains?.length
    ? ''
    : ' Switch on HTTPS certificates in its admin console first.';
  return {
    name,
    state: 'installed',
    note: `It is connected. The phone must be in the same tailnet.${certificates}`,
    commands,
  };
}

function addressesOf({ TCP, Web, AllowFunnel }: z.infer<typeof servedSchema>, port: number) {
  return Object.entries(Web).flatMap(([hostAndPort, { Handlers }]) => {
    const isHttps = TCP[hostAndPort.split(':').at(-1) ?? '']?.HTTPS;
    return Object.entries(Handlers).flatMap(([mount, { Proxy: target }]) => {
      const url = `https://${hostAndPort.replace(/:443$/, '')}${mount.replace(/\/?$/, '/')}`;
      const isOurs = isHttps && target !== undefined && leadsTo(target, port) && PLAIN_ADDRESS.test(url);
      return isOurs ? [{ url, isPublic: AllowFunnel[hostAndPort] === true }] : [];
    });
  });
}

/** A target may be a port, a host and a port, or an address. */
function leadsTo(target: string, port: number): boolean {
  const [, host = 'localhost', digits] = /^(?:http:\/\/)?(?:(.+):)?(\d+)\/?$/.exec(target) ?? [];
  return Number(digits) === port && isLoopback(host);
}

function parse<Schema extends z.ZodType>(schema: Schema, json = ''): z.infer<Schema> | undefined {
  try {
    return schema.parse(JSON.parse(json));
  } catch {
    return undefined;
  }
}
