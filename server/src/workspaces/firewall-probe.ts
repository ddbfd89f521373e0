import type { Workspace } from '@beckon/shared/protocol/workspaces';
import { addressesOf } from './blueprint.ts';
import type { Engine } from './engine.ts';
import { containerOf, type WorkspaceRecord } from './record.ts';

/** Knocks at the discard port of each address, and prints how that went. */
const KNOCK = `
const knock = (host) => new Promise((resolve) => {
  require('net').connect({ host, port: 9, timeout: 5000 })
    .on('connect', () => resolve('open')).on('timeout', () => resolve('silent')).on('error', (e) => resolve(e.code));
});
Promise.all(process.argv.slice(1).map(knock)).then((results) => { console.log(results.join(' ')); process.exit(); });
`;
/** How a socket reports the refusal that the rules send. */
const REFUSED_BY_RULE = 'ENOPROTOOPT';

/** Tries from inside, which needs no root: the host for the chain INPUT, and the proxy for DOCKER-USER. */
export async function probeFirewall(engine: Engine, record: WorkspaceRecord): Promise<Workspace['firewall']> {
  const { gateway, proxy } = addressesOf(record);
  try {
    const said = await engine.run(['exec', containerOf(record), 'node', '-e', KNOCK, gateway, proxy]);
    return said === `${REFUSED_BY_RULE} ${REFUSED_BY_RULE}` ? 'applied' : 'missing';
  } catch {
    return 'unknown';
  }
}
