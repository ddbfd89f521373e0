import { rmSync } from 'node:fs';
import { fail, run, TO_STDERR } from './project.js';
import { findProgram } from './system-packages.js';

/** Installs a program from conda-forge into a folder of its own. */
export function installFromCondaForge(name, prefix) {
  const conda = ['micromamba', 'mamba', 'conda'].find(findProgram);
  if (!conda) fail(`${name} is missing. Put it on PATH, or micromamba, which gets it from conda-forge.`);
  rmSync(prefix, { recursive: true, force: true });
  run(conda, ['create', '-y', '-p', prefix, '--override-channels', '-c', 'conda-forge', name], TO_STDERR);
}
