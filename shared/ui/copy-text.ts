/** Gives whether it worked. `within` is the open dialog, outside of which all is inert. */
export async function copyText(text: string, within: Element): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // A page on plain http has no clipboard object.
    return copyBySelection(text, within);
  }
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
