/** News that belongs to no state of a pane or a task, and is told once. */
export interface Bulletin {
  /** Posting the same id again does nothing, also after a restart. */
  readonly id: string;
  /** need: the conductor needs the user. approval: it has answered or approved something by itself. */
  readonly kind: 'need' | 'approval' | 'heartbeat' | 'budget' | 'workspace';
  readonly title: string;
  /** Untrusted text. */
  readonly text: string;
  readonly uid?: string;
  readonly task?: string;
}

/** A workspace's bulletins are all about its memory, so that preference covers them. */
export function preferenceFor<Kind extends Bulletin['kind']>(
  kind: Kind,
): Exclude<Kind, 'workspace'> | 'memory' {
  return kind === 'workspace' ? 'memory' : (kind as Exclude<Kind, 'workspace'>);
}

export interface Bulletins {
  post(bulletin: Bulletin): void;
}
