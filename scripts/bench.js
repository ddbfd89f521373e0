import { fromRoot, root } from './lib/project.js';
import { buildIfChanged, installDependencies, requireNode } from './lib/setup.js';
import { ensureProgram } from './lib/system-packages.js';

requireNode();
if (!ensureProgram('tmux')) process.exit(1);
installDependencies();
buildIfChanged();

const { runnerImport } = await import('vite');
await runnerImport(fromRoot('e2e/bench/run.ts'), { root });
