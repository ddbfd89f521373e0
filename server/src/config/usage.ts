import * as z from 'zod';
import type { ConfigFile } from './config-file.ts';
import { address, amount, byName, keySchema, onOrOff, section, text, value } from './fields.ts';
import { readSecret } from './secret-file.ts';

const MAX_DOLLARS = 1_000_000;

/** A comma is refused: `1,500` is two different sums to two readers. */
function readDollars(written: string): number | undefined {
  const digits = /^\$?\s?(\d*\.?\d+)\s?(?:\$|USD)?$/i.exec(written)?.[1];
  return digits !== undefined && Number(digits) <= MAX_DOLLARS ? Number(digits) : undefined;
}

function readTimeZone(written: string): string | undefined {
  try {
    return new Intl.DateTimeFormat('en', { timeZone: written }).resolvedOptions().timeZone;
  } catch {
    return undefined;
  }
}

const limit = value('US dollars above 0, such as 20 or 2.50', (written) => readDollars(written) || undefined);
const rate = value('US dollars for a million tokens, such as 3 or 0.30', readDollars);

const priceSchema = section({
  input: rate,
  output: rate,
  cache_read: rate.optional(),
  cache_write: rate.optional(),
  cache_write_1h: rate.optional(),
});
export type Price = z.infer<typeof priceSchema>;

/** The keys of config.yaml that belong here. */
export const usageFields = {
  usage: section({
    time_zone: value('a time zone such as Europe/Berlin or UTC', readTimeZone).optional(),
    prices: z
      .record(z.string(), priceSchema, {
        error: 'expected entries in the form "model: { input: 3, output: 15 }"',
      })
      .optional(),
  }).optional(),
  budgets: section({
    day: limit.optional(),
    project: limit.optional(),
    projects: byName(limit).optional(),
    task: limit.optional(),
    interrupt: onOrOff.optional(),
  }).optional(),
  langfuse: section({
    url: address('an address such as https://cloud.langfuse.com'),
    public_key: text,
    secret_key: keySchema.optional(),
    secret_key_file: text.optional(),
    delay_seconds: amount('seconds', 3600).optional(),
  })
    .refine((keys) => (keys.secret_key === undefined) !== (keys.secret_key_file === undefined), {
      error: 'give either secret_key or secret_key_file',
    })
    .optional(),
};

/** In US dollars. */
export interface BudgetSettings {
  readonly day?: number;
  /** A day's, for each project that `projects` does not name. */
  readonly project?: number;
  readonly projects?: Readonly<Record<string, number>>;
  readonly task?: number;
  readonly interrupt?: boolean;
}

export interface LangfuseSettings {
  /** It ends in no slash. */
  readonly url: string;
  readonly publicKey: string;
  readonly secretKey: string;
  readonly delayMs: number;
}

export interface UsageSettings {
  /** Left out for the machine's. */
  readonly timeZone?: string;
  /** By model. They go before the price table. */
  readonly prices: Readonly<Record<string, Price>>;
  /** Left out when no limit is set. */
  readonly budgets?: BudgetSettings;
  readonly interruptsWithoutLimit?: boolean;
  readonly langfuse?: LangfuseSettings;
}

export function usageSettings(file: ConfigFile, home: string): UsageSettings {
  const { usage = {}, budgets = {} } = file.config;
  const hasLimit = budgets.day ?? budgets.project ?? budgets.task ?? Object.keys(budgets.projects ?? {})[0];
  return {
    timeZone: usage.time_zone,
    prices: usage.prices ?? {},
    budgets: hasLimit ? budgets : undefined,
    interruptsWithoutLimit: hasLimit ? undefined : budgets.interrupt,
    langfuse: langfuseSettings(file, home),
  };
}

function langfuseSettings({ config, where }: ConfigFile, home: string): LangfuseSettings | undefined {
  if (!config.langfuse) return undefined;
  const { url, public_key, secret_key, secret_key_file = '', delay_seconds = 60 } = config.langfuse;
  const file = { path: secret_key_file, base: home, where: where(['langfuse', 'secret_key_file']) };
  const secretKey = secret_key ?? readSecret(file, keySchema);
  return { url, publicKey: public_key, secretKey, delayMs: delay_seconds * 1000 };
}
