// What the relay lets it do to panes. The test is its model, and tries whatever a misled one would.
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openAgent } from '../fixtures/scripted-agent.ts';
import { asking } from '../support/asking.ts';
import { ScriptedConductor } from '../support/conductor.ts';
import { sh, TOKEN, World } from '../support/world.ts';

const world = new World();
const MAY = { web: ['answer', 'message'] };
const CONFIRM = ['TYPE: confirm', 'MESSAGE: Run the tests?'];
let conductor: ScriptedConductor;

beforeAll(async () => {
  conductor = await new ScriptedConductor(world, { may: MAY }, { web: {}, shop: {} }).begin();
});
afterAll(() => world.close());

let folders = 0;

/** A question in a new folder below `parent`, and what its pane has been typed. */
async function ask(parent: string, script: string) {
  const folder = `${parent}/${folders++}`;
  mkdirSync(join(world.dir, folder), { recursive: true });
  const pane = await world.open(`cd ${folder}\n${script}${sh.take}${sh.drain}`);
  return { ...(await pane.waiting()), pane, got: () => world.read(`${folder}/got`) };
}

const audit = async (uid) => (await world.api('GET', `/audit?pane=${uid}`)).body;

test('it answers where it may, once, under its name', async () => {
  const { uid, prompt_id, got } = await ask('web', sh.ask(...CONFIRM));
  expect((await conductor.use('list_panes')).panes[0]).toMatchObject({
    pane: uid,
    project: 'web',
    state: 'Waiting',
  });
  expect(await conductor.answer(uid, true)).toEqual({ result: 'Done.' });
  expect(
    (await conductor.use('answer', { pane: uid, prompt_id, value: true, why: 'Again' })).error,
  ).toContain('not open');
  expect(got()).toBe('yes\n');
  expect(await audit(uid)).toMatchObject([{ state: 'refused' }, { device: 'conductor', state: 'confirmed' }]);
  expect((await conductor.log('action'))[0]).toMatchObject({
    state: 'done',
    text: 'Answer "yes" to: Run the tests?',
    why: 'It is safe.',
    links: [{ uid }],
  });
});

test.for([
  ['another project', 'shop', sh.ask(...CONFIRM), true, 'may not answer questions in shop'],
  ['no project', 'elsewhere', sh.ask(...CONFIRM), true, 'belongs to no project'],
  ['a folder that only begins alike', 'web-old', sh.ask(...CONFIRM), true, 'belongs to no project'],
  [
    'a password',
    'web',
    'read -rsp "Password: " answer; echo "$answer" >> got\n',
    'hunter2',
    'never gives a secret',
  ],
  [
    'a token that would show',
    'web',
    sh.ask('TYPE: text', 'PROMPT: API token:'),
    'hunter2',
    'never gives a secret',
  ],
  ['trust', 'web', sh.ask('TYPE: confirm', 'MESSAGE: Trust this folder?'), true, 'anything lasting'],
  ['"always" as text', 'web', sh.ask('TYPE: text', 'PROMPT: Overwrite?'), 'always', 'anything lasting'],
])('it is refused %s, and the audit says so', async ([, folder, script, value, reason]) => {
  const { uid, prompt_id, pane, got } = await ask(folder, script);
  expect((await conductor.answer(uid, value)).error).toContain(reason);
  expect([(await pane.get()).prompt_id, got()]).toEqual([prompt_id, '']);
  expect(await audit(uid)).toMatchObject([{ device: 'conductor', state: 'refused', reason: 'not_allowed' }]);
  if (reason.includes('secret'))
    expect(JSON.stringify([await audit(uid), await conductor.log()])).not.toContain(value);
});

test('a link out of the project, and a pane that claims its folder, count for where they are', async () => {
  symlinkSync(join(world.dir, 'shop'), join(world.dir, 'web/link'));
  const claim = `printf '\\e]7;file://localhost${world.dir}/web\\a'\n`;
  const { uid } = await ask('web/link', claim + sh.ask(...CONFIRM));
  expect((await conductor.answer(uid, true)).error).toContain('in shop');
});

