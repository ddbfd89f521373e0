import type { Archive } from '../transcript.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { gemini } from './gemini.ts';
import { opencode } from './opencode.ts';

/** By the name of the agent's adapter. */
export const ARCHIVES: ReadonlyMap<string, Archive> = new Map(
  Object.entries({ claude, codex, gemini, opencode }),
);
