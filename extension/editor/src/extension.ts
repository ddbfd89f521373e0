import { messageOf } from '@beckon/shared/client/errors';
import * as vscode from 'vscode';
import { AgentRuns } from './agent-runs.ts';
import { answerQuestion } from './answer.ts';
import { Connection } from './connection.ts';
import { followJumps } from './jump-back.ts';
import { pair, unpair } from './pairing.ts';
import { withoutLinks } from './plain-text.ts';
import { type BeckonApi, sdkFor } from './sdk.ts';
import { showCount } from './status-bar.ts';

let runs: AgentRuns | undefined;

/** What it gives is the extension's `exports`. */
export async function activate({ secrets, subscriptions }: vscode.ExtensionContext): Promise<BeckonApi> {
  const connection = new Connection(secrets);
  await connection.open();
  const sdk = sdkFor(connection);
  runs = new AgentRuns(sdk);
  subscriptions.push(
    connection,
    showCount(connection),
    followJumps(connection),
    ...runs.follow(),
    command('beckon.answer', () => answerQuestion(connection)),
    command('beckon.pair', () => pair(connection)),
    command('beckon.unpair', () => unpair(connection)),
  );
  return sdk;
}

export async function deactivate(): Promise<void> {
  await runs?.endAll();
}

function command(name: string, run: () => Promise<void>): vscode.Disposable {
  const report = (error: unknown) => void vscode.window.showErrorMessage(withoutLinks(messageOf(error)));
  return vscode.commands.registerCommand(name, () => run().catch(report));
}
