import { stripVTControlCharacters } from 'node:util';
import type { Output } from '@beckon/shared/protocol/output';
import type { Pane } from '@beckon/shared/protocol/pane';
import { until } from './until.ts';
import type { World } from './world.ts';

/** One pane, as the relay's routes show it. */
export class PaneHandle {
  readonly id: string;
  readonly path: string;
  readonly #world: World;

  constructor(world: World, id: string) {
    this.#world = world;
    this.id = id;
    this.path = `/panes/${encodeURIComponent(id)}`;
  }

  async get(): Promise<Pane> {
    const { status, body } = await this.#world.api('GET', this.path);
    if (status !== 200) throw new Error(`GET ${this.path} gave ${status}`);
    return body;
  }

  when(what: string, test: (pane: Pane) => unknown, timeoutMs?: number): Promise<Pane> {
    const probe = async () => {
      const pane = await this.get();
      if (!test(pane)) throw new Error(`last seen: ${JSON.stringify(pane)}`);
      return pane;
    };
    return until(what, probe, timeoutMs);
  }

  /** From here on its output is recorded. */
  listed(): Promise<Pane> {
    return this.when(`${this.id} to be listed`, () => true);
  }

  waiting(test: (pane: Pane) => unknown = () => true): Promise<Pane> {
    return this.when(`${this.id} to ask`, (pane) => pane.status === 'waiting_input' && test(pane));
  }

  answer(body: unknown) {
    return this.#world.api('POST', `${this.path}/input`, body);
  }

  message(body: unknown) {
    return this.#world.api('POST', `${this.path}/messages`, body);
  }

  interrupt(body: unknown) {
    return this.#world.api('POST', `${this.path}/interrupt`, body);
  }

  keys(body: unknown) {
    return this.#world.api('POST', `${this.path}/keys`, body);
  }

  /** The whole log and the live screen, as plain lines. */
  async log(): Promise<string[]> {
    const lines: string[] = [];
    let page: Output | undefined;
    do {
      const query = `from=${page?.next ?? 0}&limit=5000`;
      page = (await this.#world.api('GET', `${this.path}/output?${query}`)).body as Output;
      lines.push(...page.lines);
    } while (page.lines.length > 0);
    return [...lines, ...page.screen].map((line) => stripVTControlCharacters(line).trimEnd());
  }
}
