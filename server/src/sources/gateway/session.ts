import type { AckEvent, ReportedState, StateEvent } from '@beckon/shared/protocol/gateway';
import { type Prompt, readPrompt } from './prompt.ts';
import { cleanName, cleanText } from './text.ts';

export const MAX_DETAILS_LENGTH = 16_000;
const MAX_PATH_LENGTH = 4096;
const MAX_META_ENTRIES = 16;
const MAX_META_KEY_LENGTH = 40;
const CLOSED_REMEMBERED = 16;
/** A time further ahead is not believed: it would make every later event seem late. */
const MAX_CLOCK_LEAD_MS = 5 * 60_000;
/** For this long after a session's end, an event with no time is taken for a straggler. */
const STRAGGLERS_MS = 60_000;

/** What any route may say of a session. */
export type Report = Partial<Omit<StateEvent, 'event'>> &
  Pick<StateEvent, 'sessionId'> &
  Pick<Session, 'confinedTo'>;

export interface Answer {
  /** Beckon's id for the asking, by which the ledger knows the reply. */
  readonly promptId: string;
  /** A secret one is lost with the relay. */
  readonly selection?: string;
  readonly isSecret: boolean;
  readonly wasFetched?: boolean;
}

export interface ClosedPrompt extends Pick<Prompt, 'id' | 'digest'> {
  /** Its acknowledgement may still come. */
  readonly answer?: Answer;
}

/** A reporter's session as it is stored. Its text is redacted. */
export interface Session {
  readonly number: number;
  readonly instance: string;
  /** Each has its own sessions, and its own names for them. */
  readonly reporter: string;
  readonly id: string;
  readonly source: string;
  readonly repoPath: string;
  /** The source in whose container the reporter is. That is the relay's word, and not the reporter's. */
  readonly confinedTo?: string;
  readonly meta: Readonly<Record<string, string>>;
  readonly pid?: number;
  readonly state: ReportedState;
  readonly details: string;
  /** The newest that were given, in whatever state. The log has them. */
  readonly lastDetails?: string;
  readonly prompt?: Prompt;
  readonly answer?: Answer;
  /** Newest first. */
  readonly closed: readonly ClosedPrompt[];
  /** The newest of those was acknowledged, and no state has been reported since. */
  readonly isJustAcknowledged?: boolean;
  /** These two are by the reporter's clock. */
  readonly startedAt?: number;
  readonly lastEventAt?: number;
  readonly silentSince?: number;
  readonly endedAt?: number;
}

/** Who and where it is. That holds whenever it is said. */
export function described(session: Session, report: Report): Session {
  const { source, repoPath, meta, startedAt, confinedTo = session.confinedTo } = report;
  return {
    ...session,
    confinedTo,
    source: source ? cleanName(source) : session.source,
    repoPath: repoPath ? cleanName(repoPath, MAX_PATH_LENGTH) : session.repoPath,
    meta: withMeta(session.meta, meta ?? {}),
    startedAt: startedAt ? Math.max(startedAt, session.startedAt ?? 0) : session.startedAt,
  };
}

export function isLate({ lastEventAt = 0 }: Session, report: Report): boolean {
  return (timeOf(report) ?? lastEventAt) < lastEventAt;
}

/** Whether the report asks what is closed already, and nothing shows that it means to ask again. */
export function isEcho(session: Session, report: Report): boolean {
  const digest = promptIn(report)?.digest;
  if (!digest || digest === session.prompt?.digest) return false;
  const place = session.closed.findIndex((closed) => closed.digest === digest);
  if (place === 0 && session.isJustAcknowledged) return true;
  const isNewer = (timeOf(report) ?? 0) > (session.lastEventAt ?? 0);
  return place >= 0 && session.prompt !== undefined && !isNewer;
}

