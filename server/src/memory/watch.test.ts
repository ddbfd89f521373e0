import { expect, onTestFinished, test } from 'vitest';
import { Database, IN_MEMORY } from '../store/database.ts';
import { Alerts } from './alerts.ts';
import { victimsIn } from './kernel.ts';
import { MemoryWatch } from './watch.ts';

/** As Linux wrote it for a real kill, but for the cgroup's name. */
const KERNEL_LOG = [
  '[ 6804.603457] oom-kill:constraint=CONSTRAINT_MEMCG,nodemask=(null),cpuset=/,mems_allowed=0,',
  'oom_memcg=/lab,task_memcg=/lab,task=node,pid=9077,uid=0\n',
  '[ 6804.603517] Memory cgroup out of memory: Killed process 9077 (node) total-vm:1195400kB, ',
  'anon-rss:203656kB, file-rss:33184kB, shmem-rss:0kB, UID:0 pgtables:848kB oom_score_adj:0\n',
].join('');

/** One pane, whose only process is 9077, on a kernel that counted five kills before the relay started. */
async function setUp(readTrees) {
  const machine = { kills: 5, isAlive: true, rounds: 0, told: [] };
  const tree = { processes: [{ pid: 9077, name: 'node', bytes: 2 ** 27, group: '/' }] };
  const watch = new MemoryWatch({
    alerts: new Alerts(new Database(IN_MEMORY), 0, expect.unreachable),
    readTrees: readTrees ?? (async () => new Map(machine.isAlive ? [[9077, tree]] : [])),
    kernel: { kills: () => machine.kills, victims: async () => victimsIn(KERNEL_LOG) },
    checkMs: 1,
    raised: (_, { text }) => machine.told.push(text),
    warn: (message) => machine.told.push(message),
  });
  function processes() {
    machine.rounds++;
    return [{ uid: 'a', pid: 9077 }];
  }
  onTestFinished(() => watch.stop());
  await watch.start({ panes: { processes, refresh() {} }, subscribe() {} });
  function someRounds() {
    const enough = machine.rounds + 4;
    return expect.poll(() => machine.rounds, { timeout: 10_000 }).toBeGreaterThan(enough);
  }
  return { machine, watch, someRounds };
}

test("the kernel's log names the victim, its size and its cgroup", () => {
  expect(victimsIn(KERNEL_LOG)).toEqual([{ pid: 9077, name: 'node', bytes: 203656 * 1024, group: '/lab' }]);
});

test('a kill is told once, and stays on the pane that it closed', async () => {
  const { machine, watch, someRounds } = await setUp();
  Object.assign(machine, { kills: 6, isAlive: false });
  await someRounds();
  expect(machine.told).toEqual(['node was killed at 199 MB: out of memory.']);
  expect(watch.decorate({ uid: 'a', status: 'exited' }).memory_alert).toMatchObject({
    kind: 'killed',
    certain: true,
  });
});

test('a process that ends while the kernel counts nothing is not told of', async () => {
  const { machine, someRounds } = await setUp();
  machine.isAlive = false;
  await someRounds();
  expect(machine.told).toEqual([]);
});

test('a system that cannot be measured is warned of once', async () => {
  const { machine, someRounds } = await setUp(() => Promise.reject(new Error('no ps')));
  await someRounds();
  expect(machine.told).toEqual(["the panes' memory cannot be measured: no ps"]);
});
