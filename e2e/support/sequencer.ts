import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** Short files that run for long. */
const SLOW = /e2e\/relay\/(growth|casts|demo)\.test\.ts$/;

/** On a fresh clone vitest guesses a file's time from its size, and would end with these alone. */
export class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification) => (SLOW.test(moduleId) ? 0 : 1);
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}
