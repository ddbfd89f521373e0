import type { QuestionCard } from './bk-question-card.ts';

/** A bounce or a double press is quicker than this, and a second thought is not slower than that. */
const SECOND_PRESS_MS = { earliest: 250, latest: 5000 };

/** This much of a card shows what it asks. */
const QUESTION_PX = 80;

/** `again`: the option is a lasting grant, and waits for the same digit once more. */
export type KeyResult = 'taken' | 'again' | 'ignored';

/**
 * Works a question card from the keyboard, by pressing its own controls: what the card would refuse a finger,
 * it refuses a key. Set `--key-hints: block` on the card to show the digits.
 */
export class CardKeys {
  private armed: { control: HTMLElement; at: number; timer: number } | undefined;
  private readonly changed: () => void;

  /** `changed` is called when `awaitedKey` has. */
  constructor(changed: () => void) {
    this.changed = changed;
  }

  /** The digit that would now give a lasting grant. */
  get awaitedKey(): string | undefined {
    return this.armed?.control.isConnected ? this.armed.control.dataset.key : undefined;
  }

  /** A digit chooses or ticks an option. Enter sends the ticks, or else goes into the card's field, opening one if need be. */
  press(card: QuestionCard, { key, repeat }: Pick<KeyboardEvent, 'key' | 'repeat'>): KeyResult {
    const form = card.renderRoot.querySelector('bk-answer-form');
    if (!form || repeat) return 'ignored';
    const field = form.renderRoot.querySelector('bk-reply-field');
    if (key === 'Enter' && field) {
      void field.focus();
      return 'taken';
    }
    const controls = selectorsOf(key, card.pane.multi === true).map((selector) =>
      form.renderRoot.querySelector<HTMLElement>(selector),
    );
    const control = controls.find(Boolean);
    if (!control || form.disabled) return 'ignored';
    if (control.matches('button.lasting') && !this.isSecondPress(control)) return 'again';
    this.disarm();
    control.click();
    return 'taken';
  }

  /** Call when the selection moves, or any other key is pressed. */
  disarm(): void {
    if (!this.armed) return;
    clearTimeout(this.armed.timer);
    this.armed = undefined;
    this.changed();
  }

  /** Each question has controls of its own, so a first press never counts for the next one. */
  private isSecondPress(control: HTMLElement): boolean {
    const now = performance.now();
    if (this.armed?.control === control) return now - this.armed.at >= SECOND_PRESS_MS.earliest;
    this.disarm();
    this.armed = { control, at: now, timer: window.setTimeout(() => this.disarm(), SECOND_PRESS_MS.latest) };
    this.changed();
    return false;
  }
}

/** The controls that a key may mean, the best first. */
function selectorsOf(key: string, isMulti: boolean): string[] {
  if (/^[1-9]$/.test(key)) return [`[data-key="${key}"]`];
  if (key !== 'Enter') return [];
  // Never the note that goes with a "yes": whoever writes a correction would approve.
  return isMulti ? ['button.primary'] : ['button.instead', 'button.option[aria-expanded]:not(.lasting)'];
}

/** Whether a key goes into text, and so is no shortcut. */
export function isTyping(event: KeyboardEvent): boolean {
  const [target] = event.composedPath();
  return (
    target instanceof Element && target.matches('textarea, select, input:not([type=checkbox], [type=radio])')
  );
}

/** A key must not answer a question that has been scrolled away. */
export function isInSight(card: Element, scroller: Element): boolean {
  const { top } = card.getBoundingClientRect();
  const view = scroller.getBoundingClientRect();
  return top >= view.top && top <= view.bottom - QUESTION_PX;
}
