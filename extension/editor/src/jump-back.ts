import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { withQuery } from '@beckon/shared/client/relay-client';
import type { EditorWindow, Focus } from '@beckon/shared/protocol/desk';
import * as vscode from 'vscode';
import type { Connection } from './connection.ts';

/** Longer than the relay holds the request. */
const WAIT_TIMEOUT_MS = 40_000;
const RETRY_MS = 5000;
const MAX_TERMINALS = 200;
const FOCUS_WINDOW = 'workbench.action.focusWindow';

/** Tells the relay which terminals this window has, and shows the one that "Open terminal" wants. */
export function followJumps(connection: Connection): vscode.Disposable {
  const terminals = new Map<number, vscode.Terminal>();
  let listening = new AbortController();
  let link = connection.link;

  function listenAnew(): void {
    listening.abort();
    listening = new AbortController();
    if (link === 'live' && terminals.size > 0) void listen(connection, terminals, listening.signal);
  }

  async function add(terminal: vscode.Terminal): Promise<void> {
    const pid = await terminal.processId;
    if (!pid || pid < 0 || terminal.exitStatus) return;
    terminals.set(pid, terminal);
    listenAnew();
  }

  function remove(closed: vscode.Terminal): void {
    for (const [pid, terminal] of terminals) if (terminal === closed) terminals.delete(pid);
    listenAnew();
  }

  function followLink(): void {
    if (link === connection.link) return;
    link = connection.link;
    listenAnew();
  }

  for (const terminal of vscode.window.terminals) void add(terminal);
  return vscode.Disposable.from(
    vscode.window.onDidOpenTerminal(add),
    vscode.window.onDidCloseTerminal(remove),
    connection.onDidChange(followLink),
    { dispose: () => listening.abort() },
  );
}

async function listen(
  { client }: Connection,
  terminals: ReadonlyMap<number, vscode.Terminal>,
  signal: AbortSignal,
): Promise<void> {
  const pids = [...terminals.keys()].slice(-MAX_TERMINALS).join(',');
  const window: EditorWindow = { machine: hostname(), program: vscode.env.appName, terminals: pids };
  const path = withQuery('desk/focus', window);
  while (!signal.aborted) {
    try {
      const wanted = await client
        .until(signal)
        .call<Focus | undefined>('GET', path, undefined, WAIT_TIMEOUT_MS);
      const terminal = wanted && terminals.get(wanted.pid);
      terminal?.show();
      if (terminal) raiseWindow().catch(console.error);
    } catch {
      await sleep(RETRY_MS, undefined, { signal }).catch(() => {});
    }
  }
}

/** A page cannot raise its own tab. Without the command, a desktop editor raises the window whose folder is opened again. */
async function raiseWindow(): Promise<void> {
  if (vscode.env.uiKind !== vscode.UIKind.Desktop || vscode.window.state.focused) return;
  const { executeCommand, getCommands } = vscode.commands;
  const opened = vscode.workspace.workspaceFile ?? vscode.workspace.workspaceFolders?.[0]?.uri;
  if ((await getCommands()).includes(FOCUS_WINDOW)) await executeCommand(FOCUS_WINDOW);
  // Any other choice could load the folder over another window's work.
  else if (opened) await executeCommand('vscode.openFolder', opened, { forceNewWindow: true });
}
