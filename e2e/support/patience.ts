/** How long a wait lasts. It is there to end a hang, and no test of speed: a busy machine is ten times as slow. */
export const PATIENCE_MS = 90_000;
