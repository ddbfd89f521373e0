import { expect, onTestFinished, test } from 'vitest';
import { privateTmux } from '../../../test/private-tmux.ts';
import { startCore } from '../../start-core.ts';
import { Database, IN_MEMORY } from '../../store/database.ts';
import { shellWord } from '../tmux/quote.ts';
import { admitListing } from './bounds.ts';
import { backOffMs } from './connection.ts';
import { attachCommand, loginLine } from './prefix.ts';

const WAIT = { timeout: 20_000 };

test('a source that a feature adds outlasts the relay, and can be paused, resumed and removed', async () => {
  const tmux = privateTmux();
  await tmux.open('echo first; sleep 99');
  const server = { name: 'room', exec: ['env', `TMUX_TMPDIR=${tmux.folder}`], socket: tmux.socket };
  const warnings = [];
  const options = {
    home: tmux.folder,
    database: new Database(IN_MEMORY),
    servers: [],
    laterSources: ['room'],
    ignore: [],
    logs: { keepMs: 1e9, maxBytesPerPane: 1e6, maxBytesTotal: 1e7 },
    input: 'all',
    env: tmux.env,
    warn: (message) => warnings.push(message),
  };
  const before = await startCore(options);
  await before.sources.add(server);
  await expect
    .poll(() => before.panes.list(), WAIT)
    .toMatchObject([{ pane_id: 'room:%0', summary: 'first' }]);
  const { uid } = before.panes.get('room:0');
  expect(before.panes.desk(uid)).toEqual({ kind: 'remote', server, pane: '%0' });
  expect([before.panes.processes(), before.panes.session(uid).pid]).toEqual([[], undefined]);
  await before.stop({ release: false });

  const { panes, sources, logs, stop } = await startCore(options);
  onTestFinished(() => stop({ release: true }));
  const status = () => panes.get(uid).status;
  expect(status()).toBe('detached');
  await sources.add(server);
  await expect.poll(status, WAIT).toBe('running');
  await expect(sources.add(server)).rejects.toThrow('already named');

  await sources.pause('room');
  expect([status(), sources.list(), sources.server('room')]).toEqual(['exited', [], server]);
  expect(logs.read(uid, { limit: 10 })).toMatchObject({ lines: ['first'], gaps: [] });
  expect(await tmux.run('display', '-p', '#{pane_pipe}')).toBe('0');
  await sources.resume('room');
  await expect.poll(status, WAIT).toBe('running');

  await Promise.all([sources.remove('room'), sources.resume('room')]);
  expect([status(), sources.list(), sources.server('room'), warnings]).toEqual(['exited', [], undefined, []]);
  expect(logs.read(uid, { limit: 10 }).lines).toContain('first');
});

test.for([
  ['ssh -p 2 lab', 'ssh -t -p 2 lab tmux -u attach -t %1'],
  ['podman exec -i -u ada ssh', 'podman exec -it -u ada ssh tmux -u attach -t %1'],
  ['kubectl exec --stdin pod --', 'kubectl exec -it pod -- tmux -u attach -t %1'],
  ['ssh -T -i key lab docker exec -i box', 'ssh -t -i key lab docker exec -it box tmux -u attach -t %1'],
])('the line that attaches behind %s', ([prefix, line]) => {
  expect(
    attachCommand({ name: 'lab', exec: prefix.split(' ') }, '%1')
      .map(shellWord)
      .join(' '),
  ).toBe(line);
});

test.for([
  ['docker exec', {}, 'docker exec'],
  [
    'docker exec',
    { DOCKER_HOST: 'ssh://ada@lab:22', KEY: 'x' },
    'env DOCKER_HOST=ssh://ada@lab:22 docker exec',
  ],
  [
    'podman exec',
    { CONTAINER_HOST: 'ssh://ada:word@lab/s' },
    'env CONTAINER_HOST=ssh://ada@lab/s podman exec',
  ],
  ['ssh lab docker exec', { DOCKER_HOST: 'tcp://here' }, 'ssh lab docker exec'],
])("a login's line for %s with %j leads to the relay's engine", ([command, env, line]) => {
  expect(loginLine(command.split(' '), env).replaceAll("'", '')).toBe(line);
});

test('the wait between tries doubles, up to half a minute', () => {
  for (const [failures, most] of [
    [1, 500],
    [4, 4000],
    [5000, 30_000],
  ]) {
    expect(backOffMs(failures)).toBeGreaterThanOrEqual(most * 0.75);
    expect(backOffMs(failures)).toBeLessThanOrEqual(most);
  }
});

test('a listing that would cost the relay too much is refused', () => {
  const row = (id, cols = 80, rows = 24, pid = '7') =>
    [`1-2-%${id}`, pid, '/dev/pts/1', cols, rows, 0, '', 0, '@1', 0, 5, '', 's', 'w', 'sh', '/', ''].join(
      '\t',
    );
  const many = (count, ...size) => Array.from({ length: count }, (_, id) => row(id, ...size));
  const admit = (rows) => () => admitListing({ rows, clients: [] });
  expect(admit(many(200, 250, 80))).not.toThrow();
  expect(admit(many(201))).toThrow('more than 200 panes');
  expect(admit(many(3, 2000, 1000))).toThrow('cells in all');
  expect(admit([row(1, 10_000, 10)])).toThrow('is 10000 by 10');
  expect(admit([row(1, 80, 24, '1; id')])).toThrow('cannot read');
  expect(admit([row(1) + 'x'.repeat(9000)])).toThrow('too long');
});
