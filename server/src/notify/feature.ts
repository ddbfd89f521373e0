import type { PushStatus } from '@beckon/shared/protocol/notify';
import type { Access } from '../access/access.ts';
import type { Settings } from '../config/settings.ts';
import type { Core } from '../core.ts';
import type { Router } from '../http/router.ts';
import type { Database } from '../store/database.ts';
import type { TaskApi } from '../tasks/api.ts';
import type { BulletinBoard } from './bulletin-board.ts';
import { Notifier } from './notifier.ts';
import { Presence } from './presence.ts';
import { type PushDevice, PushDevices } from './push/push-devices.ts';
import { pushRoutes } from './push/routes.ts';
import type { Recipient } from './recipient.ts';
import { notifyRoutes } from './routes.ts';
import { Snoozes } from './snoozes.ts';
import { Table } from './table.ts';

interface Parts {
  readonly core: Core;
  readonly tasks: Pick<TaskApi, 'list' | 'subscribe'>;
  readonly access: Access;
  readonly database: Database;
  readonly snoozes: Snoozes;
  readonly bulletins: BulletinBoard;
  readonly settings: Settings;
  readonly warn: (message: string) => void;
}

/** Needed before the core starts, since every view of a pane shows its snooze. */
export function openSnoozes(database: Database, warn: Parts['warn']): Snoozes {
  return new Snoozes(new Table(database, 'notify_snoozes', warn));
}

export interface Notifications {
  readonly routes: Router;
  pushStatus(deviceId: string): PushStatus;
  /** Adds an end beside Web Push. Call `refresh` whenever its recipients or their wishes have changed. */
  addEnd(recipients: () => readonly Recipient[]): void;
  refresh(): void;
  /** Its open questions are told again, should it come back. */
  forgetRecipient(id: string): void;
  /** Ends the pause after a failed try. */
  retryNow(id: string): void;
  stop(): Promise<void>;
}

export function startNotifications(parts: Parts): Notifications {
  const { core, access, database, snoozes, settings, warn } = parts;
  const tasks = () => parts.tasks.list();
  const table = new Table<PushDevice>(database, 'notify_devices', warn);
  const devices = new PushDevices({ core, tasks, table, settings, warn });
  const presence = new Presence(() => core.sources.deskActiveAt(), settings.notify.deskMs);
  const ends: (() => readonly Recipient[])[] = [() => devices.recipients()];
  const notifier = new Notifier({
    panes: core.panes,
    tasks,
    table: new Table(database, 'notify_matters', warn),
    bulletins: parts.bulletins,
    presence,
    settings: settings.notify,
    recipients: () => ends.flatMap((recipients) => recipients()),
    warn,
  });

  const forget = (id: string): void => {
    devices.remove(id);
    notifier.forgetRecipient(id);
  };
  access.onRevoked(forget);
  // The last run may have died between a revocation and its effect here.
  for (const [id] of table.entries()) if (!access.devices.has(id)) forget(id);

  core.subscribe((event) => {
    if (event.event === 'pane_removed') snoozes.set(event.uid, 0);
    notifier.hear(event);
  });
  parts.tasks.subscribe((event) => notifier.hearTask(event));
  notifier.refresh();

  const routes = notifyRoutes({ panes: core.panes, presence, snoozes, notifier });
  return {
    routes: routes.route('/', pushRoutes(devices, notifier)),
    pushStatus: (id) => devices.status(id),
    addEnd: (recipients) => void ends.push(recipients),
    refresh: () => notifier.refresh(),
    forgetRecipient: (id) => notifier.forgetRecipient(id),
    retryNow: (id) => notifier.retryNow(id),
    stop: () => notifier.stop(),
  };
}
