import type { Pane } from '@beckon/shared/protocol/pane';
import { CardKeys } from '@beckon/shared/ui/card-keys';
import { Store } from '@beckon/shared/ui/state/store';

/** The tile that the person chose, and the question that it showed then. Nothing but the person changes it. */
export class Selection extends Store {
  uid: string | undefined;
  readonly keys = new CardKeys(() => this.changed());
  private promptId: string | undefined;

  /** Whether this is the very question that was selected. */
  arms(pane: Pane): boolean {
    return pane.uid === this.uid && pane.prompt_id !== undefined && pane.prompt_id === this.promptId;
  }

  select(pane: Pick<Pane, 'uid' | 'prompt_id'> | undefined): void {
    this.uid = pane?.uid;
    this.promptId = pane?.prompt_id;
    this.keys.disarm();
    this.changed();
  }

  /** The pane that a step leads to. An answered question's tile has moved away, so from there it is the first question. */
  neighbour(panes: readonly Pane[], step: 1 | -1): Pane | undefined {
    const index = panes.findIndex(({ uid }) => uid === this.uid);
    const current = panes[index];
    if (!current) return panes[0];
    if (this.promptId && !this.arms(current) && panes[0]?.prompt_id) return panes[0];
    return panes[index + step] ?? current;
  }

  nextQuestion(panes: readonly Pane[]): Pane | undefined {
    const questions = panes.filter((pane) => pane.prompt_id);
    return questions[questions.findIndex((pane) => this.arms(pane)) + 1] ?? questions[0];
  }
}
