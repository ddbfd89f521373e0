import { defineConfig } from 'vitest/config';
import { PATIENCE_MS } from './e2e/support/patience.ts';
import { SlowFirst } from './e2e/support/sequencer.ts';
import { yamlModules } from './server/vite-plugins.js';

/** It kills the relay again and again, so it runs by itself: a starved relay would never get to answer. */
const FAULT_RUN = 'e2e/faults/faults.test.ts';

export default defineConfig({
  plugins: [yamlModules],
  test: {
    // Most tests wait on tmux or a browser for half their time, so four at a time suit two cores.
    maxWorkers: 4,
    sequence: { sequencer: SlowFirst },
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          isolate: false,
          include: ['server/**/*.test.ts', 'shared/src/**/*.test.ts', 'extension/editor/**/*.test.ts'],
          testTimeout: PATIENCE_MS,
          hookTimeout: PATIENCE_MS,
        },
      },
      {
        extends: true,
        test: {
          name: 'e2e',
          // The files of one worker share its imports and its Chromium.
          isolate: false,
          include: ['e2e/**/*.test.ts'],
          exclude: [
            'e2e/agents/**',
            'e2e/browsers/**',
            'e2e/deploy/**',
            'e2e/editor/**',
            FAULT_RUN,
            'e2e/workspaces/**',
            '**/node_modules/**',
          ],
          testTimeout: 4 * PATIENCE_MS,
          hookTimeout: 4 * PATIENCE_MS,
          expect: { poll: { timeout: PATIENCE_MS, interval: 40 } },
        },
      },
      { extends: true, test: { name: 'faults', include: [FAULT_RUN], hookTimeout: PATIENCE_MS } },
      {
        extends: true,
        test: {
          name: 'deploy',
          maxWorkers: 2,
          include: ['e2e/deploy/*.test.ts'],
          testTimeout: 120_000,
          hookTimeout: 120_000,
          expect: { poll: { timeout: 20_000, interval: 40 } },
        },
      },
      {
        extends: true,
        test: {
          name: 'editor',
          include: ['e2e/editor/*.test.ts'],
          testTimeout: 300_000,
          hookTimeout: 300_000,
          expect: { poll: { timeout: 30_000, interval: 100 } },
        },
      },
      {
        extends: true,
        test: {
          name: 'workspaces',
          // The files share one engine and one firewall.
          maxWorkers: 1,
          include: ['e2e/workspaces/*.test.ts'],
          testTimeout: 600_000,
          hookTimeout: 600_000,
          expect: { poll: { timeout: 60_000, interval: 200 } },
        },
      },
      {
        extends: true,
        test: {
          name: 'browsers',
          maxWorkers: 3,
          include: ['e2e/browsers/*.test.ts'],
          testTimeout: 120_000,
          hookTimeout: 120_000,
          expect: { poll: { timeout: 20_000, interval: 40 } },
        },
      },
      {
        extends: true,
        test: {
          name: 'agents',
          maxWorkers: 3,
          include: ['e2e/agents/*.test.ts'],
          testTimeout: 240_000,
          hookTimeout: 120_000,
          expect: { poll: { timeout: 60_000, interval: 100 } },
        },
      },
    ],
  },
});
