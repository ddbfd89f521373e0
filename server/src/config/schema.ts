import { isIP } from 'node:net';
import * as z from 'zod';
import { apiProxyFields } from './api-proxy-fields.ts';
import { attachSchema } from './attach.ts';
import { chatsFields } from './chats.ts';
import { conductorSchema } from './conductor.ts';
import {
  address,
  amount,
  byName,
  count,
  list,
  onOrOff,
  readBaseAddress,
  section,
  text,
  unquotedValue,
  value,
} from './fields.ts';
import { agentsSchema, mcpServerSchema } from './launch.ts';
import { readLogFormat } from './monitoring.ts';
import { readContact, readOrigin } from './notify.ts';
import { sourceSchema } from './sources.ts';
import { usageFields } from './usage.ts';
import { workspacesSchema } from './workspaces.ts';

const MIN_TOKEN_LENGTH = 16;
const HOST_NAME = /^[\w-]+(\.[\w-]+)*\.?$/;
const DURATION = /^(\d+(?:\.\d+)?) ?(m|mins?|minutes?|h|hours?|d|days?|w|weeks?)$/i;
const MINUTES_IN: Record<string, number> = { m: 1, h: 60, d: 24 * 60, w: 7 * 24 * 60 };

function readPort(text: string): number | undefined {
  return /^\d+$/.test(text) && Number(text) <= 65535 ? Number(text) : undefined;
}

function readHost(text: string): string | undefined {
  const host = text.replace(/^\[(.*)\]$/, '$1').toLowerCase();
  return isIP(host) || HOST_NAME.test(host) ? host : undefined;
}

/** The Host check looks at names alone, so a port is dropped. */
function readAllowedHost(text: string): string | undefined {
  return readHost(text) ?? readHost(text.replace(/:\d+$/, ''));
}

function readPublicUrl(text: string): string | undefined {
  return readBaseAddress(text)?.concat('/');
}

function readKeepMs(text: string): number | null | undefined {
  if (text.toLowerCase() === 'none') return null;
  const [, count = '0', unit = ''] = DURATION.exec(text) ?? [];
  const minutes = Number(count) * (MINUTES_IN[unit.charAt(0).toLowerCase()] ?? 0);
  return minutes > 0 ? minutes * 60_000 : undefined;
}

function readMegabytes(text: string): number | undefined {
  return /^\d+(\.\d+)?$/.test(text) && Number(text) > 0 ? Number(text) : undefined;
}

const megabytes = value('a number of megabytes above 0, such as 50', readMegabytes);

/** Its messages never repeat the value. */
export const tokenSchema = z
  .string({ error: 'expected some text' })
  .trim()
  .min(MIN_TOKEN_LENGTH, `the token opens a shell, so it needs at least ${MIN_TOKEN_LENGTH} characters`)
  .regex(/^[ -~]*$/, 'the token is sent in a header, so it must be one line of ASCII');

const proxyLoginSchema = section({
  users: list(text),
  header: value('the name of a header, such as Remote-User', (name) =>
    /^[a-z][\w-]*$/i.test(name) ? name : undefined,
  ).optional(),
  secret: tokenSchema.optional(),
  secret_file: text.optional(),
}).refine((login) => (login.secret === undefined) !== (login.secret_file === undefined), {
  error: 'give either secret or secret_file: without a secret, anyone could send the header',
});

export const configSchema = section({
  host: address('an address to listen on, such as 127.0.0.1', readHost).optional(),
  port: value('a port from 0 to 65535', readPort).optional(),
  public_url: address('an address such as https://nuc.example.net/beckon/', readPublicUrl).optional(),
  allowed_hosts: list(address('a host name such as nuc.lan', readAllowedHost)).optional(),
  tls_cert: text.optional(),
  tls_key: text.optional(),
  token: tokenSchema.optional(),
  token_file: text.optional(),
  proxy_login: proxyLoginSchema.optional(),
  read_only: onOrOff.optional(),
  input: value('all or answers_only', (mode) =>
    (['all', 'answers_only'] as const).find((known) => known === mode.toLowerCase()),
  ).optional(),
  ignore: list(text).optional(),
  logs: section({
    keep: value('a time such as 12h or 14d, or none', readKeepMs).optional(),
    max_mb_per_pane: megabytes.optional(),
    max_mb_total: megabytes.optional(),
    terminals: onOrOff.optional(),
  }).optional(),
  log_format: value('auto, text or json', readLogFormat).optional(),
  memory: section({
    alert_mb: amount('megabytes', 10_000_000).optional(),
    check_seconds: amount('seconds', 3600).optional(),
  }).optional(),
  sources: list(sourceSchema).optional(),
  attach: attachSchema.optional(),
  backup: section({
    to: text.optional(),
    restic: text.optional(),
    password_file: text.optional(),
    every: value('a time such as 12h or 1d, or none', readKeepMs).optional(),
    keep: value('a number of backups from 1 to 9999', (count) =>
      /^[1-9]\d{0,3}$/.test(count) ? Number(count) : undefined,
    ).optional(),
  })
    .refine(({ to, restic, every }) => !every || to !== undefined || restic !== undefined, {
      path: ['every'],
      error: 'a schedule needs a place: set `to` or `restic` beside it',
    })
    .optional(),
  notify: section({
    hold_seconds: amount('seconds', 3600).optional(),
    desk_seconds: amount('seconds', 3600).optional(),
    remind_minutes: amount('minutes', 1440).optional(),
    contact: unquotedValue('a mail or https address on a public domain', readContact).optional(),
    push_origins: list(
      address('an address with no path, such as https://push.lan:8443', readOrigin),
    ).optional(),
  }).optional(),
  conductor: conductorSchema.optional(),
  ...chatsFields,
  ...usageFields,
  ...apiProxyFields,
  tasks: section({
    agent: text.optional(),
    source: text.optional(),
    max_agents: count(100).optional(),
    test_minutes: count(1440).optional(),
  }).optional(),
  workspaces: workspacesSchema.optional(),
  agents: agentsSchema.optional(),
  mcp_servers: byName(mcpServerSchema).optional(),
}).refine((config) => config.token === undefined || config.token_file === undefined, {
  path: ['token_file'],
  error: 'give either token or token_file, not both',
});

export type Config = z.infer<typeof configSchema>;
