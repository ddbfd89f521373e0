import { buildExtensionMeanwhile } from './lib/extension.js';
import { buildIfChanged, installForServing, requireNode } from './lib/setup.js';
import { ensureProgram } from './lib/system-packages.js';

requireNode();
// Without tmux the relay serves anyway, and says what is missing.
ensureProgram('tmux');
installForServing();
buildIfChanged();
buildExtensionMeanwhile();

// npm has moved to the project's root, but a relative path in a flag means where the user stood.
if (process.env.npm_lifecycle_event === 'start') process.chdir(process.env.INIT_CWD ?? '.');
process.argv.splice(2, 0, 'serve');
await import('../bin/beckon.js');
