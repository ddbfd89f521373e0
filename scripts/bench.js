import { runnerImport } from 'vite';
import { fromRoot, root } from './lib/project.js';

await runnerImport(fromRoot('e2e/bench/run.ts'), { root });
