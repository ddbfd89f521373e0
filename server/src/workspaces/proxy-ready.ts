import { addressesOf } from './blueprint.ts';
import type { Engine } from './engine.ts';
import { containerOf, type WorkspaceRecord } from './record.ts';

const PATIENCE_MS = 30_000;
const WAIT = `
setTimeout(process.exit, ${PATIENCE_MS});
const knock = () => require('net').connect(3128, process.argv[1], process.exit).on('error', () => setTimeout(knock, 200));
knock();
`;

/** Squid takes a moment after its container's start, in which an agent's first call would fail. */
export async function untilProxyListens(engine: Engine, record: WorkspaceRecord): Promise<void> {
  const command = ['exec', containerOf(record), 'node', '-e', WAIT, addressesOf(record).proxy];
  await engine.run(command).catch(() => undefined);
}
