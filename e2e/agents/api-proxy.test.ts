import { join } from 'node:path';
import Libsql from 'libsql';
import { expect } from 'vitest';
import { audited } from '../support/api-proxy.ts';
import { Workbench } from '../support/tasks.ts';
import { test } from '../support/test.ts';
import { sh, until, type World } from '../support/world.ts';
import { Agent } from './agent.ts';
import { Model } from './models/model.ts';
import { SETUPS } from './setups.ts';
import { allowUntil, realBench, SLOW_MS } from './task-bench.ts';

const NAMES = ['claude', 'codex'] as const;
type Name = (typeof NAMES)[number];

const REAL_KEY = 'the-real-key';
const OWN_LOGIN = 'sk-ant-oat01-its-own-login';
const PROVIDERS = { claude: 'anthropic', codex: 'openai' };
/** The agents' own choices may be newer than the price table. */
const PRICED_MODELS = { claude: 'claude-sonnet-5-5', codex: 'gpt-6-astra' };

/** A project named `web` whose agent has no way to its model but the proxy. */
async function proxied(world: World, name: Name, { holdsKey = true, config = {} } = {}) {
  const model = new Model(SETUPS[name].api, join(world.dir, 'web'));
  await model.start();
  world.cleanUps.push(() => model.stop());
  SETUPS[name].prepare(world, model);
  world.write(
    '.codex/config.toml',
    world.read('.codex/config.toml').replace(/^(model_provider |base_url|env_key).*/gm, ''),
  );
  world.env.CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC = '1';
  // The tmux server has it too, where it would make Claude Code ask whether to use it.
  if (holdsKey) world.env.ANTHROPIC_API_KEY = REAL_KEY;
  const provider = { upstream: model.url, key_env: holdsKey ? 'ANTHROPIC_API_KEY' : undefined };
  const agents = { [name]: { args: ['--model', PRICED_MODELS[name]] } };
  const bench = new Workbench(
    world,
    { web: { agent: name } },
    { api_proxy: { [PROVIDERS[name]]: provider }, agents, ...config },
  );
  await world.start();
  const launch = async (): Promise<Agent> => {
    const { body } = await world.api('POST', '/agents', { agent: name, cwd: model.folder });
    const agent = new Agent(name, world, world.pane(body.pane_id), model);
    await until(`${name} to start`, async () => SETUPS[name].ready.test(await agent.screen()), SLOW_MS);
    return agent;
  };
  return { model, bench, launch };
}

/** Waits until the transcripts have been read as well, and then compares. */
async function expectCountedOnce(world: World, { tally }: Model) {
  const database = new Libsql(join(world.home, 'beckon.db'));
  const seenByBoth = () =>
    database.prepare("SELECT id FROM usage_calls WHERE witness = 'both'").pluck().all().sort();
  const inTranscripts = tally.calls.filter(({ isErrand }) => !isErrand).map(({ id }) => id);
  await expect.poll(seenByBoth, { timeout: SLOW_MS }).toEqual(inTranscripts.sort());
  database.close();
  await audited(world, tally.calls.length);
  const { body } = await world.api('GET', '/usage');
  const { input, cacheRead: cache_read, cacheWrite: cache_write, output } = tally.total;
  expect(body.total).toMatchObject({
    calls: tally.calls.length,
    input,
    cache_read,
    cache_write,
    output,
    unpriced_tokens: 0,
  });
  return body;
}

test.for(NAMES)(
  '%s does a task through the proxy, and each of its calls counts once',
  async (name, { world }) => {
    const { bench, model } = await proxied(world, name);
    const task = await bench.create('Add the marker do:bash');
    const { uid, sessions } = await allowUntil(task, 'to be ready', ({ ready }) => ready);
    await expectCountedOnce(world, model);
    const turns = (await audited(world)).filter(({ id }) =>
      model.tally.calls.some((call) => call.id === id && !call.isErrand),
    );
    const spender = { agent: name, uid, task: task.id, project: 'web', session: sessions[0].claudeSessionId };
    expect(turns).toMatchObject([spender, spender].map((whose) => ({ ...whose, outcome: 'answered' })));
    expect([...model.logins]).toEqual([name === 'claude' ? REAL_KEY : `Bearer ${REAL_KEY}`]);

    // A fork repeats its parent's calls in a transcript of its own, and a resume has a new key.
    const fork = bench.task(
      (await world.api('POST', `${task.path}/fork`, { msg: 'Another way do:long' })).body.id,
    );
    await allowUntil(fork, 'to have more', ({ ready, diff }) => ready && diff.files === 2);
    await world.api('POST', `/panes/${uid}/close`);
    await task.when('to lose its agent', (now) => !now.uid);
    await task.patch('reject', { note: 'Add the steps do:long' });
    await allowUntil(task, 'to have the steps', ({ ready, diff }) => ready && diff.files === 2);

    await world.stop();
    await world.start();
    const { total, by_agent, by_project, by_task } = await expectCountedOnce(world, model);
    expect([by_agent, by_project]).toMatchObject([[{ name, ...total }], [{ name: 'web', ...total }]]);
    expect(by_task.map((share) => share.name).sort()).toEqual([task.id, fork.id]);
  },
);

