import { readKept } from './kept.ts';

const read = () => readKept('panes', 'heardAt');
let early: ReturnType<typeof read> | undefined = read();

/** The panes that an earlier visit stored. The first call gets a read that began as the page loaded. */
export function recallPanes(): ReturnType<typeof read> {
  const panes = early ?? read();
  early = undefined;
  return panes;
}
