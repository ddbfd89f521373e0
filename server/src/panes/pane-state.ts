import type { Reading } from '../detect/reading.ts';
import type { JsonRun } from '../signals/json-mode.ts';
import type { Said } from '../signals/signals.ts';
import type { Ending, Sight } from '../sources/source.ts';
import type { Screen } from '../terminal/screen.ts';
import { steadyDigest } from '../terminal/steady.ts';
import type { Activity } from './activity.ts';
import type { Asking } from './asking.ts';
import { newId } from './ids.ts';

/** What outlives a restart, stored with the output that it follows from. */
export interface PaneMemo {
  readonly asking?: Asking;
  readonly activity?: Activity;
  readonly said?: Said;
  readonly run?: JsonRun;
  readonly screen: string;
}

export interface PaneState {
  readonly reading: Reading;
  readonly activity: Activity;
  readonly asking: Asking | undefined;
  /** As a BEGIN sentinel or the agent's events gave it. */
  readonly sessionId?: string;
}

/** A pane's state, together with the sight that it was read from. */
export interface Moment extends PaneState {
  readonly sight: Sight;
  /** Undefined when the screen is changing too fast to be named. */
  readonly screenId: string | undefined;
  /** The start of every screen id for as long as this program runs. */
  readonly programId: string;
  /** How long the desk must have been quiet before a key is sent. */
  readonly deskQuietMs: number;
  /** Whether the pane has printed anything since. */
  isOutdated(): boolean;
}

export interface LivePaneEvents {
  changed(): void;
  output(): void;
  reachable(isReachable: boolean): void;
  closed(ending?: Ending): void;
  failed(error: unknown): void;
}

/** An agent at rest whose screen changed while the relay was down may have taken a whole turn. */
export function resume(memo: PaneMemo | undefined, screen: Screen): Activity | undefined {
  const activity = memo?.activity;
  if (!activity || activity.inTurn || memo.screen === steadyDigest(screen)) return activity;
  return { ...activity, turnId: newId('t'), starters: undefined };
}