test.for(NAMES)(
  '%s starts with no dialog, and works on after the relay was killed',
  async (name, { world }) => {
    const { launch, model } = await proxied(world, name);
    const agent = await launch();
    await world.stop('SIGKILL');
    await agent.press('-l', 'Hello');
    await until('the draft', async () => (await agent.screen()).includes('Hello'));
    await until(
      'a call to fail',
      async () => {
        await agent.press('Enter');
        return /retrying|reconnecting/i.test(await agent.screen());
      },
      SLOW_MS,
    );
    await world.start();
    await until('the answer', async () => (await agent.screen()).includes('stand-in model'), SLOW_MS);
    await agent.idle();
    const { total } = await expectCountedOnce(world, model);
    await agent.when('to show its tokens', ({ usage }) => usage?.tokens === total.tokens);
  },
);

test.for(NAMES)('%s keeps its own login where no key is held', async (name, { world }) => {
  world.env.CLAUDE_CODE_OAUTH_TOKEN = OWN_LOGIN;
  world.write('.codex/auth.json', JSON.stringify({ auth_mode: 'apikey', OPENAI_API_KEY: OWN_LOGIN }));
  const { launch, model } = await proxied(world, name, { holdsKey: false });
  const agent = await launch();
  await agent.say('Hello');
  await agent.when('to finish', ({ detail }) => detail === 'complete');
  await expectCountedOnce(world, model);
  expect([...model.logins]).toEqual([`Bearer ${OWN_LOGIN}`]);
});

test.for(NAMES)('%s, started by hand with a key, is known by its session', async (name, { world }) => {
  const { model } = await proxied(world, name);
  const { stdout, stderr } = await world.beckon(['proxy', 'key', 'laptop']);
  const command = /^ {2}(codex .*)/m.exec(stderr)?.[1].concat(' --no-daemon') ?? name;
  const pane = await world.open(`${stdout}\ncd web; exec ${command} --model ${PRICED_MODELS[name]}`, {
    cols: 100,
    rows: 30,
  });
  const agent = new Agent(name, world, pane, model);
  await until(`${name} to start`, async () => SETUPS[name].ready.test(await agent.screen()), SLOW_MS);
  await agent.say('Hello');
  const { uid } = await agent.when('to finish', ({ detail }) => detail === 'complete');
  await until(
    'its session to be known',
    async () => (await world.api('GET', '/agents/sessions')).body.length > 0,
  );
  await agent.say('And again');
  await until('the second call', () => model.messages.length === 2);
  await expectCountedOnce(world, model);
  expect((await audited(world)).at(-1)).toMatchObject({ agent: name, uid, key_name: 'laptop' });
});

test.for(NAMES)('%s stops at a spent budget, and does not try again', async (name, { world }) => {
  const { launch, model } = await proxied(world, name, { config: { budgets: { project: 0.001 } } });
  const agent = await launch();
  await agent.say('Hello');
  await agent.when('to finish', ({ detail }) => detail === 'complete');
  await agent.say('And again');
  await agent.when('to fail', ({ status }) => status === 'error');
  expect(await agent.screen()).toMatch(name === 'claude' ? /Beckon: .*budget/s : /Quota exceeded/);
  expect(model.messages).toEqual(['Hello']);
  const lines = await audited(world);
  const { session } = lines.at(-1);
  const refused = lines.filter((line) => line.outcome === 'over_budget' && line.session === session);
  expect(refused).toMatchObject([{ status: 429 }]);
});

test('a session of Codex from before the proxy can still be resumed', async ({ world }) => {
  const { model } = await realBench(world, 'codex');
  const { body } = await world.api('POST', '/agents', { agent: 'codex', cwd: model.folder, msg: 'Hello' });
  const sessions = async () => (await world.api('GET', '/agents/sessions')).body;
  const { session_id } = await until('its session', async () => (await sessions())[0], SLOW_MS);
  await world.api('POST', `/panes/${body.uid}/close`);
  await until('its end', async () => !(await sessions())[0].running);
  await world.stop();
  const api_proxy = { openai: { upstream: model.url, key: REAL_KEY } };
  world.write(
    'state/config.yaml',
    JSON.stringify({ ...JSON.parse(world.read('state/config.yaml')), api_proxy }),
  );
  await world.start();

  const resumed = await world.api('POST', `/agents/sessions/${session_id}/resume`, {});
  const agent = new Agent('codex', world, world.pane(resumed.body.pane_id), model);
  await until('codex to start', async () => SETUPS.codex.ready.test(await agent.screen()), SLOW_MS);
  await agent.say('And again');
  await until('the model to hear it', () => model.messages.includes('And again'), SLOW_MS);
});

test('the conductor goes through the proxy too', async ({ world }) => {
  const { model } = await proxied(world, 'claude', { config: { conductor: { heartbeat_minutes: 0.02 } } });
  const trusted = { [join(world.home, 'conductor')]: { hasTrustDialogAccepted: true } };
  world.write(
    '.claude.json',
    JSON.stringify({ ...JSON.parse(world.read('.claude.json')), projects: trusted }),
  );
  await world.open(sh.ask('TYPE: confirm', 'MESSAGE: Deploy?') + sh.drain);
  await world.beckon(['conductor', 'start']);
  await until('the heartbeat', () => model.messages.length > 0, SLOW_MS);
  const { uid } = (await world.api('GET', '/panes')).body.find(({ role }) => role === 'conductor');
  expect((await audited(world))[0]).toMatchObject({ agent: 'claude', uid, outcome: 'answered' });
});
