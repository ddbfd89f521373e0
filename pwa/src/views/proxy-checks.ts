import type { ProxiedProvider } from '@beckon/shared/protocol/api-proxy';
import { clockTime } from '@beckon/shared/ui/times';
import type { Check } from './hooks-check.ts';

const NAMES: Readonly<Record<string, string>> = { anthropic: 'Anthropic', openai: 'OpenAI' };
const OFF: Check = {
  ok: undefined,
  title: 'No API proxy',
  detail:
    'Usage is counted without it. Set “api_proxy” in config.yaml to keep the real key from the agents, and to refuse calls past a budget.',
};

/** A row for each provider, judged by the calls that were made. */
export function proxyChecks(providers: readonly ProxiedProvider[]): Check[] {
  return providers.length > 0 ? providers.map(providerCheck) : [OFF];
}

function providerCheck(provider: ProxiedProvider): Check {
  const { name, host, answered_at: answeredAt } = provider;
  const title = `API proxy for ${NAMES[name] ?? name}`;
  const fault = faultOf(provider);
  if (fault) return { ok: false, title, detail: fault };
  return answeredAt
    ? { ok: true, title, detail: `${host} last answered at ${clockTime(answeredAt)}.` }
    : { ok: undefined, title, detail: `No call has gone to ${host} since the relay started.` };
}

function faultOf({ name, host, key_fault, unreached, key_refused_at }: ProxiedProvider): string | undefined {
  if (key_fault) return key_fault;
  if (unreached) return `${clockTime(unreached.at)}: ${unreached.message}`;
  if (!key_refused_at) return undefined;
  return `${host} refused the key that Beckon holds. Give api_proxy.${name} a valid one, and restart the relay.`;
}
