import { isRefused } from './errors.ts';
import type { RelayClient } from './relay-client.ts';

const SYSTEMS = ['iPhone', 'iPad', 'Android', 'Mac', 'Windows', 'Linux'];
const BROWSERS = { Firefox: 'Firefox', Edg: 'Edge', Chrome: 'Chrome', Safari: 'Safari' };

export async function revokeOwnDevice(client: RelayClient): Promise<void> {
  try {
    const { device } = await client.session();
    if (device) await client.revoke(device.id);
  } catch (error) {
    if (!isRefused(error, 'unauthorized')) throw error;
  }
}

export function deviceName(): string {
  const { userAgent } = navigator;
  const browser = Object.entries(BROWSERS).find(([word]) => userAgent.includes(word))?.[1] ?? 'Browser';
  const system = SYSTEMS.find((word) => userAgent.includes(word));
  return system ? `${browser} on ${system}` : browser;
}
