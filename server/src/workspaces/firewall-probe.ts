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
/** The knock got through. */
const ANSWERED = ['open', 'ECONNREFUSED'];

/** Whether the rules hold for one workspace. Trying from inside needs no root. */
export class FirewallProbe {
  state: Workspace['firewall'] = 'unknown';
  triedAt = 0;
  readonly #engine: Engine;
  readonly #record: WorkspaceRecord;
  readonly #changed: () => void;
  #running: Promise<void> = Promise.resolve();
  #next: Promise<void> | undefined;

  constructor(engine: Engine, record: WorkspaceRecord, changed: () => void) {
    this.#engine = engine;
    this.#record = record;
    this.#changed = changed;
  }

  /** One try runs at a time. All who ask meanwhile share the next, so that no answer is older than its question. */
  run(): Promise<void> {
    this.triedAt = Date.now();
    this.#next ??= this.#running.then(() => {
      this.#next = undefined;
      this.#running = this.#knock();
      return this.#running;
    });
    return this.#next;
  }

  /** At the host for the chain INPUT, and at the proxy for DOCKER-USER. */
  async #knock(): Promise<void> {
    const { gateway, proxy } = addressesOf(this.#record);
    const state = await this.#engine
      .run(['exec', containerOf(this.#record), 'node', '-e', KNOCK, gateway, proxy])
      .then(stateAfter, () => 'unknown' as const);
    if (state !== this.state) this.#changed();
    this.state = state;
  }
}

/** The host is always there. A proxy that has stopped cannot be knocked at, which says nothing of the rules. */
function stateAfter(knocks: string): Workspace['firewall'] {
  const [atHost, atProxy = ''] = knocks.split(' ');
  if (atHost !== REFUSED_BY_RULE || ANSWERED.includes(atProxy)) return 'missing';
  return atProxy === REFUSED_BY_RULE ? 'applied' : 'unknown';
}
