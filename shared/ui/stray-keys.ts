import { isTyping } from './card-keys.ts';

/** Someone who has not noticed that their field is gone types on faster than this. */
const PAUSE_MS = 1500;
const LEAVES_A_FIELD = ['Enter', 'Escape', 'Tab'];

/** A field can vanish in mid-sentence, when its question closes. The rest of the sentence is no shortcuts. */
export class StrayKeys {
  private typedAt = Number.NEGATIVE_INFINITY;
  private field: EventTarget | undefined;

  /** Call for every key. Gives whether it is text, in a field or meant for one. */
  isText(event: KeyboardEvent): boolean {
    if (isTyping(event)) {
      this.field = event.composedPath()[0];
      this.typedAt =
        LEAVES_A_FIELD.includes(event.key) && !event.shiftKey ? Number.NEGATIVE_INFINITY : event.timeStamp;
      return true;
    }
    const isGone = this.field instanceof Element && !this.field.isConnected;
    if (!isGone || event.timeStamp - this.typedAt > PAUSE_MS) return false;
    this.typedAt = event.timeStamp;
    return true;
  }
}
