import { join } from 'node:path';
import type { Pairing } from '@beckon/shared/protocol/access';
import { Access } from '../access/access.ts';
import { localAddress, networkAddress } from '../access/addresses.ts';
import { OWNER } from '../access/caller.ts';
import { storedOwnerToken } from '../access/owner-token.ts';
import { startApiProxy } from '../api-proxy/feature.ts';
import { attachFeature } from '../attach/feature.ts';
import { startAutomation } from '../automation/feature.ts';
import { Offers } from '../automation/offers.ts';
import { scheduleBackups } from '../backup/schedule.ts';
import { changeRoutes } from '../changes/routes.ts';
import { startChats } from '../chats/feature.ts';
import { commandRoutes } from '../commands/routes.ts';
import { ConductorFeature } from '../conductor/feature.ts';
import { readCertificate } from '../config/certificate.ts';
import { databasePath, prepareHome } from '../config/home.ts';
import type { Settings } from '../config/settings.ts';
import { conversationFeature } from '../conversation/feature.ts';
import type { Core } from '../core.ts';
import { Demo } from '../demo/demo.ts';
import { demoRoutes } from '../demo/routes.ts';
import { EditorWindows } from '../desk/editor-windows.ts';
import { deskRoutes } from '../desk/routes.ts';
import { diagnosisRoutes } from '../doctor/routes.ts';
import { Streams } from '../events/streams.ts';
import { startHooks } from '../hooks/feature.ts';
import { createApp, createStartingApp } from '../http/app.ts';
import { listen } from '../http/listen.ts';
import { httpsRoutes } from '../https/routes.ts';
import { startLaunching } from '../launch/feature.ts';
import { launchRoutes } from '../launch/routes.ts';
import { ContinuationStore } from '../limits/continuation-store.ts';
import { Continuations } from '../limits/continuations.ts';
import { LimitView } from '../limits/limit-view.ts';
import { limitRoutes } from '../limits/routes.ts';
import { openMemoryWatch } from '../memory/feature.ts';
import { memoryRoutes } from '../memory/routes.ts';
import { metricRoutes } from '../metrics/routes.ts';
import { BulletinBoard } from '../notify/bulletin-board.ts';
import { openSnoozes, startNotifications } from '../notify/feature.ts';
import { Pictures } from '../pictures/pictures.ts';
import { pictureRoutes } from '../pictures/routes.ts';
import { Projects } from '../projects/projects.ts';
import { projectRoutes } from '../projects/routes.ts';
import { quickReplyRoutes } from '../quick-replies/routes.ts';
import { QuickReplyStore } from '../quick-replies/store.ts';
import { prepareDatabase } from '../recovery/damaged-database.ts';
import { HomeWatch } from '../recovery/home-watch.ts';
import { noteWatchedSockets } from '../shim/watched-sockets.ts';
import { startCore } from '../start-core.ts';
import { Database } from '../store/database.ts';
import { resumeForTask, taskAgentRoutes } from '../tasks/agent-routes.ts';
import { TaskFeature } from '../tasks/feature.ts';
import { taskRoutes } from '../tasks/routes.ts';
import { startTriggers } from '../triggers/feature.ts';
import { UsageFeature } from '../usage/feature.ts';
import { WorkspaceFeature } from '../workspaces/feature.ts';
import { sourceOf, storedWorkspaces } from '../workspaces/places.ts';
import { coreOptions } from './core-options.ts';
import { lockHome } from './home-lock.ts';
import type { Log } from './log.ts';
import { logEvents, logMemoryAlert } from './logged-events.ts';
import { warn } from './output.ts';
import { removeRelayFile, writeRelayFile } from './relay-file.ts';
import type { RelayParts } from './relay-parts.ts';

export interface Relay {
  readonly core: Core;
  /** Where this machine reaches it. */
  readonly url: string;
  readonly port: number;
  openPairing(): Pairing;
  stop(options: { release: boolean }): Promise<void>;
}

