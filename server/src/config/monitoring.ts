import { totalmem } from 'node:os';

const MEGABYTE = 1024 * 1024;
/** Several times what a healthy agent takes, with its language server and a build. */
const USUAL_ALERT_BYTES = 4096 * MEGABYTE;
const SHORTEST_CHECK_MS = 100;

export const LOG_FORMATS = ['auto', 'text', 'json'] as const;
export type LogFormat = (typeof LOG_FORMATS)[number];

export interface MemorySettings {
  /** 0 for no alert. */
  readonly alertBytes: number;
  /** 0 for no measuring at all. */
  readonly checkMs: number;
}

export function readLogFormat(text: string): LogFormat | undefined {
  return LOG_FORMATS.find((format) => format === text.toLowerCase());
}

export function memorySettings(written: { alert_mb?: number; check_seconds?: number } = {}): MemorySettings {
  const { alert_mb: megabytes, check_seconds: seconds = 10 } = written;
  const bytes = megabytes === undefined ? Math.min(USUAL_ALERT_BYTES, totalmem() / 2) : megabytes * MEGABYTE;
  return { alertBytes: Math.round(bytes), checkMs: seconds && Math.max(SHORTEST_CHECK_MS, seconds * 1000) };
}
