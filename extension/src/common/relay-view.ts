import type { Session } from '@beckon/shared/protocol/access';
import type { Pane, SourceStatus } from '@beckon/shared/protocol/pane';

/** `login`: a proxy in front of the relay wants its own sign-in. */
export type Link = 'connecting' | 'live' | 'offline' | 'login' | 'revoked';

/** What a relay last told. */
export interface Heard {
  readonly panes: readonly Pane[];
  readonly heardAt?: number;
  readonly session?: Session;
  readonly quickReplies: readonly string[];
}

/** A relay as the pages know it. */
export interface RelayView extends Heard {
  readonly id: string;
  /** The app's address. */
  readonly base: string;
  readonly deviceId: string;
  readonly link: Link;
  /** What the relay said, if it refuses the extension for something other than its token. */
  readonly refusal?: string;
  readonly sources?: readonly SourceStatus[];
}

export const NOTHING_HEARD: Heard = { panes: [], quickReplies: [] };

export const LINK_WORDS: Record<Link, string> = {
  connecting: 'Connecting',
  live: 'Live',
  offline: 'Cannot be reached',
  login: 'Sign in again',
  revoked: 'Access was revoked',
};

/** It is known to be out of reach, and not merely being connected to. */
export function isDown({ link }: Pick<RelayView, 'link'>): boolean {
  return link !== 'live' && link !== 'connecting';
}

export function nameOfRelay(base: string): string {
  const { host, pathname } = new URL(base);
  return host + pathname.replace(/\/$/, '');
}

/** Why nothing can be answered from here, if so. */
export function readOnlyReason({ session }: Heard): string | undefined {
  if (session?.read_only) return 'The relay is read-only.';
  return session?.scope === 'read' ? 'This device is read-only.' : undefined;
}

export function takesMessages(heard: Heard): boolean {
  return readOnlyReason(heard) === undefined && heard.session?.input !== 'answers_only';
}
