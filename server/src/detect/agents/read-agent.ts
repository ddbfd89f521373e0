import { waitingOn } from '../question.ts';
import type { Observation, Reading } from '../reading.ts';
import { type FoundComposer, findComposer } from '../shapes/composer.ts';
import { isShellPrompt, startsWithSign } from '../shapes/shell-prompt.ts';
import type { Layout } from '../text/layout.ts';
import type { Adapter } from './adapter.ts';
import { readDialog } from './dialog.ts';
import { findDialogFrame } from './dialog-frame.ts';
import { readMessageMarker } from './message-marker.ts';
import { firstGroup, lastUserMessage, readActivity, splitTranscript } from './transcript.ts';

/** Reads the agent's composer or dialog, if one is on screen and the agent is still there to take keys. */
export function readAgent(adapter: Adapter, observation: Observation, layout: Layout): Reading | undefined {
  // Agents keep their terminal raw, so in line mode these are the remains of one.
  if (observation.tty.canonical) return undefined;
  const found = findComposer(layout, [...adapter.composer.signs, ...adapter.composer.mode_signs]);
  const frame = findDialogFrame(adapter, layout, found?.rows);
  const composer = frame && !frame.behindComposer ? undefined : found;
  const live = composer?.rows ?? frame?.list.rows;
  if (!live || !isRecognised(adapter, observation, layout) || hasExited(observation, live)) return undefined;

  const transcriptEnd = frame ? (frame.above[0]?.y ?? live.top) : live.top;
  const transcript = layout.rows.slice(0, transcriptEnd);
  const entries = splitTranscript(adapter, transcript, layout.cols);
  const footer = composer ? layout.rows.slice(composer.rows.bottom + 1).map((row) => row.text) : [];
  const draft = composer && draftOf(adapter, composer);
  const shared = {
    ...describeAgent(adapter, observation),
    composer: composer && { rows: composer.rows, holdsPaste: adapter.composer.paste.test(draft ?? '') },
    lastMessage: lastUserMessage(adapter, entries, layout.cols),
    model: transcript.map((row) => firstGroup(adapter.transcript.model, row.text)).findLast(Boolean),
    permissionMode: firstGroup(adapter.footer.permission_mode, footer.join('\n')),
  };
  if (frame)
    return { ...shared, ...waitingOn({ ...readDialog(adapter, layout, frame), ...(draft && { draft }) }) };

  const footerRuns = footer.some((text) => adapter.footer.running.test(text));
  const activity = readActivity(adapter, entries, footerRuns, layout.cols);
  const question = activity.status === 'idle' ? readMessageMarker(entries, live, layout.cols) : undefined;
  return { ...shared, ...(question ? waitingOn({ question, draft }) : { ...activity, draft }) };
}

export function describeAgent(
  adapter: Adapter,
  { title }: Observation,
): Pick<Reading, 'agent' | 'title' | 'interruptKeys'> {
  return {
    agent: adapter.name,
    title: title.replace(adapter.title_decoration, '').trim(),
    interruptKeys: adapter.interrupt_keys,
  };
}

function isRecognised({ recognise }: Adapter, { command, title }: Observation, layout: Layout): boolean {
  if (recognise.command.test(command) || recognise.title.test(title)) return true;
  return layout.rows.some((row) => recognise.screen.test(row.text));
}

/** An agent that ended or was killed leaves its last frame and its title, with a shell's prompt over or under it. */
function hasExited({ screen }: Observation, live: { top: number; bottom: number }): boolean {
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

function draftOf(adapter: Adapter, { sign, draft }: FoundComposer): string | undefined {
  return (adapter.composer.mode_signs.includes(sign) ? sign + draft : draft) || undefined;
}
