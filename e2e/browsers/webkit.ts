import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { until } from '../support/until.ts';
import { type Driver, PHONE, scratchEnv } from './driver.ts';

const WEBKIT_ENV = {
  // Online whatever the machine's routes are, and with no proxy or settings from a desktop.
  GIO_USE_NETWORK_MONITOR: 'base',
  GIO_USE_PROXY_RESOLVER: 'dummy',
  GSETTINGS_BACKEND: 'memory',
  NO_AT_BRIDGE: '1',
};

/** WebDriver reports no errors, so the page notes its own from its load on, where they outlast a reload. */
const NOTE_FAULTS = `['error', 'unhandledrejection'].forEach((type) => addEventListener(type, (event) => {
  sessionStorage.faults = (sessionStorage.faults ?? '') + (event.message ?? event.reason) + '\\n';
}))`;

/** With its usual padding, the toolbar keeps the window wider than a phone. */
const NARROW_TOOLBAR = 'button, entry { min-width: 0; padding: 0; }';

/** WebKitGTK's MiniBrowser on a display of its own, over W3C WebDriver. */
export async function launchWebKit(home: string): Promise<Driver> {
  const programs: ChildProcess[] = [];
  const start = (program: string, args: string[], env = {}): ChildProcess => {
    const options = { env: { ...scratchEnv(home), ...env }, detached: true };
    programs.unshift(spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'ignore'] }));
    return programs[0];
  };
  const stopAll = async (): Promise<void> => {
    for (const program of programs) await stopGroup(program);
  };

  const theme = join(home, '.config/gtk-3.0');
  mkdirSync(theme, { recursive: true });
  writeFileSync(join(theme, 'gtk.css'), NARROW_TOOLBAR);

  try {
    const display = await displayOf(start('Xvfb', ['-displayfd', '1', '-screen', '0', '1280x1024x24']));
    const port = await freePort();
    start('WebKitWebDriver', [`--port=${port}`], { ...WEBKIT_ENV, DISPLAY: display }).stdout?.resume();
    return await openSession(`http://127.0.0.1:${port}`, stopAll);
  } catch (error) {
    await stopAll();
    throw error;
  }
}

async function openSession(server: string, stopAll: () => Promise<void>): Promise<Driver> {
  await until('WebKitWebDriver to listen', () => command('GET', `${server}/status`));
  const { sessionId, capabilities } = await command('POST', `${server}/session`, { capabilities: {} });
  const session = `${server}/session/${sessionId}`;
  const post = (path: string, body = {}) => command('POST', `${session}/${path}`, body);
  const evaluate = (expression: string) => post('execute/sync', { script: `return ${expression}`, args: [] });

  // The size is the window's, toolbar included.
  const toolbar = await evaluate('outerHeight - innerHeight');
  await post('window/rect', { width: PHONE.width, height: PHONE.height + toolbar });

  return {
    version: `WebKitGTK ${capabilities.browserVersion}`,
    faults: async () => (await evaluate("sessionStorage.faults ?? ''")).split('\n').filter(Boolean),
    open: (url) => post('url', { url }).then(() => evaluate(NOTE_FAULTS)),
    reload: () => post('refresh').then(() => evaluate(NOTE_FAULTS)),
    evaluate,
    click({ x, y }) {
      const presses = ['pointerDown', 'pointerUp'].map((type) => ({ type, button: 0 }));
      const actions = [{ type: 'pointerMove', x, y, duration: 0 }, ...presses];
      return post('actions', { actions: [{ type: 'pointer', id: 'mouse', actions }] });
    },
    type(text) {
      const actions = [...text].flatMap((value) => ['keyDown', 'keyUp'].map((type) => ({ type, value })));
      return post('actions', { actions: [{ type: 'key', id: 'keyboard', actions }] });
    },
    screenshot: async () => Buffer.from(await command('GET', `${session}/screenshot`), 'base64'),
    close: () => command('DELETE', session).finally(stopAll),
  };
}

async function command(method: string, url: string, body?: object) {
  const signal = AbortSignal.timeout(60_000);
  const response = await fetch(url, { method, body: body && JSON.stringify(body), signal });
  const { value } = await response.json();
  if (!response.ok) throw new Error(`WebKitWebDriver refused ${url}: ${value.error}. ${value.message}`);
  return value;
}

/** Xvfb picks a free display, and prints its number once it is ready. */
async function displayOf(xvfb: ChildProcess): Promise<string> {
  await once(xvfb, 'spawn');
  let printed = '';
  xvfb.stdout?.on('data', (text) => {
    printed += text;
  });
  await until('Xvfb to start', () => printed.endsWith('\n'));
  return `:${printed.trim()}`;
}

/** WebKitWebDriver cannot pick a port and tell it. */
async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** The browser's processes are in the driver's group. */
async function stopGroup(program: ChildProcess): Promise<void> {
  if (program.pid === undefined || program.exitCode !== null || program.signalCode !== null) return;
  process.kill(-program.pid);
  await once(program, 'exit');
}
