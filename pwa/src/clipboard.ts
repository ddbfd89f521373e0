import { toasts } from './toasts.ts';

/** `what` names the text in the message that follows. */
export async function copy(text: string, what: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // A page on plain http has no clipboard object.
    if (!copyBySelection(text)) return toasts.show({ label: 'The browser would not copy', tone: 'bad' });
  }
  toasts.show({ label: 'Copied', detail: what, tone: 'good' });
}

function copyBySelection(text: string): boolean {
  const field = Object.assign(document.createElement('textarea'), { value: text, readOnly: true });
  field.style.position = 'fixed';
  field.style.opacity = '0';
  document.body.append(field);
  field.select();
  const copied = document.execCommand('copy');
  field.remove();
  return copied;
}
