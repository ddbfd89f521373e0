import type { Access } from '../access/access.ts';
import type { Settings } from '../config/settings.ts';
import type { Core } from '../core.ts';
import type { Streams } from '../events/streams.ts';
import type { LaunchFeature } from '../launch/feature.ts';
import type { Bulletins } from '../notify/bulletin.ts';
import type { Projects } from '../projects/projects.ts';
import type { Database } from '../store/database.ts';
import type { TaskFeature } from '../tasks/feature.ts';

/** What the features that stand on tasks and notifications are started with. Each picks what it needs. */
export interface RelayParts {
  readonly core: Core;
  readonly access: Access;
  readonly database: Database;
  readonly settings: Settings;
  /** The environment of child processes. */
  readonly env: NodeJS.ProcessEnv;
  readonly launch: LaunchFeature;
  readonly projects: Projects;
  readonly tasks: TaskFeature;
  readonly bulletins: Bulletins;
  readonly publish: Streams['publish'];
  /** Where this machine reaches the relay. */
  readonly url: string;
  /** Where devices find the app. It ends in a slash. */
  readonly appUrl: string;
  /** Keeps a secret out of the relay's log. */
  readonly hide: (secret: string) => void;
  readonly warn: (message: string) => void;
}
