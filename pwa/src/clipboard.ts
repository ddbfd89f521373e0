import { toasts } from './toasts.ts';

/** `what` names the text in the message that follows. `within` is the open dialog, outside of which all is inert. */
export async function copy(text: string, what: string, within: Element = document.body): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // A page on plain http has no clipboard object.
    if (!copyBySelection(text, within)) {
      toasts.show({ label: 'The browser would not copy', tone: 'bad' });
      return false;
    }
  }
  toasts.show({ label: 'Copied', detail: what, tone: 'good' });
  return true;
}

function copyBySelection(text: string, within: Element): boolean {
  const field = Object.assign(document.createElement('textarea'), { value: text, readOnly: true });
  field.style.position = 'fixed';
  field.style.opacity = '0';
  within.append(field);
  field.select();
  const copied = document.execCommand('copy');
  field.remove();
  return copied;
}
