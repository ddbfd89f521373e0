import type { OutboxEntry, Picture } from '../../src/outbox/entry.ts';
import type { Pane } from '../../src/protocol/pane.ts';
import type { AnswerDraft } from '../answer.ts';
import { hasEnded, labelOf } from '../pane-words.ts';
import { StoredMap } from './stored-map.ts';

export interface Draft extends AnswerDraft {
  readonly uid: string;
  readonly paneLabel: string;
  /** The question that it answers. A message has neither. */
  readonly promptId?: string;
  readonly prompt?: string;
  readonly pictures?: readonly Picture[];
  /** It was typed at the desk, and a reply took its place. */
  readonly replaced?: boolean;
  /** It came back from the outbox, and its field was taken. */
  readonly returned?: boolean;
}

const MAX_DRAFTS = 200;
const MAX_TICKED = 50;

export function draftKey(uid: string, promptId?: string): string {
  return JSON.stringify([uid, promptId ?? null]);
}

/** A draft as it is sent: a picture goes as its path, on a line of its own. */
export function wholeText({ text, pictures = [] }: Draft): string {
  return [text, ...pictures.map(({ path }) => path)].filter(Boolean).join('\n');
}

export function withoutPictures(whole: string, pictures: readonly Picture[] = []): string {
  const lines = whole.split('\n');
  return lines.slice(0, lines.length - pictures.length).join('\n');
}

/** Unsent text, by target: a pane's composer, or one asking of one question. */
export class Drafts extends StoredMap<Draft> {
  /** Of multi-selects. They are kept apart, since without their question they are worth no notice. */
  private readonly ticks: StoredMap<readonly number[]>;

  /** `scope` keeps apart the relays of one page. */
  constructor(scope = '') {
    super(`${scope}draft`, MAX_DRAFTS);
    this.ticks = new StoredMap(`${scope}ticks`, MAX_TICKED);
  }

  message(uid: string): string {
    return this.get(draftKey(uid))?.text ?? '';
  }

  pictures(uid: string): readonly Picture[] {
    return this.get(draftKey(uid))?.pictures ?? [];
  }

  /** The message with its pictures. */
  whole(uid: string): string {
    const draft = this.get(draftKey(uid));
    return draft ? wholeText(draft) : '';
  }

  answer(pane: Pane): AnswerDraft | undefined {
    if (pane.prompt_id === undefined) return undefined;
    const key = draftKey(pane.uid, pane.prompt_id);
    const ticked = this.ticks.get(key);
    return ticked ? { text: '', ...this.get(key), ticked } : this.get(key);
  }

  writeMessage(pane: Pane, text: string): void {
    this.write({ uid: pane.uid, paneLabel: labelOf(pane), text, pictures: this.pictures(pane.uid) });
  }

  writePictures(pane: Pane, pictures: readonly Picture[]): void {
    this.write({ uid: pane.uid, paneLabel: labelOf(pane), text: this.message(pane.uid), pictures });
  }

  /** Under the reply's id, which is no question's, so that it shows among the stranded. */
  keepReplaced({ id, uid, paneLabel }: { id: string; uid: string; paneLabel: string }, text: string): void {
    this.write({ uid, paneLabel, promptId: `${id} replaced`, text, replaced: true });
  }

  /** The new wording of a queued message. If that message goes meanwhile, this shows among the stranded. */
  writeEdit({ id, uid, paneLabel }: OutboxEntry, text: string): void {
    this.write({ uid, paneLabel, promptId: id, text, returned: true });
  }

  /** Makes a reply's text a draft again. It never joins another text. */
  takeBack({ id, uid, paneLabel, question, reply, text, pictures = [] }: OutboxEntry): void {
    const key = draftKey(uid, question?.prompt_id);
    const present = this.get(key);
    const value = reply?.action === 'answer' ? reply.request.value : undefined;
    if (Array.isArray(value)) this.ticks.set(key, value.map(Number));
    if (!text || (present && wholeText(present) === text)) return;
    if (question) {
      const option = typeof value === 'number' ? value : present?.option;
      this.write({ uid, paneLabel, promptId: question.prompt_id, prompt: question.prompt, text, option });
    } else if (present) {
      this.write({ uid, paneLabel, promptId: id, text, returned: true });
    } else {
      this.write({ uid, paneLabel, text: withoutPictures(text, pictures), pictures });
    }
  }

  writeAnswer(pane: Pane, { text, option, ticked }: AnswerDraft): void {
    if (pane.secret) return;
    const { uid, prompt_id: promptId, prompt } = pane;
    if (ticked) this.ticks.set(draftKey(uid, promptId), ticked);
    this.write({ uid, paneLabel: labelOf(pane), promptId, prompt, text, option });
  }

  /** Drafts whose question or pane has gone. They are shown until the person uses or discards them. */
  stranded(panes: ReadonlyMap<string, Pane>): [key: string, draft: Draft][] {
    return this.list().filter(([, { uid, promptId }]) => {
      const pane = panes.get(uid);
      if (!pane || hasEnded(pane)) return true;
      return promptId === undefined ? pane.agent === null : pane.prompt_id !== promptId;
    });
  }

  /** Moves text to where the pane takes some now, after what is there. It sends nothing. */
  move(fromKey: string, text: string, pane: Pane): void {
    this.delete(fromKey);
    const after = (present = '') => (present ? `${present}\n${text}` : text);
    if (asksForText(pane)) this.writeAnswer(pane, { text: after(this.answer(pane)?.text) });
    else this.writeMessage(pane, after(this.message(pane.uid)));
  }

  /** Keeps what the person wrote, and drops what came from the panes. */
  forgetQuestions(): void {
    this.ticks.clear();
    for (const [key, draft] of this.list()) this.set(key, { ...draft, prompt: undefined });
  }

  private write(draft: Draft): void {
    const key = draftKey(draft.uid, draft.promptId);
    if (wholeText(draft) === '') this.delete(key);
    else this.set(key, draft);
  }
}

export function asksForText(pane: Pane): boolean {
  return pane.input_type === 'text' && !pane.secret;
}

/** Of a draft that is stranded. */
export function whyKept({ promptId, prompt, replaced, returned }: Draft): string {
  if (replaced) return 'This stood unsent in the pane, and you replaced it.';
  if (returned) return 'This message was not sent.';
  if (!promptId) return 'Its agent has gone.';
  return `You wrote this for ${prompt ? `“${prompt}”` : 'a question'}, which is no longer open.`;
}
