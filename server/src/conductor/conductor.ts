import { setTimeout as sleep } from 'node:timers/promises';
import type {
  ConductorEntry,
  ConductorFiles,
  ConductorKind,
  ConductorStatus,
} from '@beckon/shared/protocol/conductor';
import { hashSecret } from '../access/secrets.ts';
import type { RelayParts } from '../cli/relay-parts.ts';
import type { Launching } from '../launch/launching.ts';
import { RelayError } from '../relay-error.ts';
import { watchFile } from '../rules/watch-file.ts';
import { type Ask, promptOf } from './asks.ts';
import { attend } from './attend.ts';
import { ConductorFolder } from './folder.ts';
import { check } from './heartbeat.ts';
import { keepRunning, standDown } from './keeper.ts';
import { Loop } from './loop.ts';
import type { Podium } from './podium.ts';
import { ConductorSettings } from './settings.ts';
import { statusOf } from './status.ts';
import { ConductorStore, type Entry } from './store.ts';
import { useTool } from './tools/toolbox.ts';

const MAX_QUEUED = 50;
/** A request waits this long for its effect. What takes longer comes as events. */
const EFFECT_WAIT_MS = 8000;

/** What the routes and other features do with the conductor. */
export class Conductor {
  readonly #podium: Podium;
  readonly #loop: Loop;
  readonly #cleanUps: (() => void)[];
  readonly #publish: () => void;
  #lastCall: Promise<unknown> = Promise.resolve();
  #isChangeDue = false;
  #shownState = '';

  constructor(parts: RelayParts, launching: Launching, replied: Podium['replied']) {
    const { core, projects, tasks, bulletins, database, settings: relay, warn } = parts;
    this.#publish = () => parts.publish({ event: 'conductor_update' });
    this.#loop = new Loop(() => this.#step(), warn);
    const settings = new ConductorSettings(relay.home, projects);
    this.#podium = {
      core,
      launching,
      projects,
      tasks,
      bulletins,
      settings,
      replied,
      store: new ConductorStore(database, () => this.#changed()),
      folder: new ConductorFolder(relay.home),
      restraint: restraintOf(relay),
      wake: (afterMs) => this.#loop.wake(afterMs),
    };
    this.#cleanUps = [
      core.subscribe((event) => 'uid' in event && event.uid === this.uid && this.#loop.wake()),
      watchFile(settings.path, () => {
        this.#changed();
        this.#loop.wake();
      }),
    ];
    this.#loop.wake();
  }

  get isRunning(): boolean {
    return this.#podium.store.state.isWanted === true && !this.#podium.restraint;
  }

  /** Of its open pane. */
  get uid(): string | undefined {
    return this.#podium.store.state.launch?.uid;
  }

  get lastUid(): string | undefined {
    return this.#podium.store.state.lastUid;
  }

  files(): ConductorFiles {
    const { folder } = this.#podium;
    return { policy: folder.read('policy'), notes: folder.read('notes') };
  }

  setPolicy({ policy, was }: { policy: string; was?: string }): ConductorFiles {
    const { folder } = this.#podium;
    if (was !== undefined && ![was, policy].includes(folder.read('policy')))
      throw new RelayError('stale_list', 'The policy was changed elsewhere since you opened it.');
    folder.write('policy', policy);
    this.#changed();
    return this.files();
  }

  status(): ConductorStatus {
    return statusOf(this.#podium);
  }

  log(query: { before?: number; limit: number; kind?: ConductorKind }): ConductorEntry[] {
    return this.#podium.store.page(query).map(shown);
  }

  async start({ fresh }: { fresh?: boolean }): Promise<ConductorStatus> {
    const { store } = this.#podium;
    if (store.state.isWanted) {
      if (fresh) throw new RelayError('wrong_state', 'The conductor is running. Stop it first.');
      return this.status();
    }
    // The last one may still be closing.
    await this.#settled();
    const anew = fresh ? { session: undefined } : {};
    store.together(() => store.update({ ...anew, isWanted: true, failure: undefined, checkedAt: undefined }));
    await this.#settled();
    if (store.state.failure) throw new RelayError('cannot_launch', store.state.failure);
    return this.status();
  }

  async standDown(): Promise<ConductorStatus> {
    standDown(this.#podium);
    await this.#settled();
    return this.status();
  }

  /** Gives whether there was anything to tell. */
  checkNow(): boolean {
    this.#requireRoom();
    this.#loop.wake();
    return check(this.#podium);
  }

  message(ask: Ask, device: string): ConductorEntry {
    const { text, request_id: requestId } = ask;
    const { store } = this.#podium;
    const key = requestId && `ask ${requestId}`;
    const earlier = key ? store.withKey(key) : undefined;
    if (earlier && earlier.text !== text)
      throw new RelayError('reply_conflict', 'request_id: it was used before, for another message.');
    if (earlier) return shown(earlier);
    this.#requireRoom();
    const entry = { text, device, requestId, prompt: promptOf(this.#podium, ask), links: [] };
    this.#loop.wake();
    return shown(store.together(() => store.add({ ...entry, kind: 'ask', state: 'queued' }, key)));
  }

  /** The token is that of the launch that runs now, and opens nothing else. */
  accepts(token: string): boolean {
    const { launch, isWanted } = this.#podium.store.state;
    return isWanted === true && launch?.tokenHash === hashSecret(token);
  }

  /** One at a time: acts that came together would each pass the hour's limit. */
  useTool(name: string, input: unknown, callId: string): Promise<object> {
    const result = this.#lastCall.then(() => useTool(this.#podium, name, input, callId));
    this.#lastCall = result.catch(() => {});
    return result;
  }

  /** The agent runs on. */
  async stop(): Promise<void> {
    for (const cleanUp of this.#cleanUps) cleanUp();
    await Promise.all([this.#loop.stop(), this.#lastCall]);
  }

  async #step(): Promise<void> {
    const pane = await keepRunning(this.#podium);
    if (pane && pane.status !== 'running') await attend(this.#podium, pane);
    const { state, problem } = this.status();
    if (this.#shownState !== `${state} ${problem}`) this.#changed();
    this.#shownState = `${state} ${problem}`;
  }

  #requireRoom(): void {
    if (!this.isRunning)
      throw new RelayError(
        'wrong_state',
        this.#podium.restraint ?? 'The conductor is not running. Start it first.',
      );
    if (this.#podium.store.queued().length >= MAX_QUEUED)
      throw new RelayError(
        'wrong_state',
        `${MAX_QUEUED} messages wait for the conductor, which is the limit.`,
      );
  }

  #settled(): Promise<void> {
    return Promise.race([this.#loop.settled(), sleep(EFFECT_WAIT_MS, undefined, { ref: false })]);
  }

  /** One event for all the changes of a moment. */
  #changed(): void {
    if (this.#isChangeDue) return;
    this.#isChangeDue = true;
    setImmediate(() => {
      this.#isChangeDue = false;
      this.#publish();
    });
  }
}

function shown({ prompt, tries, requestId, asking, ...entry }: Entry): ConductorEntry {
  return entry;
}

function restraintOf({ readOnly, input }: RelayParts['settings']): string | undefined {
  if (readOnly) return 'The relay runs in read-only mode.';
  return input === 'answers_only' ? 'This relay takes nothing but answers to open questions.' : undefined;
}
