import type { AttachSubject } from '@beckon/shared/protocol/attach';
import { hrefOf } from '../router.ts';

let wanted: string | undefined;

export function openTerminal(subject: AttachSubject): void {
  wanted = hrefOf('attach', { ...subject });
  location.assign(wanted);
}

/** Only a press in this app attaches at once. A link or a restored tab must not put a terminal under the keys. */
export function takeIntent(subject: AttachSubject): boolean {
  const isWanted = wanted === hrefOf('attach', { ...subject });
  wanted = undefined;
  return isWanted;
}
