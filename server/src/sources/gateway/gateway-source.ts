import { randomUUID } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { AckEvent, Receipt, Selected, TaskDone, TaskState } from '@beckon/shared/protocol/gateway';
import type { SourceStatus } from '@beckon/shared/protocol/pane';
import type { CoreGateway, CoreOptions } from '../../core.ts';
import { RelayError } from '../../relay-error.ts';
import { Database, IN_MEMORY } from '../../store/database.ts';
import type { Source, SourceListener } from '../source.ts';
import { GATEWAY_SOURCE, newLines, paneIdOf } from './facts.ts';
import { type FeedContext, FORGOTTEN_AFTER_MS, GatewayFeed, SESSION_ENDED } from './gateway-feed.ts';
import { acknowledged, beginsAnew, ended, MAX_DETAILS_LENGTH, type Report, type Session } from './session.ts';
import { SessionStore } from './session-store.ts';
import { cleanText } from './text.ts';
import type { Wait } from './waiters.ts';

const MAX_SESSIONS = 256;
const MAX_SESSIONS_OF_ONE = 64;
const ENDED_REMEMBERED = 1000;
const SWEEP_EVERY_MS = 2000;

/** The sessions that programs report over HTTP. */
export class GatewaySource implements Source, CoreGateway {
  readonly name = GATEWAY_SOURCE;
  readonly status: SourceStatus = { name: GATEWAY_SOURCE, state: 'watching' };
  readonly deskActiveAt = 0;

  readonly #context: FeedContext;
  readonly #confirm: (promptId: string) => void;
  readonly #feeds = new Map<string, GatewayFeed>();
  readonly #ended = new Map<string, Session>();
  #listener: SourceListener | undefined;
  #timer: NodeJS.Timeout | undefined;
  #lastNumber = 0;
  #holdsRequests = true;

