import type { KeyName } from '@beckon/shared/protocol/keys';

const KEY_BYTES: Readonly<Record<KeyName, string>> = {
  Escape: '\x1b',
  Tab: '\t',
  BTab: '\x1b[Z',
  Up: '\x1b[A',
  Down: '\x1b[B',
  Right: '\x1b[C',
  Left: '\x1b[D',
  Space: ' ',
  BSpace: '\x7f',
  Enter: '\r',
  Delete: '\x1b[3~',
  'S-Left': '\x1b[1;2D',
  'C-c': '\x03',
  'C-f': '\x06',
  'C-k': '\x0b',
  'C-s': '\x13',
  'C-u': '\x15',
};
const ARROW = /^\x1b\[([A-D])$/;

export function bytesOfKey(key: KeyName, applicationCursorKeys: boolean): string {
  return applicationCursorKeys ? KEY_BYTES[key].replace(ARROW, '\x1bO$1') : KEY_BYTES[key];
}
