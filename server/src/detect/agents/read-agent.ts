import { type DialogFrame, findOverlayDialog } from '../dialogs/frame.ts';
import { readDialog } from '../dialogs/read-dialog.ts';
import { waitingOn } from '../question.ts';
import type { Composer, Observation, Reading, RowRange } from '../reading.ts';
import { findBarredComposer } from '../shapes/barred-composer.ts';
import { type FoundComposer, findComposer, findOpenComposer } from '../shapes/composer.ts';
import { isShellPrompt, startsWithSign } from '../shapes/shell-prompt.ts';
import type { Layout } from '../text/layout.ts';
import { readActivity } from './activity.ts';
import type { Adapter } from './adapter.ts';
import { readCommandBox } from './command-box.ts';
import { findDialogFrame } from './dialog-frame.ts';
import { readMessageMarker } from './message-marker.ts';
import { firstGroup, lastUserMessage, splitTranscript } from './transcript.ts';

/** Reads the agent's composer or dialog, if one is on screen and the agent is still there to take keys. */
export function readAgent(adapter: Adapter, observation: Observation, drawn: Layout): Reading | undefined {
  // Agents keep their terminal raw, so in line mode these are the remains of one.
  if (observation.tty.canonical) return undefined;
  const agent = describeAgent(adapter, observation);
  const overlay = findOverlayDialog(observation.screen, adapter.dialog.pointers);
  if (overlay) return { ...agent, ...asksInDialog(adapter, overlay) };

  const layout = withParkedCursor(adapter, drawn);
  const found = findAgentComposer(adapter, layout);
  const frame = findDialogFrame(adapter, layout, found?.rows);
  const composer = frame && !frame.behindComposer ? undefined : found;
  const live = composer?.rows ?? frame?.control.rows;
  if (!live || (!isNamed(adapter, observation) && hasExited(observation, live))) return undefined;

  const transcript = layout.rows.slice(0, frame?.above[0]?.y ?? live.top);
  const entries = splitTranscript(adapter, transcript, layout.cols);
  const footer = composer ? composer.footer.map((row) => row.text).join('\n') : '';
  const draft = composer && draftOf(adapter, composer);
  const shared = {
    ...agent,
    composer: composer && describeComposer(adapter, composer.rows, draft),
    lastMessage: lastUserMessage(adapter, entries, layout.cols),
    model:
      firstGroup(adapter.footer.model, footer) ??
      transcript.map((row) => firstGroup(adapter.transcript.model, row.text)).findLast(Boolean),
    permissionMode: firstGroup(adapter.footer.permission_mode, footer),
  };
  if (frame) return { ...shared, ...asksInDialog(adapter, frame), ...(draft && { draft }) };

  const box = readCommandBox(adapter, transcript);
  if (box) {
    const why = { rule: `${adapter.name}: command_box`, rows: box.asking?.question.rows };
    const state = box.asking ? waitingOn(box.asking) : quietCommand(box.reveal);
    return { ...shared, ...state, why, ...(box.isFocused && { composer: undefined }) };
  }

  const activity = readActivity(adapter, { entries, footer, title: observation.title, cols: layout.cols });
  const question = activity.status === 'idle' ? readMessageMarker(entries, live, layout.cols) : undefined;
  if (!question) return { ...shared, ...activity, why: { rows: live, ...activity.why }, draft };
  const why = { rule: `${adapter.name}: marker in the last message`, rows: question.rows };
  return { ...shared, ...waitingOn({ question, draft }), why };
}

/** Whether the process in the foreground is the agent itself. */
export function isNamed({ recognise }: Adapter, { command, script = command }: Observation): boolean {
  return recognise.command.test(command) || recognise.command.test(script);
}

export function describeAgent(
  adapter: Adapter,
  { title }: Observation,
): Pick<Reading, 'agent' | 'title' | 'interruptKeys'> {
  const decoration = new RegExp(adapter.title.decoration.source, 'gu');
  return {
    agent: adapter.name,
    title: title.trim().replace(decoration, '').trim(),
    interruptKeys: adapter.interrupt_keys,
  };
}

/** Agents that draw their own cursor leave the hidden one in the field that has the focus. */
function withParkedCursor({ dialog }: Adapter, layout: Layout): Layout {
  const isParked = dialog.fields === 'in_place' && layout.cursor.x > 0;
  return isParked ? { ...layout, cursor: { ...layout.cursor, visible: true } } : layout;
}

function asksInDialog(adapter: Adapter, frame: DialogFrame): Omit<Reading, 'agent'> {
  const asking = readDialog(adapter.dialog, frame);
  const rule = `${adapter.name}: dialog (${frame.control.kind}, edge: ${frame.edge})`;
  return { ...waitingOn(asking), why: { rule, rows: asking.question.rows } };
}

function quietCommand(reveal: Reading['reveal']): Omit<Reading, 'agent'> {
  return {
    status: 'running',
    detail: 'possibly_waiting',
    summary: 'Its command may be waiting for input',
    reveal,
  };
}

function findAgentComposer({ composer, transcript }: Adapter, layout: Layout): FoundComposer | undefined {
  if (composer.shape === 'barred') return findBarredComposer(layout);
  const signs = [...composer.signs, ...composer.mode_signs];
  const ruled = findComposer(layout, signs);
  const open = composer.shape === 'open' ? findOpenComposer(layout, signs, composer.placeholder) : undefined;
  const lowest = open && open.rows.top > (ruled?.rows.bottom ?? -1) ? open : ruled;
  // Some agents draw a sent message just as they draw the composer.
  const isSent = lowest?.footer.some((row) => row.depth > 0 || transcript.turn_end.test(row.text));
  return isSent && !lowest?.hasCursor ? undefined : lowest;
}

function describeComposer({ composer }: Adapter, rows: RowRange, draft = ''): Composer {
  return {
    rows,
    holdsPaste: composer.paste.test(draft),
    enterPauseMs: composer.enter_pause_ms,
    modeStays: composer.mode_stays,
    stashKey: composer.stash_key,
  };
}

/** An agent that ended or was killed leaves its last frame and its title, with a shell's prompt over or under it. */
function hasExited({ screen }: Observation, live: RowRange): boolean {
  const { rows, cursor } = screen;
  const isPromptAt = (y: number): boolean => isShellPrompt(rows[y]?.text ?? '');
  if (
    rows.some((_, y) => y > live.top && y <= cursor.y && !/^[#\s]/.test(rows[y]?.text ?? '') && isPromptAt(y))
  )
    return true;
  if (cursor.y <= live.bottom) return false;
  const text = rows[cursor.y]?.text ?? '';
  return isPromptAt(cursor.y) || startsWithSign(text) || (cursor.visible && /^\S/.test(text));
}

function draftOf({ composer }: Adapter, { sign, draft }: FoundComposer): string | undefined {
  const typed = composer.placeholder.test(draft) ? '' : draft;
  return (composer.mode_signs.includes(sign) ? sign + typed : typed) || undefined;
}