  /** `confirm` is told of each asking whose answer its reporter has taken. */
  constructor(
    { database, logs, warn }: Pick<CoreOptions, 'database' | 'logs' | 'warn'>,
    confirm: (promptId: string) => void,
  ) {
    const onDisk = new SessionStore(database);
    // Where no output may be stored, no question may be.
    if (logs.keepMs === null) for (const session of onDisk.all()) onDisk.remove(session);
    this.#confirm = confirm;
    this.#context = {
      store: logs.keepMs === null ? new SessionStore(new Database(IN_MEMORY)) : onDisk,
      abandon: (feed) => this.#abandon(feed),
      tryTo(work) {
        try {
          work();
        } catch (error) {
          warn(`the gateway's sessions: ${(error as Error).message}`);
        }
      },
    };
  }

  async start(listener: SourceListener): Promise<void> {
    this.#listener = listener;
    for (const session of this.#context.store.all()) {
      this.#lastNumber = session.number;
      if (session.endedAt === undefined) this.#feedOf(session).show(listener);
      else this.#ended.set(keyOf(session.reporter, session.id), session);
    }
    listener.listed(new Set([...this.#feeds.values()].map(({ facts }) => facts.instance)));
    this.#timer = setInterval(() => this.#sweep(), SWEEP_EVERY_MS);
  }

  async stop(): Promise<number> {
    this.#listener = undefined;
    clearInterval(this.#timer);
    for (const feed of this.#feeds.values()) feed.stop();
    return 0;
  }

  async report(reporter: string, report: Report): Promise<Receipt> {
    const key = keyOf(reporter, report.sessionId);
    const over = this.#ended.get(key);
    if (over && !beginsAnew(over, report)) return receipt(over, false);
    const feed = this.#feeds.get(key) ?? this.#open(reporter, report);
    const applied = feed.report(report);
    return receipt(feed.session, applied);
  }

  async reportTask(reporter: string, { taskId, ...progress }: TaskState): Promise<Receipt> {
    const over = this.#ended.get(keyOf(reporter, taskId));
    return over ? receipt(over, false) : this.report(reporter, { sessionId: taskId, ...progress });
  }

  async acknowledge(reporter: string, event: AckEvent): Promise<Receipt> {
    const key = keyOf(reporter, event.sessionId);
    const feed = this.#feeds.get(key);
    const session = feed?.session ?? this.#ended.get(key);
    if (!session) throw unknownSession();
    const after = acknowledged(session, event);
    if (!after) return receipt(session, false);
    // The ledger comes first: after a crash between the two, the acknowledgement is sent again.
    if (after.taken) this.#confirm(after.taken.promptId);
    if (feed) {
      feed.change(after.session);
      feed.report({ sessionId: session.id });
    } else this.#remember(after.session);
    return receipt(session, true);
  }

  async end(reporter: string, { taskId, exitCode, lastLines, quiet }: TaskDone): Promise<Receipt> {
    const key = keyOf(reporter, taskId);
    const over = this.#ended.get(key);
    if (over) return receipt(over, false);
    const feed = this.#feeds.get(key) ?? this.#open(reporter, { sessionId: taskId });
    const text = [lastLines ?? []].flat().join('\n');
    const tail = cleanText(text, text.length).slice(-MAX_DETAILS_LENGTH);
    const news = exitCode ? 'failed' : 'finished';
    feed.close({ exitCode: exitCode ?? 0, news: quiet ? undefined : news }, tail ? [tail] : []);
    this.#feeds.delete(key);
    this.#remember(ended(feed.session));
    return receipt(feed.session, true);
  }

  async answer(reporter: string, sessionId: string, wait: Wait): Promise<Selected | undefined> {
    const key = keyOf(reporter, sessionId);
    const feed = this.#feeds.get(key);
    if (feed) return feed.answer(this.#holdsRequests ? wait : { ...wait, waitMs: 0 });
    throw this.#ended.has(key) ? new RelayError('not_waiting', SESSION_ENDED) : unknownSession();
  }

  endAllOf(reporter: string): void {
    for (const feed of this.#feeds.values()) if (feed.session.reporter === reporter) this.#abandon(feed);
  }

  releaseRequests(): void {
    this.#holdsRequests = false;
    for (const feed of this.#feeds.values()) feed.releaseWaiters();
  }

  #open(reporter: string, report: Report): GatewayFeed {
    if (!this.#listener) throw new Error('The relay is stopping.');
    this.#makeRoom(reporter);
    const over = this.#ended.get(keyOf(reporter, report.sessionId));
    if (over) this.#forget(over);
    const blank: Session = {
      number: ++this.#lastNumber,
      instance: `${GATEWAY_SOURCE} ${randomUUID()}`,
      reporter,
      id: report.sessionId,
      source: 'task',
      repoPath: '',
      meta: {},
      state: 'WORKING',
      details: '',
      closed: [],
    };
    // Its first reading must be of what was reported, and its log must hold that too.
    const feed = this.#feedOf(blank);
    feed.report(report);
    feed.show(this.#listener);
    feed.log(newLines(blank, feed.session));
    return feed;
  }

  #feedOf(session: Session): GatewayFeed {
    const feed = new GatewayFeed(session, this.#context);
    this.#feeds.set(keyOf(session.reporter, session.id), feed);
    return feed;
  }

  /** A silent session gives way to a new one. */
  #makeRoom(reporter: string): void {
    const all = [...this.#feeds.values()];
    const own = all.filter(({ session }) => session.reporter === reporter);
    const isOwnFull = own.length >= MAX_SESSIONS_OF_ONE;
    if (!isOwnFull && all.length < MAX_SESSIONS) return;
    const silent = (isOwnFull ? own : all).find(({ isSilent }) => isSilent);
    if (!silent) {
      const limit = isOwnFull ? `This token has ${MAX_SESSIONS_OF_ONE}` : `The gateway has ${MAX_SESSIONS}`;
      throw new RelayError('rate_limited', `${limit} open sessions, which is the limit. End one first.`);
    }
    this.#abandon(silent);
  }

  /** Its reporter has not ended it, so it may come back, as a new pane. */
  #abandon(feed: GatewayFeed): void {
    feed.close();
    this.#forget(feed.session);
  }

  #remember(session: Session): void {
    this.#ended.set(keyOf(session.reporter, session.id), session);
    this.#context.tryTo(() => this.#context.store.save(session));
    const [oldest] = this.#ended.values();
    if (oldest && this.#ended.size > ENDED_REMEMBERED) this.#forget(oldest);
  }

  #forget(session: Session): void {
    const key = keyOf(session.reporter, session.id);
    this.#feeds.delete(key);
    this.#ended.delete(key);
    this.#context.tryTo(() => this.#context.store.remove(session));
  }

  #sweep(): void {
    for (const feed of this.#feeds.values()) feed.checkForLife();
    for (const session of this.#ended.values()) {
      if (Date.now() - (session.endedAt ?? 0) > FORGOTTEN_AFTER_MS) this.#forget(session);
    }
  }
}

function keyOf(reporter: string, sessionId: string): string {
  return JSON.stringify([reporter, sessionId]);
}

/** Resolves once the pane shows the change, which takes no more than a turn of the event loop. */
async function receipt(session: Session, applied: boolean): Promise<Receipt> {
  await nextTurn();
  return { paneId: paneIdOf(session), applied };
}

function unknownSession(): RelayError {
  return new RelayError('not_found', 'sessionId: this token has reported no such session.');
}
