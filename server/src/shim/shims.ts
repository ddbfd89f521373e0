import { lstatSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { isRunnable } from '../run/runnable.ts';
import { lastingNode } from '../service/launch.ts';
import { shellWord } from '../sources/tmux/quote.ts';
import script from './shim.sh?raw';

const HEADER =
  '#!/bin/sh\n# A shim of Beckon. `beckon shim install` writes it, and `beckon shim remove` takes it away.\n';
/** By this a shim knows a folder of shims, also one of another state folder. */
const SIGN = '.beckon-shims';
const NAME = /^\w[\w.+-]{0,63}$/;

/** The wrappers in Beckon's own folder. */
export class Shims {
  readonly folder: string;

  readonly #home: string;
  readonly #path: readonly string[];

  constructor(home: string, env: NodeJS.ProcessEnv) {
    this.#home = home;
    this.#path = (env.PATH ?? '').split(delimiter).filter(Boolean);
    this.folder = join(home, 'shims');
  }

  names(): string[] {
    return this.#entries().filter((name) => this.#read(name)?.startsWith(HEADER));
  }

  pathOf(name: string): string {
    return join(this.folder, name);
  }

  /** The program that the shim would run. */
  realOf(name: string): string | undefined {
    const others = this.#path.filter((folder) => !lstatSync(join(folder, SIGN), { throwIfNoEntry: false }));
    return others.map((folder) => join(folder, name)).find(isRunnable);
  }

  /** False once Node or Beckon has moved. The shim then steps aside. */
  isWorking(name: string): boolean {
    const { node, main } = this.#launch;
    const text = this.#read(name) ?? '';
    const recorded = /^beckon_node=(\S+)$/m.exec(text)?.[1];
    const hasNode = text.includes(`beckon_node=${shellWord(node)}\n`) || isRunnable(recorded ?? '');
    return hasNode && text.includes(`beckon_main=${shellWord(main)}\n`);
  }

  install(name: string): void {
    if (!NAME.test(name)) throw new Error(`${JSON.stringify(name)} is not the name of a command.`);
    if (name === 'beckon') throw new Error('Beckon needs no shim of its own. Name an agent.');
    if (this.folder.includes(delimiter))
      throw new Error(
        `${this.folder} cannot be on PATH, as it has a "${delimiter}". Choose another BECKON_HOME.`,
      );
    const path = this.pathOf(name);
    if (this.#entries().includes(name) && !this.names().includes(name))
      throw new Error(`${path} is not a shim of Beckon's, so it is left as it is. Move it away first.`);

    const values = { name, home: this.#home, ...this.#launch };
    const settings = Object.entries(values).map(([key, value]) => `beckon_${key}=${shellWord(value)}\n`);
    mkdirSync(this.folder, { recursive: true });
    writeFileSync(this.pathOf(SIGN), '');
    // A shell reads a script as it goes, so one that is running must not change under it.
    const draft = this.pathOf(`.${name}.new`);
    writeFileSync(draft, `${HEADER}${settings.join('')}\n${script}`, { mode: 0o755 });
    renameSync(draft, path);
  }

  /** Gives whether there was one. */
  remove(name: string): boolean {
    const isThere = this.names().includes(name);
    if (isThere) rmSync(this.pathOf(name));
    return isThere;
  }

  get #launch(): { node: string; main: string } {
    return { node: lastingNode(this.#path), main: join(import.meta.dirname, 'shim-run.js') };
  }

  #entries(): string[] {
    return lstatSync(this.folder, { throwIfNoEntry: false }) ? readdirSync(this.folder).sort() : [];
  }

  /** Undefined for a link or a large file, which is never a shim. */
  #read(name: string): string | undefined {
    const stats = lstatSync(this.pathOf(name), { throwIfNoEntry: false });
    return stats?.isFile() && stats.size < script.length * 4
      ? readFileSync(this.pathOf(name), 'utf8')
      : undefined;
  }
}
