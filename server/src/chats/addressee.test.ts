import { expect, test } from 'vitest';
import { findAddressee, splitAddress } from './addressee.ts';

function pane(pane_id, session, fields = {}) {
  const usual = { source: 'local', cwd: '/x', name: null, window: 'node', command: 'node', status: 'idle' };
  return { ...usual, pane_id, session, agent: 'claude', ...fields };
}

const directory = {
  panes: [
    pane('%1', 'docs'),
    pane('%2', 'docs', { agent: null, command: 'bash' }),
    pane('%3', 'web'),
    pane('%4', 'twins', { window: 'left' }),
    pane('lab:%5', 'twins', { name: 'Émile' }),
    pane('%6', 'api', { agent: null }),
    pane('%7', 'gone', { status: 'exited' }),
  ],
  tasks: [{ id: 't-007' }],
  projects: [{ name: 'web' }, { name: 'api' }],
};

test.for([
  ['Docs', { pane: { pane_id: '%1' } }],
  ['left', { pane: { pane_id: '%4' } }],
  ['e\u0301mile', { pane: { pane_id: 'lab:%5' } }],
  ['lab:%5', { pane: { pane_id: 'lab:%5' } }],
  ['api', { kind: 'project' }],
  ['T-7', { id: 't-007' }],
  ['Conductor', { kind: 'conductor' }],
])('"%s" is found', ([name, expected]) => {
  const address = splitAddress(`${name}: see https://x.example: now\nand then`);
  expect(address.text).toBe('see https://x.example: now\nand then');
  expect(findAddressee(address.name, directory)).toMatchObject(expected);
});

test('a name that fits several is refused, with the ways to tell them apart', () => {
  expect(() => findAddressee('twins', directory)).toThrow(/%4: .*\nlab:%5: /);
  expect(() => findAddressee('web', directory)).toThrow(/%3: .*\n\/new web: /);
  expect(findAddressee('gone', directory)).toBeUndefined();
});
