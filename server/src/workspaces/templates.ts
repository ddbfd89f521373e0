import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { readStateFiles, type StateFile } from '../config/state-files.ts';
import { RelayError } from '../relay-error.ts';

const SHIPPED_NAME = 'default';
/** From the bundle, in dist/server. */
const SHIPPED = join(import.meta.dirname, '../../server/deploy/workspace');
/** What a user's own runs of OpenTofu, or of git, leave in a template's folder. */
const NO_PART = /^(\.git|\.terraform|terraform\.tfstate.*)$/;

function ownTemplates(home: string): string {
  return join(home, 'workspace-templates');
}

export function listTemplates(home: string): string[] {
  const folder = ownTemplates(home);
  const names = existsSync(folder) ? readdirSync(folder) : [];
  const own = names.filter((name) => existsSync(join(folder, name, 'main.tf')));
  return [...new Set([SHIPPED_NAME, ...own.sort()])];
}

export function readTemplate(home: string, name: string): StateFile[] {
  const folder = templateFolder(home, name);
  return readStateFiles(folder, partsOf(folder));
}

/** It changes when a file of the template does, and takes no reading of them. */
export function stampOfTemplate(home: string, name: string): string {
  const stampsOf = (path: string): string[] => {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) return readdirSync(path).flatMap((inner) => stampsOf(join(path, inner)));
    return [`${path} ${stats?.size} ${stats?.ctimeMs}`];
  };
  const folder = templateFolder(home, name);
  return partsOf(folder)
    .flatMap((part) => stampsOf(join(folder, part)))
    .join('\n');
}

/** A user's template named `default` takes the place of the shipped one. */
export function templateFolder(home: string, name: string): string {
  const own = join(ownTemplates(home), name);
  const isOwn = existsSync(join(own, 'main.tf'));
  if (!isOwn && name !== SHIPPED_NAME) {
    const known = `There are: ${listTemplates(home).join(', ')}.`;
    const how = `To make it, copy ${SHIPPED} to ${own}`;
    throw new RelayError('invalid', `There is no template ${JSON.stringify(name)}. ${known} ${how}`);
  }
  return isOwn ? own : SHIPPED;
}

function partsOf(folder: string): string[] {
  return readdirSync(folder)
    .filter((part) => !NO_PART.test(part))
    .sort();
}
