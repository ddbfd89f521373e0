// These functions are sent to the page as text, so each may use only the others and the browser's globals.
import type { Point } from './driver.ts';

/** The elements that match `css` and show `text`, inside one that `within` finds. */
export interface Target {
  css: string;
  text?: string;
  /** The text is all that the element shows. */
  exact?: boolean;
  within?: Target;
}

/** Children as they are drawn: through shadow roots and slots. */
function drawnChildren(node: Node): Node[] {
  const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
  return assigned.length > 0 ? assigned : [...((node as Element).shadowRoot ?? node).childNodes];
}

function descendants(node: Node): Element[] {
  const children = drawnChildren(node).filter((child) => child instanceof Element);
  return children.flatMap((child) => [child, ...descendants(child)]);
}

function isDrawn(element: Element): boolean {
  const { display } = getComputedStyle(element);
  return display === 'contents' || element.checkVisibility({ visibilityProperty: true });
}

function shownText(node: Node): string {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element) || !isDrawn(node)) return '';
  const text = drawnChildren(node).map(shownText).join('');
  return getComputedStyle(node).display === 'inline' ? text : ` ${text} `;
}

function wordsOf(element: Element): string {
  return shownText(element).replace(/\s+/g, ' ').trim();
}

function find({ css, text = '', exact, within }: Target): Element[] {
  const shows = (element: Element) => (exact ? wordsOf(element) === text : wordsOf(element).includes(text));
  const candidates = (within ? find(within) : [document]).flatMap(descendants);
  return candidates.filter((element) => element.matches(css) && isDrawn(element) && shows(element));
}

function middleOf(element: Element): Point {
  const { left, top, width, height } = element.getBoundingClientRect();
  return { x: Math.round(left + width / 2), y: Math.round(top + height / 2) };
}

function isOnTop(element: Element, { x, y }: Point): boolean {
  const root = element.getRootNode() as Document | ShadowRoot;
  return element.contains(root.elementFromPoint(x, y));
}

function nextPaint(): Promise<unknown> {
  return new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
}

export function texts(target: Target): string[] {
  return find(target).map(wordsOf);
}

/** From the bottom of one match down to the top of another. Undefined unless both are drawn. */
export function gapBetween(upper: Target, lower: Target): number | undefined {
  const [above, below] = [upper, lower].map((target) => find(target)[0]?.getBoundingClientRect());
  return above && below && below.top - above.bottom;
}

/** Whether a match is scrolled into view, with nothing over it. */
export function isInSight(target: Target): boolean {
  return find(target).some((element) => isOnTop(element, middleOf(element)));
}

export async function paintedAtRest(): Promise<void> {
  const animations = descendants(document).flatMap((element) => element.getAnimations());
  const transitions = animations.filter((animation) => animation instanceof CSSTransition);
  await Promise.allSettled(transitions.map(({ finished }) => finished));
  await nextPaint();
}

/** The middle of the one match, once it is enabled, at rest and uncovered. Otherwise, what is in the way. */
export async function clickablePoint(target: Target): Promise<Point | string> {
  const found = find(target);
  const [element] = found;
  if (!element || found.length > 1) return `${found.length} elements match`;
  element.scrollIntoView({ block: 'nearest' });
  const before = middleOf(element);
  await nextPaint();
  const { x, y } = middleOf(element);
  if (x !== before.x || y !== before.y) return 'it is moving';
  if (element.matches(':disabled')) return 'it is disabled';
  return isOnTop(element, { x, y }) ? { x, y } : 'it is covered';
}

/** Every record in IndexedDB, as one text. */
export async function storedText(): Promise<string> {
  const done = <Result>(request: IDBRequest<Result>) =>
    new Promise<Result>((resolve) => request.addEventListener('success', () => resolve(request.result)));
  const records: unknown[] = [];
  for (const { name = '' } of await indexedDB.databases()) {
    const database = await done(indexedDB.open(name));
    for (const store of database.objectStoreNames) {
      records.push(await done(database.transaction(store).objectStore(store).getAll()));
    }
    database.close();
  }
  return JSON.stringify(records);
}

const HELPERS = [drawnChildren, descendants, isDrawn, shownText, wordsOf, find, middleOf, isOnTop, nextPaint];

export const IN_PAGE = HELPERS.join('\n');