/** What can befall the database, so that the relay must be stopped and started again. */
export type Trouble = 'damaged' | 'deleted';

/** Puts the relay together: the core, its routes and the features. */
export async function startRelay(
  settings: Settings,
  log: Log,
  troubled: (trouble: Trouble) => void,
): Promise<Relay> {
  const { home, host } = settings;
  prepareHome(home);
  const unlock = lockHome(home, 'Stop that one first, or give this one a BECKON_HOME of its own.');
  const tls = settings.tls && { files: settings.tls, certificate: readCertificate(settings.tls), warn };
  const certified = tls?.certificate.names;
  if (tls && tls.certificate.expiresAt < Date.now()) warn(`The certificate ${tls.files.cert} has expired.`);
  const listener = await listen(host, settings.port, tls, warn);
  const url = localAddress(host, listener.port, tls ? 'https' : 'http');
  const appUrl = settings.publicUrl ?? networkAddress(host, listener.port, certified);

  const isNew = prepareDatabase(home, warn);
  const database = new Database(databasePath(home), { damaged: () => troubled('damaged') });
  const appFolder = join(import.meta.dirname, '../pwa');
  const site = { ...settings, allowedHosts: [...settings.allowedHosts, ...(certified ?? [])] };
  listener.serveMeanwhile(createStartingApp({ settings: site, appFolder, warn }));
  const ownerToken = settings.token ?? storedOwnerToken(home);
  log.hide(ownerToken);
  const access = new Access(database, ownerToken);
  writeRelayFile(home, { url, token: access.commandToken, pid: process.pid });
  const options = coreOptions(settings, database);
  noteWatchedSockets(options);
  const store = new ContinuationStore(database);
  const limitView = new LimitView(store);
  const offers = new Offers();
  const snoozes = openSnoozes(database, warn);
  const memory = openMemoryWatch(options, settings.memory, (uid, alert) =>
    logMemoryAlert(log, core, uid, alert),
  );
  const tasks = new TaskFeature();
  const usage = new UsageFeature();
  const conductor = new ConductorFeature();
  const decorators = [offers, limitView, snoozes, memory, tasks, usage, conductor];
  const core: Core = await startCore({
    ...options,
    laterSources: storedWorkspaces(home).map(sourceOf),
    decorate: (pane) => decorators.reduce((decorated, feature) => feature.decorate(decorated), pane),
  });
  logEvents(log, core, access);
  await memory.start(core);
  core.subscribe((event) => event.event === 'pane_removed' && limitView.forget(event.uid));
  const continuations = new Continuations({ core, access, store, settings, warn });
  const conversation = conversationFeature(core);
  const streams: Streams = new Streams(core, warn, [conversation.feed], () => ({
    ...(tasks.count > 0 || projects.list().length > 0 ? { has_tasks: true } : {}),
    ...(settings.usage.budgets ? { has_budgets: true } : {}),
  }));
  tasks.subscribe((event) => streams.publish(event));
  const changed = () => streams.publish({ event: 'projects_update' });
  const projects = new Projects({ home, env: options.env, changed, warn });
  const launch = startLaunching({ core, database, settings, env: options.env, warn });
  const bulletins = new BulletinBoard(database, warn);
  const parts: RelayParts = {
    core,
    access,
    database,
    settings,
    launch,
    projects,
    tasks,
    bulletins,
    url,
    appUrl,
    warn,
    env: options.env,
    publish: (event) => streams.publish(event),
    hide: (secret) => log.hide(secret),
  };
  await usage.start(parts);
  const apiProxy = await startApiProxy(parts, usage);
  const workspaces = new WorkspaceFeature(parts, apiProxy.openRoutes);
  await workspaces.start();
  await tasks.start(parts);
  const notifications = startNotifications({ ...parts, snoozes, bulletins });
  await conductor.start(parts);
  const chats = await startChats(parts, notifications, conductor);
  const triggers = startTriggers({ projects, tasks, database, settings, appUrl, changed, warn });
  const automation = startAutomation({ core, access, database, offers, readOnly: settings.readOnly, warn });
  const pictures = new Pictures(database, warn);
  core.panes.addCallProvider(async (uid) =>
    (await import('../conversation/pending.ts')).pendingCalls(core, uid),
  );
  const hooks = await startHooks(core, options);
  access.onRevoked((deviceId) => streams.closeFor(deviceId));
  access.onRevoked((deviceId) => core.gateway.endAllOf(deviceId));
  const quickReplies = new QuickReplyStore(database, () =>
    streams.publish({ event: 'quick_replies_update' }),
  );

  const attach = attachFeature({ ...parts, workspaces });
  const editorWindows = new EditorWindows();
  const demo = new Demo(core, options.env);
  if (settings.demo) await demo.start();

  const counts = () => ({ streams: streams.count, warnings: log.warnings, kills: memory.kills });
  const features = [
    apiProxy.routes,
    attach.routes,
    automation.routes,
    changeRoutes(core.panes, options.env),
    chats.routes,
    conductor.routes,
    commandRoutes({ panes: core.panes, projects, launch, env: options.env }),
    conversation.routes,
    demoRoutes(demo),
    deskRoutes(core.panes, editorWindows, options),
    diagnosisRoutes({ access, conductor, settings, appUrl, pushStatus: notifications.pushStatus }),
    hooks.routes,
    httpsRoutes(listener.port),
    launchRoutes(launch, settings, resumeForTask(tasks, core, projects)),
    limitRoutes(continuations),
    memoryRoutes(memory, core.panes),
    metricRoutes({ core, settings, counts }),
    notifications.routes,
    pictureRoutes(pictures, core, settings.input),
    projectRoutes(projects, tasks, settings.input),
    quickReplyRoutes(quickReplies),
    taskRoutes(tasks, settings),
    taskAgentRoutes(tasks, core, streams),
    triggers.routes,
    usage.routes,
    workspaces.routes,
  ];
  const routes = {
    features,
    signed: [attach.openRoutes, triggers.openRoutes, conductor.openRoutes, apiProxy.openRoutes],
  };
  listener.serve(createApp({ settings: site, core, access, streams, ...routes, appFolder, appUrl, warn }));

  const homeWatch = new HomeWatch(home, () => troubled('deleted'));
  const { everyMs } = settings.backup;
  const command = join(import.meta.dirname, 'main.js');
  const stopBackups =
    everyMs === undefined ? undefined : scheduleBackups({ home, everyMs, isNew, command, warn });

  return {
    core,
    url,
    port: listener.port,
    openPairing() {
      const pairing = access.pairings.open({}, OWNER);
      return { ...pairing, url: `${appUrl}#pair=${pairing.code}` };
    },
    async stop({ release }) {
      const automationStopped = automation.stop();
      const triggersStopped = triggers.stop();
      homeWatch.stop();
      stopBackups?.();
      removeRelayFile(home);
      hooks.stop();
      launch.stop();
      projects.stop();
      editorWindows.stop();
      memory.stop();
      streams.closeAll();
      core.gateway.releaseRequests();
      await attach.stop();
      await apiProxy.stop();
      await listener.close();
      await demo.stop().catch((error: Error) => warn(`Could not end the demo: ${error.message}`));
      pictures.stop();
      await automationStopped;
      await triggersStopped;
      await chats.stop();
      await conductor.stop();
      await tasks.stop();
      await workspaces.stop();
      await continuations.stop();
      await notifications.stop();
      await usage.stop();
      await core.stop({ release }).catch((error: Error) => warn(`Could not stop cleanly: ${error.message}`));
      if (homeWatch.hasVanished) warn(homeWatch.writeBack(database));
      database.close();
      unlock();
    },
  };
}
