import type { Pairing } from '@beckon/shared/protocol/access';
import type { HttpsWay } from '@beckon/shared/protocol/https';
import { renderUnicodeCompact } from 'uqr';
import { isLoopback } from '../access/addresses.ts';
import { duration } from './output.ts';

/** Light blocks on black, whatever the terminal's theme: many scanners cannot read an inverted code. */
const QR_COLOURS = '\x1b[97;40m';
const RESET = '\x1b[0m';

/**
 * A pairing as the terminal shows it. The redaction of pane logs knows these three shapes, so that a device
 * which may only look cannot lift a pairing from a watched pane: keep the two in step.
 */
export function pairingText({ code, url, expires_at }: Pairing): string {
  const lifetime = duration(Date.parse(expires_at) - Date.now() + 30_000);
  const lines = [
    ...qrRows(url),
    `To pair a device, open this link or type the code. It works once, within ${lifetime}.`,
    `  Link: ${url}`,
    `  Code: ${code}`,
  ];
  if (isLoopback(new URL(url).host)) lines.push('That address works on this machine only.');
  return lines.join('\n');
}

export function needsHttps({ url }: Pairing): boolean {
  return url.startsWith('http:');
}

/** The first of the ways, which is the shortest. */
export function httpsText([way]: readonly HttpsWay[]): string {
  const need = 'A phone needs HTTPS to start offline and to be notified.';
  if (!way || way.state === 'missing') {
    return `${need}\nPut Tailscale Serve or Caddy in front and set --public-url, or give --tls-cert and --tls-key.`;
  }
  const commands = way.commands.map((command) => `  ${command}`);
  return [`${need} The shortest way here is ${way.name}.`, way.note, ...commands].join('\n');
}

function qrRows(url: string): string[] {
  const rows = renderUnicodeCompact(url, { border: 2 }).split('\n');
  return process.stdout.isTTY ? rows.map((row) => QR_COLOURS + row + RESET) : rows;
}
