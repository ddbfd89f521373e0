import { diffIdOf } from '../changes/snapshot.ts';
import { OutOfReach } from '../machines/machine.ts';
import { Queues } from './queues.ts';
import type { TaskRecord, Tests } from './record.ts';
import { readChanges } from './work.ts';
import { panesOf, stepId, type Workshop } from './workshop.ts';

const AGAIN_AFTER_MS = 5000;

/** A run of the project's tests on these files, unless they have had one. */
export function testsFor(shop: Workshop, task: TaskRecord, diffId: string): Tests | undefined {
  const command = task.project === null ? undefined : shop.projects.find(task.project)?.test;
  if (!command) return undefined;
  if (task.tests?.command === command && task.tests.diffIds.includes(diffId)) return task.tests;
  return {
    id: stepId(task.id, 'tests'),
    command,
    state: 'running',
    diffIds: [diffId],
    durationMs: 0,
    output: '',
  };
}

/** Runs the tests of the tasks in review. Those of one project go one at a time, as they may share a port. */
export class TestRunner {
  readonly #shop: Workshop;
  readonly #projects = new Queues();
  /** By task: the run that was handed to the queue. */
  readonly #begun = new Map<string, string>();

  constructor(shop: Workshop) {
    this.#shop = shop;
  }

  async follow(task: TaskRecord): Promise<void> {
    const { store, jobs, stopping, warn } = this.#shop;
    const running = task.tests?.state === 'running' ? task.tests : undefined;
    const wanted = isUnderReview(task) ? running : undefined;
    if (running && !wanted) store.update(task.id, { tests: undefined });
    for (const id of new Set([this.#begun.get(task.id), running?.id])) {
      if (!id || id === wanted?.id) continue;
      this.#begun.delete(task.id);
      await jobs.kill(id);
    }
    if (!wanted || this.#begun.has(task.id)) return;
    this.#begun.set(task.id, wanted.id);
    this.#projects
      .run(task.project ?? '', () => this.#run(task.id, wanted))
      .catch((error: Error) => stopping.aborted || warn(`the tests of ${task.id}: ${error.message}`));
  }

  drained(): Promise<void> {
    return this.#projects.drained();
  }

  async #run(taskId: string, tests: Tests): Promise<void> {
    const shop = this.#shop;
    const current = (): TaskRecord | undefined => {
      const task = shop.store.find(taskId);
      return task?.tests?.id === tests.id && isUnderReview(task) ? task : undefined;
    };
    const task = current();
    if (!task?.place) return;
    const { machine } = panesOf(shop, task).site;
    const at = { machine, cwd: task.place.cwd, env: { ...machine.env, CI: 'true' } };
    const { isOk, output, durationMs } = await shop.jobs
      .run({ id: tests.id, argv: ['sh', '-c', tests.command], at, limitMs: shop.settings.launch.testMs })
      .catch((error: Error) => ({ isOk: false, output: error.message, durationMs: 0 }));
    shop.stopping.throwIfAborted();
    const read = await readChanges(shop, task).catch((error: Error) => error);
    // A run that its workspace's stop has cut off says nothing about the files.
    if (!isOk && read instanceof OutOfReach) return this.#runAgainLater(taskId, tests);
    const changes = read instanceof Error ? undefined : read;
    const diffIds = changes ? [...tests.diffIds, diffIdOf(changes)] : tests.diffIds;
    const result: Tests = { ...tests, state: isOk ? 'passed' : 'failed', output, durationMs, diffIds };
    const now = current();
    const shown = changes && !now?.approval && { changes, offer: { id: diffIdOf(changes), isReady: true } };
    if (now) shop.store.update(taskId, { tests: result, ...shown });
    shop.jobs.remove(tests.id);
  }

  #runAgainLater(taskId: string, { id }: Tests): void {
    this.#shop.jobs.remove(id);
    if (this.#begun.get(taskId) === id) this.#begun.delete(taskId);
    this.#shop.wake(taskId, AGAIN_AFTER_MS);
  }
}

function isUnderReview({ status, approval }: TaskRecord): boolean {
  return status === 'review' && approval?.step !== 'clean_up';
}
