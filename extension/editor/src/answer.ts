import { deliver, leavesOutcomeOpen, triesEndAt } from '@beckon/shared/client/deliver';
import { openAtDesk } from '@beckon/shared/client/desk';
import { messageOf, Refused } from '@beckon/shared/client/errors';
import type { RelayClient } from '@beckon/shared/client/relay-client';
import { newReplyId } from '@beckon/shared/client/reply';
import type { Pane } from '@beckon/shared/protocol/pane';
import { type Answer, answerInWords, writtenPart } from '@beckon/shared/ui/answer';
import { type Fate, fateWords, reasonFor } from '@beckon/shared/ui/fate';
import { labelOf, placeOf } from '@beckon/shared/ui/pane-words';
import * as vscode from 'vscode';
import type { Connection } from './connection.ts';
import { withoutIcons, withoutLinks } from './plain-text.ts';
import { pickAnswer } from './question-pick.ts';

const SUCCESS_SHOWN_MS = 5000;

export async function answerQuestion(connection: Connection): Promise<void> {
  const { trouble, client, questions } = connection;
  if (trouble) return offerPairing(trouble);
  if (questions.length === 0) return void vscode.window.showInformationMessage('No open questions.');
  // From here on it is the question as it was shown, whatever the pane asks by the time of the answer.
  const pane = questions.length === 1 ? questions[0] : await pickQuestion(questions);
  const choice = pane && (await pickAnswer(pane));
  if (!pane || !choice) return;
  if (choice === 'terminal') return openTerminal(client, pane);
  void tellFate(pane, choice, await send(client, pane, choice));
}

async function offerPairing(trouble: string): Promise<void> {
  if (await vscode.window.showWarningMessage(withoutLinks(trouble), 'Pair with a link'))
    await vscode.commands.executeCommand('beckon.pair');
}

async function pickQuestion(questions: readonly Pane[]): Promise<Pane | undefined> {
  const items = questions.map((pane) => ({
    label: withoutIcons(labelOf(pane)),
    description: withoutIcons(placeOf(pane)),
    detail: withoutIcons(pane.prompt ?? '').replace(/\s+/g, ' '),
    pane,
  }));
  const wishes = { title: 'Open questions', placeHolder: 'The oldest first', matchOnDetail: true };
  return (await vscode.window.showQuickPick(items, wishes))?.pane;
}

async function send(client: RelayClient, { uid, prompt_id = '' }: Pane, answer: Answer): Promise<Fate> {
  const request = { ...answer, prompt_id, reply_id: newReplyId() };
  try {
    return await deliver(client, { uid, action: 'answer', request }, triesEndAt('answer', Date.now()));
  } catch (error) {
    if (leavesOutcomeOpen(error)) return { state: 'unknown', reason: messageOf(error) };
    return {
      state: 'refused',
      reason: (error instanceof Refused && reasonFor(error.code)) || messageOf(error),
    };
  }
}

async function tellFate(pane: Pane, answer: Answer, fate: Fate): Promise<void> {
  const { label, detail } = fateWords('answer', fate);
  const what = `${labelOf(pane)}, “${answerInWords(pane, answer)}”`;
  if (fate.state === 'confirmed') {
    vscode.window.setStatusBarMessage(`$(check) ${label}: ${withoutIcons(what)}`, SUCCESS_SHOWN_MS);
    return;
  }
  const cause = fate.state === 'unknown' ? (fate.reason ?? '') : '';
  const written = pane.secret ? undefined : writtenPart(answer);
  // An error with a button stays until it is dealt with, and so does the text.
  const pressed = await vscode.window.showErrorMessage(
    withoutLinks(`${label}: ${what}. ${detail} ${cause}`),
    written ? 'Copy my text' : 'OK',
  );
  if (pressed && written) await vscode.env.clipboard.writeText(written);
}

async function openTerminal(client: RelayClient, { uid }: Pane): Promise<void> {
  const { opened, message, command } = await openAtDesk(client, uid, 'terminal');
  if (opened) return void vscode.window.setStatusBarMessage(withoutIcons(message), SUCCESS_SHOWN_MS);
  const words = withoutLinks(`${message} ${command ?? ''}`);
  const pressed = await vscode.window.showInformationMessage(words, ...(command ? ['Copy command'] : []));
  if (pressed && command) await vscode.env.clipboard.writeText(command);
}
