import { copyText } from '@beckon/shared/ui/copy-text';
import { toasts } from './toasts.ts';

/** `what` names the text in the message that follows. `within` is the open dialog, if there is one. */
export async function copy(text: string, what: string, within: Element = document.body): Promise<boolean> {
  const copied = await copyText(text, within);
  if (copied) toasts.show({ label: 'Copied', detail: what, tone: 'good' });
  else toasts.show({ label: 'The browser would not copy', tone: 'bad' });
  return copied;
}
