/** News that belongs to no state of a pane or a task, and is told once. */
export interface Bulletin {
  /** Posting the same id again does nothing, also after a restart. */
  readonly id: string;
  /** need: the conductor needs the user. approval: it has answered or approved something by itself. */
  readonly kind: 'need' | 'approval' | 'heartbeat' | 'budget';
  readonly title: string;
  /** Untrusted text. */
  readonly text: string;
  readonly uid?: string;
  readonly task?: string;
}

export interface Bulletins {
  post(bulletin: Bulletin): void;
}
