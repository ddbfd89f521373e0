import type { IssuedProxyKey } from '@beckon/shared/protocol/api-proxy';
import type { Pane } from '@beckon/shared/protocol/pane';
import type { ApiProxySettings, ProviderName, ProviderSettings } from '../config/api-proxy.ts';
import type { ModelProxy, ProxiedLaunch, ProxyHandover } from '../launch/model-proxy.ts';
import { providerOfSession } from './codex-sessions.ts';
import { KEY_HEADER } from './headers.ts';
import type { Keys } from './keys.ts';

const KEY_VARIABLE = 'BECKON_PROXY_KEY';
/** Any other agent is told of every provider. */
const PROVIDER_OF = new Map<string, ProviderName>([
  ['claude', 'anthropic'],
  ['codex', 'openai'],
]);
/** What the providers' SDKs read. Given ANTHROPIC_API_KEY, Claude Code would ask whether to use it. */
const VARIABLES = {
  anthropic: { url: 'ANTHROPIC_BASE_URL', key: 'ANTHROPIC_AUTH_TOKEN', headers: 'ANTHROPIC_CUSTOM_HEADERS' },
  openai: { url: 'OPENAI_BASE_URL', key: 'OPENAI_API_KEY', headers: 'OPENAI_CUSTOM_HEADERS' },
};

type Variables = Readonly<Record<string, string>>;

/** The variables and flags that send an agent through the proxy. */
export class Handovers implements ModelProxy {
  readonly #settings: ApiProxySettings;
  readonly #relayUrl: string;
  readonly #keys: Keys;

  constructor(settings: ApiProxySettings, relayUrl: string, keys: Keys) {
    this.#settings = settings;
    this.#relayUrl = relayUrl;
    this.#keys = keys;
  }

  async handOver(launch: ProxiedLaunch): Promise<ProxyHandover> {
    const { id, agent, env, relayUrl = this.#relayUrl } = launch;
    const { providers, agents } = this.#settings;
    // The tmux server may have been started from the same shell as the relay.
    const held = providers.flatMap(({ keyVariable }) => keyVariable ?? []);
    const used = providers.filter(({ name }) => name === (PROVIDER_OF.get(agent) ?? name));
    const isWanted = used.length > 0 && agents.includes(agent.toLowerCase());
    if (!isWanted || (await isBoundElsewhere(launch))) return { words: [], env: {}, unset: held };
    const { secret } = this.#keys.make({ name: id, agent, launch: id });
    return {
      words: agent === 'codex' ? this.#codexWords(relayUrl) : [],
      env: this.#variables(used, secret, env, relayUrl),
      unset: [...held, ...displacedBy(providers)],
    };
  }

  opened(id: string, { uid, session }: Pane): void {
    this.#keys.place(id, uid, session);
  }

  byHand(secret: string): Pick<IssuedProxyKey, 'env' | 'unset' | 'codex_args'> {
    const { providers } = this.#settings;
    const env = this.#variables(providers, secret, {}, this.#relayUrl);
    const unset = displacedBy(providers).filter((name) => !(name in env));
    return { env, unset, codex_args: this.#codexWords(this.#relayUrl) };
  }

  #variables(
    providers: readonly ProviderSettings[],
    secret: string,
    own: Variables,
    relayUrl: string,
  ): Variables {
    const pairs = providers.flatMap(({ name, holdsKey }) => {
      const { url, key, headers } = VARIABLES[name];
      const lines = [own[headers], `${KEY_HEADER}: ${secret}`].filter(Boolean).join('\n');
      return [[url, urlOf(name, relayUrl)], holdsKey ? [key, secret] : [headers, lines]];
    });
    return { ...Object.fromEntries(pairs), [KEY_VARIABLE]: secret };
  }

  /** Values are TOML, which reads these as JSON writes them. The key goes by name, out of the process list. */
  #codexWords(relayUrl: string): string[] {
    const provider = this.#settings.providers.find(({ name }) => name === 'openai');
    if (!provider) return [];
    const login = provider.holdsKey
      ? { requires_openai_auth: false, env_key: KEY_VARIABLE }
      : { requires_openai_auth: true, [`env_http_headers.${KEY_HEADER}`]: KEY_VARIABLE };
    const fields = Object.entries({ name: 'Beckon', base_url: urlOf('openai', relayUrl), ...login });
    const settings = fields.map(([name, value]) => `model_providers.beckon.${name}=${JSON.stringify(value)}`);
    return ['model_provider="beckon"', ...settings].flatMap((setting) => ['--config', setting]);
  }
}

function urlOf(name: ProviderName, relayUrl: string): string {
  return `${relayUrl}proxy/${name}${name === 'openai' ? '/v1' : ''}`;
}

/** A session of Codex keeps the provider that it began with. Told of another, Codex will not resume it. */
async function isBoundElsewhere({ agent, resumed, env }: ProxiedLaunch): Promise<boolean> {
  if (agent !== 'codex' || !resumed) return false;
  const provider = await providerOfSession(resumed, env.CODEX_HOME ?? process.env.CODEX_HOME);
  return provider !== undefined && provider !== 'beckon';
}

/** Where an agent would otherwise find a real key. */
function displacedBy(providers: readonly ProviderSettings[]): string[] {
  return providers.filter(({ holdsKey }) => holdsKey).map(({ name }) => `${name.toUpperCase()}_API_KEY`);
}
