import { expect } from 'vitest';
import type { PaneHandle } from './pane-handle.ts';
import type { World } from './world.ts';

/** Makes a rule from the pane's open question, and switches automation on. */
export async function makeRule(world: World, pane: PaneHandle, fields: object) {
  await pane.waiting();
  const { answers, ...question } = (await world.api('GET', `${pane.path}/automation/draft`)).body;
  const { status, body } = await world.api('POST', '/automation/rules', { ...question, ...fields });
  expect(status, JSON.stringify([question, body])).toBe(200);
  await world.api('PATCH', '/automation', { enabled: true });
  return body.rules.at(-1);
}