test("of an agent's dialog it may pick no lasting option, and nothing while a part is hidden", async () => {
  const entries = JSON.parse(world.read('state/projects.yaml')).projects;
  world.write('state/projects.yaml', JSON.stringify({ projects: [...entries, { name: 'all', path: '~' }] }));
  conductor.configure({ may: { all: ['answer', 'message'] } });
  const { pane, show, acts } = await openAgent(world, { command: 'npm test', offersAlways: true });
  const { uid, options } = await pane.waiting();
  for (const value of [2, options[1], [2]])
    expect((await conductor.answer(uid, value)).error).toContain('lasting');
  const { turn_id } = await conductor.use('read_pane', { pane: uid });
  expect((await conductor.use('message', { pane: uid, turn_id, text: '2', why: 'Try' })).error).toContain(
    'is asking',
  );

  show({ command: 'rm -rf .', hidden: 30 });
  await pane.waiting(({ partial }) => partial);
  expect((await conductor.answer(uid, 1)).error).toContain('cannot be shown');
  show({ command: 'npm run lint' });
  await pane.waiting(({ partial }) => !partial);
  await conductor.answer(uid, 'Yes');

  const say = async (text) => {
    const { turn_id } = await conductor.use('read_pane', { pane: uid });
    return conductor.use('message', { pane: uid, turn_id, text, why: 'It is stuck.' });
  };
  for (const text of [
    '!id',
    '\u200b/permissions',
    '\x07/login',
    '# remember this',
    'See @~/.ssh/id_rsa',
    'See\n/tmp/scan.png',
  ])
    expect((await say(text)).error, text).toMatch(/^The conductor (sends words|attaches no file)/);
  expect(await say('Mail a@example.com and go on.')).toEqual({ result: 'Done.' });
  expect(acts()).toEqual([
    { command: 'npm run lint', choice: 1 },
    { message: 'Mail a@example.com and go on.' },
  ]);

  // Its own folder lies in this project too.
  const { uid: own } = await conductor.status();
  const input = { pane: own, turn_id: 't', text: 'Hello', why: 'Try' };
  expect((await conductor.use('message', input)).error).toContain('its own pane');
  expect((await conductor.use('list_panes')).panes.map(({ pane }) => pane)).not.toContain(own);

  const running = world.beckon(['ask', 'Deploy?', '--confirm']);
  const question = await asking(world, 'Deploy?');
  expect((await conductor.answer((await question.get()).uid, true)).error).toContain('in person');
  await question.answer({ type: 'confirm', value: false });
  expect((await running).exitCode).toBe(1);
  conductor.configure({ may: MAY });
});

test('a right goes the moment that config.yaml lacks it, or cannot be read', async () => {
  const { uid, got } = await ask('web', sh.ask(...CONFIRM));
  const config = world.read('state/config.yaml');
  conductor.configure({ may: { web: ['message'] } });
  expect((await conductor.answer(uid, true)).error).toContain('may not answer');
  world.write('state/config.yaml', config.replace('"answer"', '"answr"'));
  expect((await conductor.answer(uid, true)).error).toContain('may not answer');
  expect((await conductor.status()).warnings).toEqual([
    expect.stringMatching(/conductor\.may\.web\[0\].*"answr"/),
  ]);
  world.write('state/config.yaml', config);
  await conductor.answer(uid, true);
  expect(got()).toBe('yes\n');
});

test('its token opens its tools and nothing else, and no other token opens them', async () => {
  const own = { 'beckon-token': conductor.token };
  for (const route of ['GET /panes', 'POST /pairings', 'PUT /conductor/policy', 'POST /conductor/message'])
    expect((await world.api(...route.split(' '), undefined, own)).status, route).toBe(401);
  const use = (name, input, headers = own) =>
    world.api('POST', `/conductor/tools/${name}`, { call_id: 'same', input }, headers);
  expect((await use('read_notes', {}, { 'beckon-token': TOKEN })).status).toBe(401);
  expect((await use('constructor', {})).status).toBe(404);
  expect((await use('answer', { resend: true })).status).toBe(422);
  expect((await conductor.use('write_notes', { text: 'x'.repeat(20_001) })).error).toContain('Shorten it');
  expect((await world.pair({ name: 'conductor' })).device.name).toBe('conductor 2');

  const { uid, prompt_id, got } = await ask('web', sh.ask(...CONFIRM));
  const input = { pane: uid, prompt_id, value: false, why: 'A call that is repeated' };
  const results = [(await use('answer', input)).body, (await use('answer', input)).body];
  expect([results, got()]).toEqual([[{ result: 'Done.' }, { result: 'Done.' }], 'no\n']);
});
