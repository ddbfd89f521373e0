import type { Pane } from '@beckon/shared/protocol/pane';
import { labelOf } from '@beckon/shared/ui/pane-words';
import { relay } from '../data/index.ts';
import { attempt } from '../toasts.ts';
import { confirmed } from './bk-dialog.ts';

/** Forgets a pane that has ended, once the person has agreed. Gives whether it did. */
export async function dismissPane(pane: Pane): Promise<boolean> {
  const request = {
    title: `Dismiss ${labelOf(pane)}?`,
    body: 'Its log is deleted.',
    action: 'Delete the log',
  };
  return (await confirmed(request)) && attempt('Not dismissed', relay.dismissPane(pane.uid));
}
