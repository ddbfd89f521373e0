import * as sdk from '@beckon/shared/sdk/index';
import * as vscode from 'vscode';
import { type Connection, localHome } from './connection.ts';

/** The SDK, with this window's relay and folder as its defaults. */
export type BeckonApi = Pick<typeof sdk, 'ask' | 'Session' | 'BeckonError'>;

export function sdkFor(connection: Connection): BeckonApi {
  function withDefaults(options: sdk.SessionOptions = {}): sdk.SessionOptions {
    const repoPath = options.repoPath ?? vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? '';
    // The token must not follow a caller to another address.
    const namesRelay = options.url || options.home || options.token;
    const relay = namesRelay ? {} : (connection.paired ?? { home: localHome() });
    return { source: vscode.env.appName, ...options, ...relay, repoPath };
  }

  return {
    BeckonError: sdk.BeckonError,
    ask: (question, options) => sdk.ask(question, withDefaults(options)),
    Session: class extends sdk.Session {
      constructor(options?: sdk.SessionOptions) {
        super(withDefaults(options));
      }
    },
  };
}
