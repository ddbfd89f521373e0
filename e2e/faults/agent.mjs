// Asks the questions of a plan, one after another, and appends to a journal what it read for which.
// Like a real agent, it takes whatever comes as the answer to the question that it has open.
import { execFileSync } from 'node:child_process';
import { appendFileSync, readFileSync, readSync, writeSync } from 'node:fs';

const [planFile, journalFile] = process.argv.slice(2);
const { name, drawsDialogs, questions } = JSON.parse(readFileSync(planFile, 'utf8'));
const COLUMNS = 80;
const CLEAR_SCREEN = '\x1b[H\x1b[2J';

const LINES = {
  'text marker': (job) => `[INPUT_REQUIRED]\nTYPE: text\nPROMPT: Name for ${job}:\n`,
  'choice marker': (job) =>
    `[INPUT_REQUIRED]\nTYPE: choice\nPROMPT: Where does ${job} go?\nOPTIONS:\n1) Test\n2) Staging\n3) Live\n`,
  'confirm marker': (job) => `[INPUT_REQUIRED]\nTYPE: confirm\nMESSAGE: Deploy ${job}?\n`,
  'y/n line': (job) => `Remove ${job}? [y/N] `,
};

const rule = (character) => character.repeat(COLUMNS);
const composer = (hint) => [rule('─'), '❯ ', rule('─'), `  ⏸ manual mode on · ${hint}`];
const WORKING = ['✻ Working… (1s)', '', ...composer('esc to interrupt')];
const dialog = (job) => [
  ...[rule('─'), ' Bash command', rule('╌'), ` make ${job}`, rule('╌'), ' Do you want to proceed?'],
  ...[' ❯ 1. Yes', "   2. Yes, and don't ask again for these commands", '   3. No'],
  ...['', ' tab to amend · esc to cancel'],
];

let drawnRows = 0;
let answered;

/** Erases the last frame and prints the next, as Ink does. */
function frame(rows, finished = []) {
  const erase = `${'\x1b[2K\x1b[1A'.repeat(drawnRows)}\x1b[2K\x1b[G`;
  drawnRows = rows.length;
  return erase + [...finished, ...rows, ''].join('\n');
}

function asking({ kind, job, inPlace, isRepeat }) {
  if (!drawsDialogs) return (inPlace ? CLEAR_SCREEN : '') + LINES[kind](job);
  if (!inPlace) return frame(dialog(job), ['● Done.', '']);
  // With no frame between, the same dialog again would be a mere repaint.
  return (isRepeat ? frame(WORKING) : '') + frame(dialog(job));
}

function note(event, id, more) {
  appendFileSync(journalFile, `${JSON.stringify({ event, id, at: Date.now(), ...more })}\n`);
}

function draw(text) {
  writeSync(1, text);
  if (answered) note('redrawn', answered);
  answered = undefined;
}

/** One key for a dialog, and otherwise one line. */
function read() {
  const bytes = Buffer.alloc(drawsDialogs ? 1 : 4096);
  const length = readSync(0, bytes);
  if (length === 0) process.exit();
  return bytes.toString('utf8', 0, length).replace(/\n$/, '');
}

function pause(ms) {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

// It ends when its terminal fails, never between reading an answer and noting it.
process.on('SIGHUP', () => {});
process.on('exit', () => note('ended', name));
note('started', name);
if (drawsDialogs) {
  execFileSync('stty', ['-icanon', '-echo', '-icrnl', 'min', '1'], { stdio: 'inherit' });
  draw('\x1b]2;✳ Claude Code\x07\x1b[?25l\x1b[?2004h');
}
for (const question of questions) {
  if (question.workMs > 0) {
    draw(drawsDialogs ? frame(WORKING) : 'working\n');
    pause(question.workMs);
  }
  note('asked', question.id);
  draw(asking(question));
  note('read', question.id, { keys: read() });
  answered = question.id;
  pause(question.lingerMs);
}
draw(drawsDialogs ? frame(composer('? for shortcuts')) : 'finished\n');
for (;;) note('stray', name, { keys: read() });
