/** Times in milliseconds. `docs/rules.md` explains each. */
export const THRESHOLDS = {
  quiet_ms: { usual: 400, least: 200, most: 10_000 },
  idle_ms: { usual: 1500, least: 200, most: 60_000 },
  settle_ms: { usual: 0, least: 0, most: 2000 },
  // tmux tells of a key press to the second, and a reply waits ten seconds at most.
  desk_quiet_ms: { usual: 2000, least: 1000, most: 8000 },
} as const;

export type Thresholds = Readonly<Record<keyof typeof THRESHOLDS, number>>;

export const USUAL_THRESHOLDS = Object.fromEntries(
  Object.entries(THRESHOLDS).map(([name, { usual }]) => [name, usual]),
) as Thresholds;
