import { isDeepStrictEqual } from 'node:util';
import type { Node } from 'jsonc-parser';
import { SCRIPT_NAME } from '../places.ts';
import { append, faultAt, isBare, memberOf, parseObject, remove } from './json-edit.ts';

/* Claude Code, Codex and Gemini CLI share one form: {"hooks": {EVENT: [{"hooks": [HANDLER]}]}}. */

export interface Handler {
  readonly type: 'command';
  readonly command: string;
  readonly timeout: number;
  readonly name?: string;
}

/** Beckon's go last: Codex remembers which hooks are trusted by their position. */
export function withHooks(settings: string, events: readonly string[], handler: Handler): string {
  let text = /^\ufeff?\s*$/.test(settings) ? '{}\n' : settings;
  const present = ownHandlers(text).map(({ event, node }) => [event, JSON.stringify(plain(node))]);
  const wanted = events.map((event) => [event, JSON.stringify(handler)]);
  if (isDeepStrictEqual(present.sort(), wanted.sort())) return text;

  text = withoutHooks(text);
  const group = { hooks: [handler] };
  for (const event of events) {
    const root = parseObject(text);
    const hooks = expect(text, memberOf(root, 'hooks'), 'object', 'hooks');
    const groups = expect(text, memberOf(hooks, event), 'array', event);
    if (groups) text = append(text, groups, group);
    else if (hooks) text = append(text, hooks, [group], event);
    else text = append(text, root, { [event]: [group] }, 'hooks');
  }
  return text;
}

export function withoutHooks(settings: string): string {
  const [first] = /^\ufeff?\s*$/.test(settings) ? [] : ownHandlers(settings);
  if (!first) return settings;
  // What held nothing else goes with it.
  let node = first.node;
  for (let holder = holderOf(node); holder?.parent; holder = holderOf(node)) {
    if (!holdsOnly(settings, holder, node)) break;
    node = holder;
  }
  return withoutHooks(remove(settings, node));
}

function ownHandlers(text: string): { event: string; node: Node }[] {
  const hooks = memberOf(parseObject(text), 'hooks');
  const properties = hooks?.type === 'object' ? (hooks.children ?? []) : [];
  return properties.flatMap(({ children: [name, groups] = [] }) =>
    (groups?.children ?? [])
      .flatMap((group) => memberOf(group, 'hooks')?.children ?? [])
      .filter((node) => String(memberOf(node, 'command')?.value).includes(SCRIPT_NAME))
      .map((node) => ({ event: String(name?.value), node })),
  );
}

function holderOf({ parent }: Node): Node | undefined {
  return parent?.type === 'property' ? parent.parent : parent;
}

function holdsOnly(text: string, holder: Node, node: Node): boolean {
  const rest = remove(text, node);
  return isBare(rest, { ...holder, length: holder.length - (text.length - rest.length) });
}

function plain({ children = [] }: Node): Record<string, unknown> {
  return Object.fromEntries(children.map(({ children: [name, value] = [] }) => [name?.value, value?.value]));
}

function expect(text: string, node: Node | undefined, type: Node['type'], name: string): Node | undefined {
  if (node && node.type !== type) throw faultAt(text, node.offset, `expected "${name}" to be an ${type}`);
  return node;
}
