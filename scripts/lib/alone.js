import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { fromRoot } from './project.js';

const PAUSE_MS = 200;

/** Does the work while no other script does work of this name. `npm start` leaves one running in the background. */
export function alone(name, work) {
  const lock = fromRoot('dist', `.${name.replaceAll(' ', '-')}.lock`);
  mkdirSync(fromRoot('dist'), { recursive: true });
  for (let tries = 0; !take(lock); tries++) {
    if (tries === 1) console.error(`Waiting for another ${name}, which holds ${lock}…`);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PAUSE_MS);
  }
  try {
    work();
  } finally {
    rmSync(lock, { force: true });
  }
}

function take(lock) {
  try {
    writeFileSync(lock, String(process.pid), { flag: 'wx' });
    return true;
  } catch (error) {
    if (error.code !== 'EEXIST') throw error;
    if (isAbandoned(lock)) rmSync(lock, { force: true });
    return false;
  }
}

function isAbandoned(lock) {
  try {
    const holder = Number(readFileSync(lock, 'utf8'));
    process.kill(holder, 0);
    return holder === process.pid;
  } catch (error) {
    return error.code === 'ESRCH';
  }
}
