// usage: dev.js [FLAGS OF beckon serve]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fromRoot } from './lib/project.js';
import { installDependencies, requireNode } from './lib/setup.js';
import { ensureProgram } from './lib/system-packages.js';

requireNode();
ensureProgram('tmux');
installDependencies();
const { build, createServer } = await import('vite');
const { pwaBundle, serverBundle } = await import('./lib/bundles.js');

/** With a port and a state folder of its own, it runs beside the relay that you really use. */
const RELAY_PORT = process.env.BECKON_PORT ?? '4381';
const FOLDER = fromRoot('node_modules/.cache/beckon-dev');

/** The relay's routes are plain words. Vite's own paths, and the app's files, are not. */
const RELAY_PATHS = '^/(?!(src|node_modules|icons)/)([a-z0-9-]+([/?]|$)|openapi\\.json)';

const { configFile, root } = pwaBundle();
const proxy = { [RELAY_PATHS]: { target: `http://127.0.0.1:${RELAY_PORT}`, ws: true } };
const app = await createServer({ configFile, root, clearScreen: false, server: { proxy } });
await app.listen();

let relay;
const bundle = serverBundle(`${FOLDER}/server`);
const watcher = await build({ ...bundle, build: { ...bundle.build, watch: {} } });
let restarts = Promise.resolve();
watcher.on('event', ({ code }) => {
  if (code === 'BUNDLE_END') restarts = restarts.then(() => stopRelay('SIGTERM')).then(startRelay);
});

for (const signal of ['SIGINT', 'SIGTERM']) {
  process.on(signal, () => stopRelay('SIGINT').then(() => process.exit(0)));
}

function startRelay() {
  const flags = process.argv.length > 2 ? process.argv.slice(2) : ['--demo'];
  const env = {
    BECKON_HOME: `${FOLDER}/state`,
    ...process.env,
    BECKON_PORT: RELAY_PORT,
    BECKON_PUBLIC_URL: app.resolvedUrls.local[0],
  };
  relay = spawn(process.execPath, [`${FOLDER}/server/main.js`, 'serve', ...flags], { env, stdio: 'inherit' });
}

async function stopRelay(signal) {
  if (relay?.kill(signal)) await once(relay, 'exit');
}
