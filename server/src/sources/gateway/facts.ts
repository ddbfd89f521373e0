import { basename } from 'node:path';
import { waitingOn } from '../../detect/question.ts';
import type { Reading } from '../../detect/reading.ts';
import { oneLine } from '../../detect/text/wording.ts';
import { repositoryName } from '../repository.ts';
import type { Desk, PaneFacts } from '../source.ts';
import { questionOf } from './prompt.ts';
import type { Session } from './session.ts';
import { cleanName } from './text.ts';

export const GATEWAY_SOURCE = 'gateway';

const STATES = {
  WORKING: { status: 'running' },
  // With no question to show, there is nothing to answer from here.
  PENDING: { status: 'running', detail: 'possibly_waiting' },
  IDLE: { status: 'idle' },
  ERROR: { status: 'error' },
  DONE: { status: 'idle', hasFinished: true },
} as const;

export function paneIdOf({ number }: Session): string {
  return `${GATEWAY_SOURCE}:%${number}`;
}

export function factsOf(session: Session): PaneFacts {
  const { instance, id, source, repoPath, meta, confinedTo } = session;
  return {
    instance,
    paneId: paneIdOf(session),
    sessionId: cleanName(id),
    session: (confinedTo ? basename(repoPath) : repositoryName(repoPath)) || source,
    window: agentOf(session),
    windowIndex: 0,
    title: meta.title ?? '',
    cwd: repoPath,
    command: confinedTo ? `${source} in ${confinedTo}` : source,
    attach: null,
    desk: deskOf(session),
    cols: 80,
    rows: 24,
    dead: false,
    deskActiveAt: 0,
  };
}

export function readingOf(session: Session): Reading {
  const { prompt, state, details } = session;
  const agent = agentOf(session);
  if (prompt) return { agent, ...waitingOn({ question: questionOf(prompt) }) };
  return { agent, ...STATES[state], summary: oneLine(details) };
}

/** What the log gains between two states of a session. */
export function newLines(before: Session, { details, prompt, isJustAcknowledged }: Session): string[] {
  const said = details !== before.lastDetails && details !== prompt?.text ? [details] : [];
  const isNew = prompt?.occurrence !== before.prompt?.occurrence;
  const closing = isNew ? closingLines(before, isJustAcknowledged) : [];
  const options = prompt?.labels.map((label, index) => `  ${index + 1}) ${label}`) ?? [];
  const asked = prompt && isNew ? [prompt.context, prompt.text, ...options] : [];
  return [...closing, ...said, ...asked].filter(Boolean);
}

/** A log that ended with its question would look as if that still stood. */
export function closingLines({ prompt, answer }: Session, isAcknowledged = false): string[] {
  if (!prompt) return [];
  return [`${isAcknowledged || answer?.wasFetched ? 'Answered' : 'Withdrawn'}: ${oneLine(prompt.text)}`];
}

function agentOf({ meta, source }: Session): string {
  return meta.agent || source;
}

function deskOf({ pid, confinedTo, meta: { deskPid = '', editor } }: Session): Desk | undefined {
  if (confinedTo) return { kind: 'confined', source: confinedTo };
  if (/^[1-9]\d{0,8}$/.test(deskPid)) return { kind: 'editor', pid: Number(deskPid), program: editor };
  return pid === undefined ? undefined : { kind: 'process', pid };
}
