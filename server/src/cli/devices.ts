import type { Device } from '@beckon/shared/protocol/access';
import { age, printable, printJson } from './output.ts';
import { callRelay } from './relay-client.ts';
import { printTable } from './table.ts';

export async function listDevices({ json }: { json?: boolean }): Promise<void> {
  const devices = await callRelay<Device[]>('devices');
  if (json) printJson(devices);
  else if (devices.length === 0) console.log('No device is paired. `beckon pair` pairs one.');
  else printTable([['ID', 'MAY', 'PAIRED', 'LAST SEEN', 'NAME'], ...devices.map(rowOf)]);
}

export async function revokeDevice(idOrName: string): Promise<void> {
  const devices = await callRelay<Device[]>('devices');
  const device = devices.find(({ id }) => id === idOrName) ?? devices.find(({ name }) => name === idOrName);
  if (!device) throw new Error(`No device has the id or name "${idOrName}". \`beckon devices\` lists them.`);
  await callRelay(`devices/${device.id}`, { method: 'DELETE' });
  console.log(`Revoked ${printable(device.name)}.`);
}

function rowOf({ id, scope, paired_at, last_seen_at, name }: Device): string[] {
  return [id, scope, `${age(paired_at)} ago`, last_seen_at ? `${age(last_seen_at)} ago` : 'never', name];
}
