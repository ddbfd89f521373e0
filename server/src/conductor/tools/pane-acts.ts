import type { Pane } from '@beckon/shared/protocol/pane';
import { cut } from '../../tasks/wording.ts';
import { redactText } from '../../terminal/redact.ts';
import type { Podium } from '../podium.ts';
import { linkToPane } from '../subjects.ts';
import type { Input } from './definitions.ts';
import { findPane } from './find.ts';
import { whyNotAnswer, whyNotMessage } from './limits.ts';
import { logged, outcomeOf } from './logged.ts';

export function answer(podium: Podium, input: Input<'answer'>, key: string): Promise<object> {
  const { core, bulletins } = podium;
  const { prompt_id, value, text, why } = input;
  const pane = findPane(podium, input.pane);
  const link = linkToPane(pane);
  // The limits are held against the open question, so one that may open a moment later must not get this answer.
  const isOpen = pane.prompt_id === prompt_id;
  const denied = isOpen
    ? whyNotAnswer(podium, pane, input)
    : 'That question is not open. Read the pane again.';
  const what = isOpen
    ? `Answer ${wordsOf(pane, input)} to: ${questionOf(pane)}`
    : 'Answer a question that had closed.';
  const request = { type: pane.input_type ?? 'text', value, text, prompt_id, reply_id: key };
  return logged(podium, { key, kind: 'action', links: [link], what, why, denied }, async (sender) => {
    const outcome = await core.replies.answer(pane.uid, request, sender);
    const title = `The conductor has answered ${link.label}`;
    bulletins.post({ id: key, kind: 'approval', title, text: redactText(`${what}\n${why}`), uid: pane.uid });
    return outcomeOf(outcome);
  });
}

export function message(podium: Podium, input: Input<'message'>, key: string): Promise<object> {
  const { text, turn_id, why } = input;
  const pane = findPane(podium, input.pane);
  const act = { key, kind: 'action', what: `Send the message: ${text}`, why } as const;
  const denied = whyNotMessage(podium, pane, text);
  return logged(podium, { ...act, links: [linkToPane(pane)], denied }, async (sender) =>
    outcomeOf(await podium.core.replies.message(pane.uid, { text, turn_id, reply_id: key }, sender)),
  );
}

function wordsOf({ secret, options = [], input_type }: Pane, { value, text }: Input<'answer'>): string {
  if (secret) return 'with a secret';
  if (typeof value === 'boolean') return value ? '"yes"' : '"no"';
  const labelOf = (pick: string | number) => (input_type === 'choice' && options[Number(pick) - 1]) || pick;
  const picks = [value].flat().map((pick) => (typeof pick === 'number' ? labelOf(pick) : pick));
  return `"${cut([picks.join(', '), text].filter(Boolean).join(': '), 500)}"`;
}

function questionOf({ prompt = '', context }: Pane): string {
  return context ? `${prompt} (${cut(context.replace(/\s+/g, ' ').trim(), 300)})` : prompt;
}