export function advanced(session: Session, report: Report): Session {
  const { state } = report;
  if (!state) return session;
  const asked = promptIn(report);
  const goesOn = state === 'PENDING' && (!asked || asked.digest === session.prompt?.digest);
  const standing = state === session.state ? session.details : '';
  const details = report.details ? cleanText(report.details, MAX_DETAILS_LENGTH) : standing;
  return {
    ...(goesOn ? session : { ...withoutPrompt(session, session.answer), prompt: asked }),
    state,
    details,
    lastDetails: details || session.lastDetails,
    lastEventAt: timeOf(report) ?? session.lastEventAt,
    isJustAcknowledged: false,
  };
}

/** Gives nothing for an acknowledgement that is a repeat. `taken` is Beckon's answer, if the reporter took that one. */
export function acknowledged(
  session: Session,
  { promptId, selection }: AckEvent,
): { session: Session; taken?: Answer } | undefined {
  const { prompt, answer, closed } = session;
  const earlier = closed.find(({ id }) => id === promptId);
  const ifTaken = (given?: Answer) => (given && isSameSelection(given, selection) ? given : undefined);
  // Under an id that was used before, it is about the open question only if that one's answer has been fetched.
  if (prompt?.id === promptId && (!earlier || answer?.wasFetched)) {
    const after: Session = { ...withoutPrompt(session), state: 'WORKING', details: '' };
    return { session: { ...after, isJustAcknowledged: true }, taken: ifTaken(answer) };
  }
  if (!earlier?.answer) return undefined;
  const settled = closed.map((one) => (one === earlier ? { id: one.id, digest: one.digest } : one));
  return { session: { ...session, closed: settled }, taken: ifTaken(earlier.answer) };
}

/** Only enough stays to know its late events. */
export function ended(session: Session): Session {
  return {
    ...withoutPrompt(session, session.answer),
    details: '',
    lastDetails: '',
    meta: {},
    endedAt: Date.now(),
  };
}

/** Whether a report under the name of an ended session comes from a new one. */
export function beginsAnew({ startedAt, endedAt = 0, closed }: Session, report: Report): boolean {
  if (report.startedAt) return report.startedAt > (startedAt ?? endedAt);
  if (report.lastEventAt) return report.lastEventAt > endedAt;
  const asked = promptIn(report);
  const isNewQuestion = asked !== undefined && !closed.some(({ digest }) => digest === asked.digest);
  return isNewQuestion || Date.now() - endedAt > STRAGGLERS_MS;
}

function withoutPrompt(session: Session, answer?: Answer): Session {
  if (!session.prompt) return session;
  const { id, digest } = session.prompt;
  const closed = [{ id, digest, answer }, ...session.closed].slice(0, CLOSED_REMEMBERED);
  return { ...session, prompt: undefined, answer: undefined, closed };
}

function promptIn({ state, prompt, details }: Report): Prompt | undefined {
  return state === 'PENDING' && prompt ? readPrompt(prompt, details ?? '') : undefined;
}

function timeOf({ lastEventAt }: Report): number | undefined {
  return lastEventAt && lastEventAt < Date.now() + MAX_CLOCK_LEAD_MS ? lastEventAt : undefined;
}

/** Another selection means that the question was answered at the reporter's own end first. */
function isSameSelection({ selection }: Answer, taken: AckEvent['selection']): boolean {
  if (selection === undefined || taken === undefined || taken === null) return true;
  return typeof taken === 'boolean' ? taken === /^y/i.test(selection) : String(taken) === selection;
}

function withMeta(meta: Session['meta'], given: Record<string, unknown>): Session['meta'] {
  const entries = new Map(Object.entries(meta));
  for (const [key, value] of Object.entries(given)) {
    const hasRoom = entries.has(key) || entries.size < MAX_META_ENTRIES;
    if (hasRoom && typeof value !== 'object')
      entries.set(cleanName(key, MAX_META_KEY_LENGTH), cleanName(String(value)));
  }
  return Object.fromEntries(entries);
}
