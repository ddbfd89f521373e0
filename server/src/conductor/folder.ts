import { existsSync, mkdirSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { decodeText } from '../config/config-file.ts';
import { writePrivateFile } from '../config/home.ts';
import { RelayError } from '../relay-error.ts';
import { FIRST_POLICY, INSTRUCTIONS } from './instructions.ts';

/** The policy is part of one argument of the agent's command, and Linux allows that 128 KiB. */
export const MAX_FILE_LENGTH = 20_000;

type Name = 'policy' | 'notes';

/** The conductor's own folder: its instructions, the user's policy and its notes. */
export class ConductorFolder {
  readonly path: string;

  constructor(home: string) {
    this.path = join(home, 'conductor');
  }

  /** The instructions are the release's, so they are written anew. */
  prepare(): void {
    mkdirSync(this.path, { recursive: true, mode: 0o700 });
    writePrivateFile(this.#pathOf('instructions'), INSTRUCTIONS);
    if (!existsSync(this.#pathOf('policy'))) this.write('policy', FIRST_POLICY);
  }

  read(name: Name): string {
    const path = this.#pathOf(name);
    if (!existsSync(path)) return name === 'policy' ? FIRST_POLICY : '';
    try {
      return decodeText(readFileSync(path));
    } catch (error) {
      throw new RelayError('invalid', `Cannot read ${path}: ${(error as Error).message}`);
    }
  }

  /** Cutting it could drop a prohibition, so one that is too long is refused. */
  policy(): string {
    return checked('policy', this.read('policy'));
  }

  write(name: Name, text: string): void {
    const path = this.#pathOf(name);
    mkdirSync(this.path, { recursive: true, mode: 0o700 });
    // A link, as into a repository of dotfiles, stays one.
    writePrivateFile(existsSync(path) ? realpathSync(path) : path, checked(name, text));
  }

  #pathOf(name: Name | 'instructions'): string {
    return join(this.path, `${name}.md`);
  }
}

function checked(name: Name, text: string): string {
  if (text.includes('\0'))
    throw new RelayError('invalid', `${name}.md: expected text without a NUL character.`);
  if (text.length <= MAX_FILE_LENGTH) return text;
  const sizes = `${text.length} characters, and the limit is ${MAX_FILE_LENGTH}`;
  throw new RelayError('invalid', `${name}.md: it has ${sizes}. Shorten it.`);
}
