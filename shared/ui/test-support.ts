import type { Pane } from '../src/protocol/pane.ts';

const WAIT_MS = 60_000;

/** An idle agent's pane, with `fields` changed. */
export function aPane(fields: Partial<Pane> = {}): Pane {
  return {
    uid: 'pane-1',
    pane_id: '%1',
    source: 'local',
    session: 'web-app',
    window: 'fix-auth',
    window_index: 0,
    title: 'Fix the login',
    name: null,
    cwd: '/src/web-app',
    branch: 'fix/login',
    command: 'claude',
    attach: null,
    agent: 'claude',
    muted: false,
    status: 'idle',
    detail: null,
    started_at: '2026-01-01T10:00:00.000Z',
    since: '2026-01-01T10:00:00.000Z',
    summary: '',
    turn_id: 'turn-1',
    screen_id: 'screen-1',
    composer: true,
    lines: [],
    ...fields,
  };
}

/** A pane that asks for text, with `fields` changed. */
export function aQuestion(fields: Partial<Pane> = {}): Pane {
  const question = { prompt_id: 'prompt-1', input_type: 'text', prompt: 'Branch name?' } as const;
  return aPane({ status: 'waiting_input', composer: false, ...question, ...fields });
}

/** Like `querySelectorAll`, through every shadow root. */
export function findAll(root: Element, selector: string): Element[] {
  return [...(root.shadowRoot?.children ?? []), ...root.children].flatMap((child) => [
    ...(child.matches(selector) ? [child] : []),
    ...findAll(child, selector),
  ]);
}

/** All the text under a node, through every shadow root, with single spaces. */
export function textOf(node: Node): string {
  if (node instanceof Text) return node.data;
  const children = (node instanceof Element && node.shadowRoot?.childNodes) || node.childNodes;
  return [...children].map(textOf).join('').replace(/\s+/g, ' ');
}

export function buttonIn(root: Element, name: string): HTMLButtonElement | undefined {
  const buttons = findAll(root, 'button') as HTMLButtonElement[];
  return buttons.find((button) => (button.ariaLabel ?? textOf(button).trim()) === name);
}

export function nextFrame(): Promise<number> {
  return new Promise(requestAnimationFrame);
}

export async function until<Value>(probe: () => Value): Promise<NonNullable<Value>> {
  for (const deadline = Date.now() + WAIT_MS; Date.now() < deadline; await nextFrame()) {
    const value = probe();
    if (value) return value;
  }
  throw new Error(`Timed out waiting for ${probe}`);
}

/** Clicks a button as soon as it takes clicks. */
export async function press(root: Element, name: string): Promise<void> {
  await until(() => buttonIn(root, name)?.disabled === false);
  buttonIn(root, name)?.click();
  await nextFrame();
}

export async function write(root: Element, text: string): Promise<HTMLTextAreaElement> {
  const field = (await until(() => findAll(root, '.field')[0])) as HTMLTextAreaElement;
  field.value = text;
  field.dispatchEvent(new InputEvent('input'));
  await nextFrame();
  return field;
}

/** The details of the events of one name, as they come. */
export function record(element: Element, name: string): unknown[] {
  const details: unknown[] = [];
  element.addEventListener(name, (event) => details.push((event as CustomEvent).detail));
  return details;
}

/** Puts an element on the page, in place of all that was there. */
export async function mount<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
): Promise<HTMLElementTagNameMap[Tag]> {
  const element = Object.assign(document.createElement(tag), properties);
  document.body.replaceChildren(element);
  await nextFrame();
  return element;
}
