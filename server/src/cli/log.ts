import { fstatSync } from 'node:fs';
import { isatty } from 'node:tty';
import type { LogFormat } from '../config/monitoring.ts';
import { redactText } from '../terminal/redact.ts';
import { jsonLine, printWarning } from './output.ts';

const STDOUT = 1;
const STDERR = 2;
/** Room for a stack trace. journald breaks a line at 48 kB. */
const MAX_TEXT_LENGTH = 4000;
const BECKON_TOKEN = /beckon_[\w-]{43}/g;
const HIDDEN = '[secret]';

type Level = 'info' | 'warn' | 'error';
export type Fields = Readonly<Record<string, string | number | boolean | undefined>>;

/** The relay's log of itself, on stderr. For people it has the warnings alone. */
export class Log {
  readonly isJson: boolean;
  warnings = 0;

  readonly #secrets = new Set<string>();

  constructor(format: LogFormat) {
    this.isJson = format === 'auto' ? !isatty(STDERR) : format === 'json';
  }

  /** For a secret of the user's choosing, which has no shape to know it by. */
  hide(secret: string): void {
    this.#secrets.add(secret);
  }

  write(level: Level, event: string, message: string, fields: Fields = {}): void {
    if (level !== 'info') this.warnings++;
    if (!this.isJson) {
      if (level !== 'info') printWarning(this.#withoutSecrets(message));
      return;
    }
    const entries = Object.entries({ message, ...fields }).map(([name, value]) => [
      name,
      typeof value === 'string' ? this.#withoutSecrets(value) : value,
    ]);
    console.error(jsonLine({ time: new Date().toISOString(), level, event, ...Object.fromEntries(entries) }));
  }

  #withoutSecrets(text: string): string {
    let hidden = text.replace(BECKON_TOKEN, HIDDEN);
    for (const secret of this.#secrets) hidden = hidden.replaceAll(secret, HIDDEN);
    return redactText(hidden).slice(0, MAX_TEXT_LENGTH);
  }
}

/** Whether a service manager keeps what the relay prints. Its variables are inherited, so none is enough alone. */
export function runsAsService(env: NodeJS.ProcessEnv = process.env): boolean {
  if (isatty(STDOUT)) return false;
  const { dev, ino } = fstatSync(STDOUT, { bigint: true });
  const bySystemd = env.JOURNAL_STREAM === `${dev}:${ino}` || env.SYSTEMD_EXEC_PID === String(process.pid);
  const byLaunchd = process.ppid === 1 && (env.XPC_SERVICE_NAME ?? '0') !== '0';
  return bySystemd || byLaunchd;
}
