import { join } from 'node:path';

/** An entry in an agent's settings is Beckon's if its command holds this. */
export const SCRIPT_NAME = 'beckon-hook.sh';

export const hooksFolder = (home: string): string => join(home, 'hooks');
export const scriptPath = (home: string): string => join(hooksFolder(home), SCRIPT_NAME);
export const socketPath = (home: string): string => join(home, 'hooks.sock');
