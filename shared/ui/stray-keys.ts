import { isTyping } from './card-keys.ts';

/** Someone who believes that they are in a field types on faster than this. */
const PAUSE_MS = 1500;

/**
 * Tells words from shortcuts. A field can vanish in mid-sentence, and a person can start to write where there
 * is none. A digit in what follows must answer nothing.
 */
export class StrayKeys {
  private typedAt = Number.NEGATIVE_INFINITY;

  /** Call for every key. Gives whether it is text, in a field or meant for one. */
  isText(event: KeyboardEvent): boolean {
    const { key, shiftKey, timeStamp } = event;
    const isText = isTyping(event) || timeStamp - this.typedAt < PAUSE_MS;
    if (key === 'Escape' || key === 'Tab' || (key === 'Enter' && !shiftKey)) this.end();
    else if (isText) this.typedAt = timeStamp;
    return isText;
  }

  /** Call for a key that was no shortcut. A letter or a space is then the start of words. */
  meantNothing({ key, timeStamp }: KeyboardEvent): void {
    if (/^\D$/u.test(key)) this.typedAt = timeStamp;
  }

  end(): void {
    this.typedAt = Number.NEGATIVE_INFINITY;
  }
}
