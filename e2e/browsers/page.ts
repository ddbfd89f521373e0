import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, until } from '../support/world.ts';
import type { Driver } from './driver.ts';
import { clickablePoint, IN_PAGE, isInSight, paintedAtRest, type Target, texts } from './in-page.ts';

const RESULTS = join(ROOT, 'e2e/results/browsers');
const BODY: Target = { css: 'body' };

export const LINK_STATUS: Target = { css: 'bk-link-status' };
export const LOG: Target = { css: '[aria-label="Log"]' };

export const card = (text?: string): Target => ({ css: 'bk-question-card', text });
export const button = (text: string, within?: Target): Target => ({
  css: 'button',
  text,
  exact: true,
  within,
});
export const link = (text: string, within?: Target): Target => ({ css: 'a', text, within });
export const labelled = (label: string, within?: Target): Target => ({
  css: `[aria-label^="${label}"]`,
  within,
});

/** What a person does and sees, the same in each browser. */
export class Page {
  readonly driver: Driver;
  readonly #browser: string;

  constructor(browser: string, driver: Driver) {
    this.#browser = browser;
    this.driver = driver;
  }

  /** Runs a function in the page. Its arguments and its result travel as JSON. */
  evaluate<Args extends unknown[], Result>(run: (...args: Args) => Result, ...args: Args) {
    const call = `(() => { ${IN_PAGE}\nreturn (${run})(...${JSON.stringify(args)}); })()`;
    return this.driver.evaluate(call) as Promise<Awaited<Result>>;
  }

  /** What each match shows, with its white space collapsed. */
  texts(target: Target): Promise<string[]> {
    return this.evaluate(texts, target);
  }

  async see(text: string, within = BODY): Promise<void> {
    await until(`“${text}” to show`, async () => {
      const shown = await this.texts(within);
      if (!shown.some((words) => words.includes(text))) throw new Error(`shown: ${JSON.stringify(shown)}`);
      return true;
    });
  }

  /** The line is in view, and not merely drawn. */
  async seeLine(text: string): Promise<void> {
    const line = { css: '[data-line]', text, exact: true, within: LOG };
    await until(`the line “${text}” to be in view`, () => this.evaluate(isInSight, line));
  }

  async click(target: Target): Promise<void> {
    const point = await until(`${JSON.stringify(target)} to take a click`, async () => {
      const result = await this.evaluate(clickablePoint, target);
      if (typeof result === 'string') throw new Error(result);
      return result;
    });
    await this.driver.click(point);
  }

  async type(field: Target, text: string): Promise<void> {
    await this.click(field);
    await this.driver.type(text);
  }

  goTo(hash: string): Promise<void> {
    return this.evaluate((next) => location.assign(next), hash);
  }

  async screenshot(name: string): Promise<void> {
    await this.evaluate(paintedAtRest);
    mkdirSync(RESULTS, { recursive: true });
    writeFileSync(join(RESULTS, `${this.#browser}-${name}.png`), await this.driver.screenshot());
  }
}
