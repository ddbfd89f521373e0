/** The keys that can be pressed by name. Any single printable character is a key too. */
export const KEY_NAMES = [
  'Escape',
  'Tab',
  'BTab',
  'Up',
  'Down',
  'Left',
  'Right',
  'Space',
  'BSpace',
  'Delete',
  'Enter',
  'S-Left',
  'C-c',
  'C-f',
  'C-k',
  'C-s',
  'C-u',
] as const;
export type KeyName = (typeof KEY_NAMES)[number];

export function isKeyName(key: string): key is KeyName {
  return (KEY_NAMES as readonly string[]).includes(key);
}
