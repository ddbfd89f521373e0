// The simplest watcher there is: it captures every pane twice a second, and prints each question that it sees.
import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

const EVERY_MS = 500;
const tmux = async (...args) => (await promisify(execFile)('tmux', ['-S', process.argv[2], ...args])).stdout;

const seen = new Map();
for (let isFirst = true; ; isFirst = false) {
  const pause = sleep(EVERY_MS);
  for (const pane of (await tmux('list-panes', '-a', '-F', '#{pane_id}')).trim().split('\n')) {
    const question = /Deploy \d+\?[^\n]*$/.exec(
      (await tmux('capture-pane', '-p', '-t', pane)).trimEnd(),
    )?.[0];
    if (question && question !== seen.get(pane)) console.log(question);
    seen.set(pane, question);
  }
  if (isFirst) console.log('ready');
  await pause;
}
