// What a remote source must do beyond the common suite. e2e/workspaces/remote.test.ts has real ssh and Docker.
import { randomBytes } from 'node:crypto';
import { appendFileSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { claudeLine, SESSION } from '../../server/test/transcripts.ts';
import { png } from '../fixtures/picture.ts';
import { FarSide } from '../support/far-side.ts';
import { test } from '../support/test.ts';
import { ROOT, sh, until, World } from '../support/world.ts';

const ASK = sh.ask('TYPE: confirm', 'PROMPT: Deploy?') + sh.take + sh.drain;
const busybox = process.platform === 'linux';
const onLinux = test.runIf(process.platform === 'linux');

const numbers = (lines) => lines.filter((line) => /^\d+$/.test(line)).map(Number);
const upTo = (last) => Array.from({ length: last }, (_, index) => index + 1);
const yes = (pane, { prompt_id }, more = {}) =>
  pane.answer({ type: 'confirm', value: true, prompt_id, ...more });

function source(world, state, name = 'lab') {
  const find = async () => (await world.api('GET', '/sources')).body.find((one) => one.name === name);
  return until(`${name} to be ${state}`, async () => {
    const status = await find();
    return status?.state === state && status;
  });
}

async function start(world) {
  const far = await FarSide.start(world, { busybox });
  await world.start();
  await source(world, 'watching');
  return far;
}

test('a dropped link detaches its panes and refuses replies, and then all is as it was', async ({
  world,
}) => {
  const far = await start(world);
  await far.tmux('set', '-g', 'history-limit', '10');
  const asker = await far.open(ASK);
  // More than one file of a spool, and far more than tmux keeps.
  const printer = await far.open(
    `${sh.await('go')}seq -f '%060.0f' 30000; touch printed; ${sh.await('end')}echo bye`,
  );
  const asked = await asker.waiting();
  await printer.listed();
  expect(far.calls).toHaveLength(2);

  far.cut();
  expect(await source(world, 'unreachable')).toMatchObject({
    message: expect.stringMatching(/^wire: /),
    remote: true,
  });
  expect((await asker.get()).status).toBe('detached');
  expect((await yes(asker, asked)).body.error.code).toBe('unreachable');
  expect((await world.beckon(['status'])).stderr).toContain('"lab" is out of reach');
  expect((await world.beckon(['answer', asked.pane_id, 'yes'])).stderr).toContain('is out of reach');
  const here = await world.open(`${sh.ask('TYPE: confirm', 'PROMPT: Here?')}read -r; echo taken; sleep 900`);
  expect((await yes(here, await here.waiting())).status).toBe(200);
  await expect.poll(() => far.groupsAlive()).toBe(0);

  world.write('go', '');
  await until('the output', () => far.spooled().includes('030000\r\n'));
  world.write('end', '');
  await until('the pane to close', async () => (await far.tmux('list-panes', '-a')).split('\n').length === 2);
  far.mend();
  await printer.when('its end', ({ status }) => status === 'exited', 60_000);
  expect(numbers(await printer.log())).toEqual(upTo(30_000));
  expect((await asker.waiting()).prompt_id).toBe(asked.prompt_id);
  expect((await yes(asker, asked)).status).toBe(200);
  await expect.poll(() => world.read('got')).toBe('yes\n');
  await until('what was stored to be wiped', () => /^\0+$/.test(far.spooled()));
});

test('a reply that the link cuts is unknown, and is not typed again', async ({ world }) => {
  const far = await start(world);
  const pane = await far.open(ASK);
  const asked = await pane.waiting();
  far.onSent = (text) => text.includes('paste-buffer') && far.cut();
  expect((await yes(pane, asked, { reply_id: 'cut' })).body.state).toBe('unknown');
  far.onSent = undefined;
  far.mend();
  await pane.when('its return', ({ status }) => status !== 'detached');
  const typed = await until('the keys', () => world.read('got') || pane.get().then(({ draft }) => draft));
  expect((await yes(pane, asked, { reply_id: 'cut' })).body.state).toBe('unknown');
  expect(typed).toMatch(/^yes\n?$/);
  expect((await pane.log()).filter((line) => line.includes('yes'))).toEqual(['yes']);
});

test('a link that dies without closing is noticed, and its shells are ended by the next', async ({
  world,
}) => {
  const far = await start(world);
  const pane = await far.open(sh.await('go') + ASK);
  await pane.listed();
  far.silence();
  world.write('go', '');
  await pane.waiting();
  expect(world.relayLog).toContain('no answer came in 10 s');
  await expect.poll(() => far.groupsAlive()).toBe(2);
  expect(far.calls).toHaveLength(4);
});

test('keys that a stalled link delivers late are not typed', async ({ world }) => {
  const far = await start(world);
  const pane = await far.open(ASK);
  const asked = await pane.waiting();
  far.silentFrom = /paste-buffer/;
  far.refuse();
  expect((await yes(pane, asked)).body.state).toBe('unknown');
  await far.thaw();
  expect(await far.tmux('capture-pane', '-p', '-t', '%1')).not.toContain('yes');
});

test('output outlasts a restart, and the start does not wait for a source that never answers', async ({
  world,
}) => {
  const far = await start(world);
  await far.tmux('set', '-g', 'history-limit', '10');
  const pane = await far.open(`seq 5; ${sh.await('go')}seq 6 3000; ${ASK}`);
  const { uid } = await pane.listed();
  await world.stop('SIGKILL');
  await expect.poll(() => far.groupsAlive()).toBe(0);
  world.write('go', '');
  await until('the output', () => far.spooled().includes('Deploy?'));

  const sources = [
    { name: 'lab', exec: far.exec },
    { name: 'mute', exec: ['sh', '-c', 'exec cat >/dev/null'] },
    { name: 'deaf', exec: ['true'] },
    { name: 'gone', exec: ['no-such-program'] },
    { name: 'chatty', exec: ['yes'] },
  ];
  world.write('state/config.yaml', JSON.stringify({ sources }));
  await world.start();
  expect(world.relayLog).toContain('Connecting to "mute"');
  expect((await pane.waiting()).uid).toBe(uid);
  expect(numbers(await pane.log())).toEqual(upTo(3000));
  expect((await source(world, 'unreachable', 'deaf')).message).toContain('must pass on its input');
  expect((await source(world, 'unreachable', 'gone')).message).toContain('no-such-program is not installed');
  expect((await source(world, 'unreachable', 'chatty')).message).toBe('it sent too much');
});

test('output that the spool could not keep is a gap in the log', async ({ world }) => {
  const far = await start(world);
  const pane = await far.open(`${sh.await('go')}seq -f '%070.0f' 30000; ${ASK}`);
  await pane.listed();
  await world.stop();
  world.write('go', '');
  await until('the output', () => far.spooled().includes('Deploy?'));
  // As the writer does with its oldest file.
  const [folder] = far.folders();
  const spool = readdirSync(folder).find((name) => name.includes('-1.'));
  rmSync(join(folder, spool, '0'));
  await world.start();
  await pane.waiting();
  const { gaps } = (await world.api('GET', `${pane.path}/output?from=0`)).body;
  expect(gaps).toMatchObject([{ reason: expect.stringContaining('while the relay was down') }]);
  expect(numbers(await pane.log()).at(-1)).toBe(30_000);
});

test('pipes and spools go with an exclusion, Ctrl-C, release, and the entry', async ({ world }) => {
  const far = await start(world);
  const pipes = async () =>
    (await Promise.all(['%0', '%1'].map((id) => far.tmux('display', '-p', '-t', id, '#{pane_pipe}')))).join(
      '',
    );
  const spools = () => readdirSync(far.folders()[0]).filter((name) => name.includes('.'));
  await (await far.open('exec sleep 900')).listed();
  expect(statSync(far.folders()[0]).mode & 0o777).toBe(0o700);
  await far.tmux('set', '-p', '-t', '%1', '@beckon', 'off');
  await expect.poll(async () => [await pipes(), spools().length]).toEqual(['10', 1]);

  await world.stop('SIGINT');
  expect([await pipes(), far.folders()]).toEqual(['00', []]);

  const leavePipes = async () => {
    await world.start();
    await expect.poll(pipes).toBe('10');
    await world.stop();
  };
  await leavePipes();
  far.cut();
  expect((await world.beckon(['release'])).stderr).toContain('Any pipes on "lab" stay');
  far.mend();
  await world.beckon(['release']);
  expect([await pipes(), far.folders()]).toEqual(['00', []]);

  await leavePipes();
  world.write('state/config.yaml', '');
  await world.start();
  await expect.poll(async () => [await pipes(), far.folders()]).toEqual(['00', []]);
  expect((await world.pane('lab:%0').get()).status).toBe('exited');
  await expect.poll(() => far.groupsAlive()).toBe(0);
});

test("a second relay keeps to its own folder, and polls the first one's panes", async ({ world }) => {
  const far = await start(world);
  const pane = await far.open(sh.await('go') + ASK);
  await pane.listed();
  const other = new World();
  world.cleanUps.push(() => other.close());
  other.write('state/config.yaml', world.read('state/config.yaml'));
  await other.start();
  await other.pane(pane.id).listed();
  world.write('go', '');
  await Promise.all([pane.waiting(), other.pane(pane.id).waiting()]);
  await other.stop('SIGINT');
  expect(await far.tmux('display', '-p', '-t', '%1', '#{pane_pipe}')).toBe('1');
  expect(far.folders()).toHaveLength(1);

  rmSync(far.folders()[0], { recursive: true });
  await until('a new spool', () => readdirSync(far.folders()[0]).some((name) => name.includes('-1.')));
  expect((await pane.waiting()).prompt).toBe('Deploy?');
});

onLinux(
  'its terminals and branches are read there, and nothing of it is taken for this machine',
  async ({ world }) => {
    const far = await start(world);
    world.write("it's/.git", 'gitdir: ../real.git\n');
    world.write('real.git/HEAD', 'ref: refs/heads/far-branch\n');
    world.write("it's/src/file", '');
    const pane = await far.open(
      `cd "it's/src"; printf 'Name: '; ${sh.await('../../go')}read -r; read -rs -p 'Word: '`,
    );
    await pane.listed();
    // No output says that it has begun to read.
    world.write('go', '');
    const name = await pane.waiting();
    expect(name).toMatchObject({ remote: true, secret: false, input_type: 'text' });
    await pane.when('its branch', ({ branch }) => branch === 'far-branch');
    const { body } = await pane.answer({ type: 'text', value: 'Ada', prompt_id: name.prompt_id });
    expect(body.error).toBeUndefined();
    expect((await pane.waiting(({ secret }) => secret)).memory_bytes).toBeUndefined();

    expect((await world.api('GET', `${pane.path}/changes`)).status).not.toBe(200);
    const opened = await world.api('POST', `${pane.path}/open-terminal`, {});
    expect(opened.body).toMatchObject({ opened: false, command: name.attach });
    expect((await world.api('POST', `${pane.path}/open-editor`, {})).body.links).toBeUndefined();
  },
);

onLinux(
  "an agent's conversation is read there and outlasts the link, and its pictures are saved there",
  async ({ world }) => {
    const far = await start(world);
    const agent = join(ROOT, 'e2e/fixtures/scripted-agent.mjs');
    world.write('scene', '{}');
    const pane = await far.open(`echo $$ > pid; HOME=${far.dir} exec -a claude ${process.execPath} ${agent}`);
    await pane.when('the agent', (now) => now.agent === 'claude');
    const pid = world.read('pid').trim();
    const procStart = readFileSync(`/proc/${pid}/stat`, 'utf8').split(' ')[21];
    const path = world.write(`lab/.claude/projects/work/${SESSION}.jsonl`, claudeLine.says('First.'));
    world.write(
      `lab/.claude/sessions/${pid}.json`,
      JSON.stringify({ sessionId: SESSION, procStart, status: 'idle' }),
    );
    const said = async () =>
      (await world.api('GET', `${pane.path}/conversation`)).body.entries?.map(({ text }) => text);

    await expect.poll(said).toEqual(['First.']);
    appendFileSync(path, claudeLine.says('Second.'));
    expect(await said()).toEqual(['First.', 'Second.']);
    const picture = png(200, 200, randomBytes);
    const saved = await world.api('POST', `${pane.path}/pictures`, { data: picture.toString('base64') });
    expect(readFileSync(saved.body.path).equals(picture)).toBe(true);

    far.cut();
    await source(world, 'unreachable');
    expect(await said()).toEqual(['First.', 'Second.']);
  },
);
