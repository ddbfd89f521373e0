import type { ConfigFile } from './config-file.ts';
import { keySchema } from './fields.ts';
import { readSecret } from './secret-file.ts';

export const PROVIDER_NAMES = ['anthropic', 'openai'] as const;
export type ProviderName = (typeof PROVIDER_NAMES)[number];

const MEGABYTE = 1024 * 1024;
const USUAL_AGENTS = ['claude', 'codex'];
const USUAL_UPSTREAMS = { anthropic: 'https://api.anthropic.com', openai: 'https://api.openai.com' };

export interface ProviderSettings {
  readonly name: ProviderName;
  /** What stands before `/messages` or `/responses`. */
  readonly root: string;
  /** Beckon is to hold the key. Otherwise each agent brings its own login. */
  readonly holdsKey: boolean;
  readonly key?: string;
  readonly keyVariable?: string;
  /** Why there is no key, although one is to be held. */
  readonly fault?: string;
}

export interface ApiProxySettings {
  /** None while the proxy is off. */
  readonly providers: readonly ProviderSettings[];
  /** Those that are launched through it, in lower case. */
  readonly agents: readonly string[];
  readonly audit: { readonly hasBodies: boolean; readonly maxBytes: number };
}

export function apiProxySettings(file: ConfigFile, home: string, env: NodeJS.ProcessEnv): ApiProxySettings {
  const { agents = USUAL_AGENTS, audit = {}, ...written } = file.config.api_proxy ?? {};
  if (file.config.api_proxy && Object.keys(written).length === 0)
    throw new Error(`${file.where(['api_proxy'])}: name a provider in it, such as "anthropic: on"`);
  const known = [...USUAL_AGENTS, 'gemini', 'opencode', ...Object.keys(file.config.agents ?? {})];
  const stranger = agents.find((agent) => !known.some((name) => name.toLowerCase() === agent.toLowerCase()));
  if (stranger)
    throw new Error(`${file.where(['api_proxy', 'agents'])}: there is no agent ${JSON.stringify(stranger)}`);
  return {
    providers: PROVIDER_NAMES.flatMap((name) => providerSettings(name, file, home, env) ?? []),
    agents: agents.map((agent) => agent.toLowerCase()),
    audit: { hasBodies: audit.bodies ?? false, maxBytes: (audit.max_mb ?? 50) * MEGABYTE },
  };
}

function providerSettings(
  name: ProviderName,
  { config, where }: ConfigFile,
  home: string,
  env: NodeJS.ProcessEnv,
): ProviderSettings | undefined {
  const written = config.api_proxy?.[name];
  if (!written) return undefined;
  const { key, key_file, key_env, upstream = USUAL_UPSTREAMS[name] } = written;
  const provider = { name, root: rootOf(name, upstream), holdsKey: Boolean(key ?? key_file ?? key_env) };
  if (key_env) {
    // Not thrown: a backup reads the settings too, as a child of the relay, and so without the variable.
    const { data, error } = keySchema.safeParse(env[key_env]);
    const cause = env[key_env] ? error?.issues[0]?.message : 'the relay was started without that variable';
    const fault = cause && `api_proxy.${name}.key_env in config.yaml: ${cause}.`;
    return { ...provider, key: data, keyVariable: key_env, fault };
  }
  if (!key_file) return { ...provider, key };
  const file = { path: key_file, base: home, where: where(['api_proxy', name, 'key_file']) };
  return { ...provider, key: readSecret(file, keySchema) };
}

/** As in each provider's SDK, OpenAI's base address holds the version and Anthropic's does not. Both forms are taken. */
function rootOf(name: ProviderName, upstream: string): string {
  const { origin, pathname } = new URL(upstream);
  const path = pathname.replace(/\/+$/, '');
  const isWhole = name === 'openai' ? path !== '' : path.endsWith('/v1');
  return origin + path + (isWhole ? '' : '/v1');
}
