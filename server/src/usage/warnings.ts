import type { Settings } from '../config/settings.ts';
import type { Projects } from '../projects/projects.ts';

const NO_LIMIT =
  'budgets.interrupt in config.yaml has no effect, as no limit is set. Add budgets.day, budgets.project or budgets.task.';

/** Names the settings under `budgets` that have no effect, and logs each as it arises. */
export class BudgetWarnings {
  readonly #settings: Settings;
  readonly #projects: Pick<Projects, 'list'>;
  readonly #warn: (message: string) => void;
  #logged: readonly string[] = [];

  constructor(settings: Settings, projects: Pick<Projects, 'list'>, warn: (message: string) => void) {
    this.#settings = settings;
    this.#projects = projects;
    this.#warn = warn;
  }

  list(): string[] {
    if (this.#settings.usage.interruptsWithoutLimit) return [NO_LIMIT];
    const named = Object.keys(this.#settings.usage.budgets?.projects ?? {});
    if (named.length === 0) return [];
    const known = this.#projects.list().map(({ name }) => name);
    const choice = known.length > 0 ? `The projects are: ${known.join(', ')}.` : 'There is no project yet.';
    return named
      .filter((name) => !known.some((project) => project.toLowerCase() === name.toLowerCase()))
      .map(
        (name) =>
          `budgets.projects in config.yaml names "${name}", which is no project, so that limit has no effect. ${choice}`,
      );
  }

  log(): void {
    const warnings = this.list();
    for (const warning of warnings) if (!this.#logged.includes(warning)) this.#warn(warning);
    this.#logged = warnings;
  }
}
