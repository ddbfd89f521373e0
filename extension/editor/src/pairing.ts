import { hostname } from 'node:os';
import { revokeOwnDevice } from '@beckon/shared/client/device';
import { parsePairingLink } from '@beckon/shared/client/pairing-link';
import { RelayClient } from '@beckon/shared/client/relay-client';
import * as vscode from 'vscode';
import type { Connection } from './connection.ts';

export async function pair(connection: Connection): Promise<void> {
  const pasted = await vscode.window.showInputBox({
    title: 'Pair with Beckon',
    prompt: 'Paste the link that "beckon pair" prints, or one from Settings in the app.',
    ignoreFocusOut: true,
  });
  if (pasted === undefined) return;
  const { base: url, code } = parsePairingLink(pasted);
  const name = `${vscode.env.appName} on ${hostname()}`.slice(0, 100);
  const { token } = await new RelayClient(url).redeem({ code, name });
  const replaced = connection.paired && connection.client;
  await connection.keep({ url, token });
  void vscode.window.showInformationMessage(`Paired with ${new URL(url).host}.`);
  // Its relay may be gone for good.
  if (replaced) await revokeOwnDevice(replaced).catch(() => {});
}

export async function unpair(connection: Connection): Promise<void> {
  const { paired, client } = connection;
  if (!paired)
    return void vscode.window.showInformationMessage('Not paired. Beckon uses the relay on this machine.');
  await connection.keep(undefined);
  try {
    await revokeOwnDevice(client);
    void vscode.window.showInformationMessage('Unpaired.');
  } catch {
    void vscode.window.showWarningMessage(
      'Unpaired, but the relay could not be told. Revoke this editor in its Settings.',
    );
  }
}
