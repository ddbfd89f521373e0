import { labelOf } from '@beckon/shared/ui/pane-words';
import * as vscode from 'vscode';
import type { Connection } from './connection.ts';

const MAX_NAMED = 10;
/** Left of passing messages, which would push it from under the pointer. */
const PRIORITY = 1;

/** The number of open questions. While the relay cannot be heard, no number is claimed. */
export function showCount(connection: Connection): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('waiting', vscode.StatusBarAlignment.Left, PRIORITY);
  item.name = 'Beckon';
  item.command = 'beckon.answer';
  let shown = '';

  function draw(): void {
    const { trouble } = connection;
    const questions = trouble ? [] : connection.questions;
    const names = questions.slice(0, MAX_NAMED).map(labelOf).join(', ');
    const count = questions.length > 0 ? `$(bell-dot) ${questions.length} waiting` : '$(check) Beckon';
    const text = trouble ? '$(debug-disconnect) Beckon' : count;
    const tooltip = trouble ?? (names ? `Waiting: ${names}` : 'No open questions');
    if (shown === text + tooltip) return;
    shown = text + tooltip;
    const backgroundColor = names ? new vscode.ThemeColor('statusBarItem.warningBackground') : undefined;
    Object.assign(item, { text, tooltip, backgroundColor });
  }

  draw();
  item.show();
  return vscode.Disposable.from(item, connection.onDidChange(draw));
}
