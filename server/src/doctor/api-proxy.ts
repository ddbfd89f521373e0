import type { ProxiedProvider } from '@beckon/shared/protocol/api-proxy';
import { age } from '../cli/output.ts';
import type { Settings } from '../config/settings.ts';
import { failure, ok, skip, type Verdict, warning } from './finding.ts';

const GIVE_KEY =
  "Set it where the relay starts, or use key_file: the service does not have your shell's variables.";

/** Judges by the calls that were made, and sends nothing to a provider. */
export function checkApiProxy(
  { apiProxy }: Settings,
  running: readonly ProxiedProvider[] | undefined,
): Verdict[] {
  if (!running) {
    return apiProxy.providers.map(({ name, fault }) =>
      fault
        ? warning(`The variable that api_proxy.${name}.key_env names holds no key in this shell.`, GIVE_KEY)
        : skip(`${name}: it needs a running relay.`),
    );
  }
  const unstarted = apiProxy.providers.filter(({ name }) => !running.some((one) => one.name === name));
  return [
    ...running.flatMap(verdictsOn),
    ...unstarted.map(({ name }) =>
      warning(`The relay was started without api_proxy.${name}.`, 'Restart it.'),
    ),
  ];
}

function verdictsOn({
  name,
  host,
  key_fault,
  unreached,
  key_refused_at,
  answered_at,
}: ProxiedProvider): Verdict[] {
  const faults: Verdict[] = [];
  if (key_fault) faults.push(failure(key_fault, GIVE_KEY));
  if (unreached) {
    const fix = `Check api_proxy.${name}.upstream, and that this machine reaches it. The next answer ends this fault.`;
    faults.push(failure(`${name}, ${age(unreached.at)} ago: ${unreached.message}`, fix));
  }
  if (key_refused_at) {
    const fix = `Give api_proxy.${name} a valid key, and restart the relay.`;
    faults.push(
      failure(`${name}, ${age(key_refused_at)} ago: ${host} refused the key that Beckon holds.`, fix),
    );
  }
  if (faults.length > 0) return faults;
  if (answered_at) return [ok(`${name}: ${host} last answered ${age(answered_at)} ago.`)];
  return [skip(`${name}: no call has gone to ${host} since the relay started.`)];
}
