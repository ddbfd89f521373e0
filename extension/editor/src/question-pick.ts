import type { OptionDetail, Pane } from '@beckon/shared/protocol/pane';
import { type Answer, yesWord } from '@beckon/shared/ui/answer';
import { joinDistinct, labelOf, revealHidden } from '@beckon/shared/ui/pane-words';
import * as vscode from 'vscode';
import { rowsOf, withoutIcons, withoutLinks } from './plain-text.ts';

/** What the person chose: an answer, or to go to the terminal. Undefined if they backed out. */
export type Choice = Answer | 'terminal' | undefined;

interface Item extends vscode.QuickPickItem {
  /** Left out for a row that is only there to be read. */
  readonly choose?: () => Choice | Promise<Choice>;
}

/** Shows the question and all that it is about, with the answers below. So a stray Enter answers nothing. */
export async function pickAnswer(pane: Pane): Promise<Choice> {
  const picker = vscode.window.createQuickPick<Item>();
  picker.title = titleOf(pane);
  picker.placeholder = 'Choose an answer';
  picker.ignoreFocusOut = true;
  picker.items = [
    ...readingRows(pane),
    separator('Answer'),
    ...answerItems(pane),
    separator(''),
    { label: '$(terminal) Open terminal', choose: () => 'terminal' },
  ];
  const chosen = await new Promise<Item | undefined>((resolve) => {
    picker.onDidAccept(() => picker.selectedItems[0]?.choose && resolve(picker.selectedItems[0]));
    picker.onDidHide(() => resolve(undefined));
    picker.show();
  });
  picker.dispose();
  return chosen?.choose?.();
}

function titleOf(pane: Pane): string {
  return revealHidden(joinDistinct([labelOf(pane), pane.branch, pane.step]));
}

function promptOf({ prompt }: Pane): string {
  return prompt || 'The program is waiting for an answer.';
}

function separator(label: string): Item {
  return { label, kind: vscode.QuickPickItemKind.Separator };
}

function readingRows(pane: Pane): Item[] {
  const row = (label: string): Item => ({ label, alwaysShow: true });
  const rows = (text: string) => rowsOf(text).map(withoutIcons).map(row);
  const isCut = pane.partial || pane.reveal;
  return [
    ...(isCut ? [row('$(warning) Part of this is hidden on the screen.')] : []),
    ...rows(promptOf(pane)),
    ...(pane.context ? [separator(''), ...rows(pane.context)] : []),
  ];
}

function answerItems(pane: Pane): Item[] {
  if (pane.input_type === 'text') {
    const write = async (): Promise<Choice> => {
      const value = await askForText(pane, promptOf(pane));
      return value === undefined ? undefined : { type: 'text', value };
    };
    return [{ label: `$(edit) ${pane.secret ? 'Type the secret…' : 'Write an answer…'}`, choose: write }];
  }
  if (pane.input_type === 'confirm') {
    const yes: Item = {
      label: `$(check) ${yesWord(pane)}`,
      choose: () => ({ type: 'confirm', value: true }),
    };
    const no: Item = { label: '$(close) Cancel', choose: () => ({ type: 'confirm', value: false }) };
    return pane.pause?.cancel === false ? [yes] : [yes, no];
  }
  if (pane.multi) return [{ label: '$(checklist) Tick the options…', choose: () => pickSeveral(pane) }];
  return optionsOf(pane).flatMap((option) => optionItems(pane, option));
}

type Option = OptionDetail & { readonly label: string; readonly value: number };

function optionsOf({ options = [], option_details: details = [] }: Pane): Option[] {
  return options.map((label, index) => ({ ...details[index], label, value: index + 1 }));
}

/** The label's rest goes below it, with the description. */
function wordsOf({ label, value, description, lasting }: Option): vscode.QuickPickItem {
  const [first = '', ...rest] = rowsOf(label);
  const detail = [rest.join(''), description].filter(Boolean).join(' · ');
  return {
    label: `${value}. ${lasting ? '$(pinned) Lasting: ' : ''}${withoutIcons(first)}`,
    detail: detail ? withoutIcons(detail) : undefined,
  };
}

function optionItems(pane: Pane, option: Option): Item[] {
  const { label, value, needs_text: needsText, takes_text: takesText } = option;
  const write = async (): Promise<Choice> => {
    const text = await askForText(pane, label);
    return text === undefined ? undefined : { type: 'choice', value, text };
  };
  const plain: Item = { ...wordsOf(option), choose: () => ({ type: 'choice', value }) };
  const withText: Item = { ...wordsOf(option), description: 'with your words…', choose: write };
  if (needsText) return [withText];
  return takesText ? [plain, withText] : [plain];
}

async function pickSeveral(pane: Pane): Promise<Choice> {
  const items = optionsOf(pane).map((option) => ({ ...wordsOf(option), picked: option.checked, option }));
  const wishes = { title: titleOf(pane), placeHolder: revealHidden(promptOf(pane)), ignoreFocusOut: true };
  const ticked = (await vscode.window.showQuickPick(items, { ...wishes, canPickMany: true }))?.map(
    ({ option }) => option,
  );
  if (!ticked) return undefined;
  const answer: Answer = { type: 'choice', value: ticked.map(({ value }) => value) };
  const open = ticked.find((option) => option.needs_text);
  if (!open) return answer;
  const text = await askForText(pane, open.label);
  return text === undefined ? undefined : { ...answer, text };
}

function askForText(pane: Pane, prompt: string): Thenable<string | undefined> {
  return vscode.window.showInputBox({
    title: titleOf(pane),
    prompt: withoutLinks(prompt),
    password: pane.secret,
    ignoreFocusOut: true,
  });
}
