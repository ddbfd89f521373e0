import { delimiter, dirname, join } from 'node:path';
import { execa } from 'execa';
import { strToU8, zipSync } from 'fflate';
import type { Browser, Locator, Page } from 'playwright-core';
import { findProgram } from '../../scripts/lib/system-packages.js';
import { DESKTOP } from '../support/app.ts';
import { until, type World } from '../support/world.ts';

const SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'chat.disableAIFeatures': true,
  'git.enabled': false,
  // Drawn as text, which a test can read.
  'terminal.integrated.gpuAcceleration': 'off',
};

/** Starts code-server with the extension that the relay offers for download, and one made of these files. Gives its address. */
export async function startCodeServer(world: World, another: Record<string, string>): Promise<string> {
  const program = findProgram('code-server');
  // conda-forge's needs the Node that lies beside it.
  const env = { ...world.env, BECKON_TOKEN: undefined, PATH: dirname(program) + delimiter + world.env.PATH };
  const options = { env, extendEnv: false, cwd: world.dir };
  const folders = [
    '--user-data-dir',
    join(world.dir, 'editor'),
    '--extensions-dir',
    join(world.dir, 'extensions'),
  ];
  world.write('editor/User/settings.json', JSON.stringify(SETTINGS));
  const download = await fetch(`${world.url}/editor/beckon.vsix`);
  const vsix = world.write('beckon.vsix', new Uint8Array(await download.arrayBuffer()));
  const files = Object.entries(another).map(([name, text]) => [`extension/${name}`, strToU8(text)]);
  const other = world.write('other.vsix', zipSync(Object.fromEntries(files)));
  for (const file of [vsix, other]) await execa(program, [...folders, '--install-extension', file], options);

  const quiet = ['--disable-telemetry', '--disable-update-check', '--disable-workspace-trust'];
  const flags = [...folders, ...quiet, '--auth', 'none', '--bind-addr', '127.0.0.1:0'];
  const server = execa(program, flags, {
    ...options,
    detached: true,
    reject: false,
    buffer: false,
    all: true,
  });
  let log = '';
  server.all.on('data', (chunk) => {
    log += chunk;
  });
  world.cleanUps.push(() => process.kill(-server.pid, 'SIGKILL') && server);
  return until('code-server to listen', () => /http:\/\/127\.0\.0\.1:\d+\//.exec(log)?.[0], 60_000);
}

/** One window of the editor. */
export class EditorWindow {
  constructor(readonly page: Page) {}

  static async open(browser: Browser, url: string, folder: string): Promise<EditorWindow> {
    const page = await browser.newPage(DESKTOP);
    page.setDefaultTimeout(30_000);
    await page.goto(`${url}?${new URLSearchParams({ folder })}`);
    const window = new EditorWindow(page);
    await window.count.waitFor({ timeout: 180_000 });
    return window;
  }

  get count(): Locator {
    return this.page.locator('[id="beckon.beckon.waiting"]');
  }

  get picker(): Locator {
    return this.page.locator('.quick-input-widget');
  }

  get field(): Locator {
    return this.picker.locator('.quick-input-box input');
  }

  /** The text of the terminal that has the focus. */
  focusedTerminal = async (): Promise<string> =>
    (await this.page.locator('.xterm.focus .xterm-rows').allInnerTexts()).join('').replaceAll('\u00a0', ' ');

  row(text: string): Locator {
    return this.picker.locator('.monaco-list-row', { hasText: text }).first();
  }

  message(text: string): Promise<void> {
    return this.page.locator('.notification-toast', { hasText: text }).waitFor();
  }

  async run(command: string): Promise<void> {
    await this.page.keyboard.press('F1');
    await this.field.fill(`>${command}`);
    await this.row(command).click();
  }

  /** Opens a terminal whose prompt is its name. */
  async openTerminal(name: string): Promise<void> {
    await this.run('Terminal: Create New Terminal');
    await until('a shell', async () => /^fresh>\s*$/.test(await this.focusedTerminal()), 60_000);
    await this.type(`PS1='${name}> '`);
    await until('its prompt', async () => new RegExp(`\\n${name}>`).test(await this.focusedTerminal()));
  }

  async type(line: string): Promise<void> {
    await this.page.keyboard.insertText(line);
    await this.page.keyboard.press('Enter');
  }
}
