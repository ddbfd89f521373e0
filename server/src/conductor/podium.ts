import { createHash } from 'node:crypto';
import type { Pane } from '@beckon/shared/protocol/pane';
import type { Core } from '../core.ts';
import type { Launching } from '../launch/launching.ts';
import { paneOrNothing } from '../launch/pane-or-nothing.ts';
import type { Bulletins } from '../notify/bulletin.ts';
import type { Projects } from '../projects/projects.ts';
import type { TaskFeature } from '../tasks/feature.ts';
import type { ConductorFolder } from './folder.ts';
import type { ConductorSettings } from './settings.ts';
import type { ConductorStore } from './store.ts';

/** All that the conductor's parts work with. */
export interface Podium {
  readonly core: Core;
  readonly launching: Launching;
  readonly projects: Projects;
  readonly tasks: TaskFeature;
  readonly bulletins: Bulletins;
  readonly store: ConductorStore;
  readonly settings: ConductorSettings;
  readonly folder: ConductorFolder;
  /** Why this relay starts no agent and types no message, if so. */
  readonly restraint: string | undefined;
  /** Has the conductor's state looked at again. */
  readonly wake: (afterMs?: number) => void;
  readonly replied: (reply: { request_ids: readonly string[]; text: string }) => void;
}

export function ownPane({ core, store }: Podium): Pane | undefined {
  return paneOrNothing(core, store.state.launch?.uid);
}

/** Its present pane, or one that it has had. */
export function isOwnPane({ store, folder }: Podium, { uid, cwd, role }: Pane): boolean {
  return role === 'conductor' || uid === store.state.lastUid || cwd === folder.path;
}

export function hash(text: string): string {
  return createHash('sha256').update(text).digest('base64url').slice(0, 22);
}

/** Changes with the user's policy, and with the permissions. */
export function policyStamp({ folder, settings }: Podium): string {
  return hash(JSON.stringify([folder.read('policy'), settings.rights()]));
}
