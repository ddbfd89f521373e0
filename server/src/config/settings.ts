import { join } from 'node:path';
import type { CoreOptions, LogLimits, TmuxServer } from '../core.ts';
import { type ApiProxySettings, apiProxySettings } from './api-proxy.ts';
import { type AttachSettings, attachSettings } from './attach.ts';
import { type BackupSettings, backupSettings } from './backup.ts';
import type { TlsFiles } from './certificate.ts';
import { type ChatSettings, chatsSettings } from './chats.ts';
import { readConfigFile } from './config-file.ts';
import { expandPath, findHome } from './home.ts';
import { type LaunchSettings, launchSettings } from './launch.ts';
import { type LogFormat, type MemorySettings, memorySettings } from './monitoring.ts';
import { type NotifySettings, notifySettings } from './notify.ts';
import { type ProxyLogin, proxyLogin } from './proxy-login.ts';
import { type Config, configSchema, tokenSchema } from './schema.ts';
import { readSecret } from './secret-file.ts';
import { chooseRemotes, chooseServers } from './servers.ts';
import { type UsageSettings, usageSettings } from './usage.ts';
import { type WorkspaceSettings, workspaceSettings } from './workspaces.ts';

const MEGABYTE = 1024 * 1024;
const DAY_MS = 24 * 60 * 60 * 1000;

/** The settings that have a variable: BECKON_ and the key in capitals. */
const FROM_ENVIRONMENT = [
  'host',
  'log_format',
  'port',
  'public_url',
  'read_only',
  'tls_cert',
  'tls_key',
  'token',
  'token_file',
] as const;

export interface ServeFlags {
  readonly host?: string;
  readonly port?: string;
  readonly publicUrl?: string;
  readonly tlsCert?: string;
  readonly tlsKey?: string;
  readonly readOnly?: boolean;
  readonly tmuxSocket?: readonly string[];
  readonly demo?: boolean;
}

export interface Settings {
  readonly home: string;
  readonly host: string;
  readonly port: number;
  /** Ends in a slash. */
  readonly publicUrl: string | undefined;
  readonly allowedHosts: readonly string[];
  readonly tls: TlsFiles | undefined;
  /** The owner's token, if the user chose one. */
  readonly token: string | undefined;
  readonly proxyLogin: ProxyLogin | undefined;
  readonly readOnly: boolean;
  readonly input: CoreOptions['input'];
  readonly ignore: readonly string[];
  readonly logs: LogLimits;
  readonly logFormat: LogFormat;
  readonly memory: MemorySettings;
  readonly attach: AttachSettings;
  readonly backup: BackupSettings;
  readonly notify: NotifySettings;
  readonly launch: LaunchSettings;
  readonly workspaces: WorkspaceSettings;
  readonly chats: ChatSettings;
  readonly usage: UsageSettings;
  readonly apiProxy: ApiProxySettings;
  /** Those of this machine. */
  readonly servers: readonly TmuxServer[];
  readonly remotes: CoreOptions['remotes'];
  readonly demo: boolean;
}

/** Flags beat the environment, which beats config.yaml. Throws when any of them is faulty. */
export function loadSettings(flags: ServeFlags, env: NodeJS.ProcessEnv = process.env): Settings {
  const home = findHome(env);
  const file = readConfigFile(join(home, 'config.yaml'));
  const variables = readEnvironment(env);
  const given = { ...variables, ...readFlags(flags) };
  const config = { ...file.config, ...given };
  const demo = flags.demo ?? false;
  const servers = chooseServers({ socketFlags: flags.tmuxSocket ?? [], demo, file, home });
  return {
    home,
    host: config.host ?? '127.0.0.1',
    port: config.port ?? 4380,
    publicUrl: config.public_url,
    allowedHosts: config.allowed_hosts ?? [],
    tls: tlsFiles(given, file.config, home),
    token:
      readToken(variables, process.cwd(), 'BECKON_TOKEN_FILE') ??
      readToken(file.config, home, file.where(['token_file'])),
    proxyLogin: proxyLogin(file, home),
    readOnly: config.read_only ?? false,
    input: config.input ?? 'all',
    ignore: config.ignore ?? [],
    logs: logLimits(config.logs),
    logFormat: config.log_format ?? 'auto',
    memory: memorySettings(config.memory),
    attach: attachSettings(config.attach, home),
    backup: backupSettings(config.backup, home),
    notify: notifySettings(config.notify),
    launch: launchSettings(config),
    workspaces: workspaceSettings(config.workspaces),
    chats: chatsSettings(file, home),
    usage: usageSettings(file, home),
    apiProxy: apiProxySettings(file, home, env),
    servers,
    remotes: servers.length > 0 ? chooseRemotes(file, servers) : [],
    demo,
  };
}

function readEnvironment(env: NodeJS.ProcessEnv): Config {
  const variableOf = (key: string) => `BECKON_${key.toUpperCase()}`;
  const values = FROM_ENVIRONMENT.map((key) => [key, env[variableOf(key)] || undefined]);
  return readLayer(Object.fromEntries(values), variableOf);
}

function readFlags({ host, port, publicUrl, tlsCert, tlsKey, readOnly }: ServeFlags): Config {
  const values = {
    host,
    port,
    public_url: publicUrl,
    tls_cert: tlsCert,
    tls_key: tlsKey,
    read_only: readOnly?.toString(),
  };
  return readLayer(values, (key) => `--${key.replaceAll('_', '-')}`);
}

function readLayer(values: Record<string, string | undefined>, nameOf: (key: string) => string): Config {
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  const result = configSchema.safeParse(Object.fromEntries(given));
  if (result.success) return result.data;
  const faults = result.error.issues.map(({ path, message }) => `${nameOf(String(path[0]))}: ${message}`);
  throw new Error(faults.join('\n'));
}

function readToken({ token, token_file }: Config, base: string, where: string): string | undefined {
  return token_file === undefined ? token : readSecret({ path: token_file, base, where }, tokenSchema);
}

function tlsFiles(given: Config, stored: Config, home: string): TlsFiles | undefined {
  const [cert, key] = (['tls_cert', 'tls_key'] as const).map((name) => {
    const path = given[name] ?? stored[name];
    return path && expandPath(path, given[name] ? process.cwd() : home);
  });
  if (cert && key) return { cert, key };
  if (cert) throw new Error('A TLS certificate needs its key: give --tls-key, or tls_key in config.yaml.');
  if (key) throw new Error('A TLS key needs its certificate: give --tls-cert, or tls_cert in config.yaml.');
  return undefined;
}

function logLimits({ keep = 14 * DAY_MS, terminals = false, ...sizes }: Config['logs'] = {}): LogLimits {
  return {
    keepMs: keep,
    terminals,
    maxBytesPerPane: Math.ceil((sizes.max_mb_per_pane ?? 50) * MEGABYTE),
    maxBytesTotal: Math.ceil((sizes.max_mb_total ?? 1024) * MEGABYTE),
  };
}
