import type { Archive } from '../transcript.ts';
import { claude } from './claude.ts';

/** By the name of the agent's adapter. */
export const ARCHIVES: ReadonlyMap<string, Archive> = new Map(Object.entries({ claude }));
