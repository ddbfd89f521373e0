import { randomUUID } from 'node:crypto';
import type { Automation, AutomationRule, NewRule, RuleDraft } from '@beckon/shared/protocol/automation';
import type { Caller } from '../access/caller.ts';
import { RelayError } from '../relay-error.ts';
import type { Database } from '../store/database.ts';
import { checkRule, isSameQuestion, matches } from './match.ts';

const MIGRATIONS = ['CREATE TABLE automation (id INTEGER PRIMARY KEY CHECK (id = 1), json TEXT NOT NULL)'];

export const MAX_RULES = 100;
export const MAX_ANSWERS_AN_HOUR = 20;
const HOUR_MS = 60 * 60 * 1000;

interface StoredRule extends AutomationRule {
  /** Null for the owner, who cannot be revoked. */
  readonly deviceId: string | null;
  /** When it answered by itself, within the last hour. */
  readonly answeredAt: readonly number[];
}

interface Stored {
  readonly enabled: boolean;
  readonly rules: readonly StoredRule[];
}

/** The master switch and the rules. They are held in memory, and each change is on the disk first. */
export class RuleBook {
  changed: (() => void) | undefined;

  readonly #database: Database;
  #stored: Stored;

  constructor(database: Database) {
    this.#database = database;
    database.migrate('automation', MIGRATIONS);
    const row = database.get<{ json: string }>('SELECT json FROM automation');
    this.#stored = row ? JSON.parse(row.json) : { enabled: false, rules: [] };
  }

  get isEnabled(): boolean {
    return this.#stored.enabled;
  }

  view(): Automation {
    const rules = this.#stored.rules.map(({ deviceId, answeredAt, ...rule }) => rule);
    return { enabled: this.isEnabled, rules };
  }

  ruleFor(draft: RuleDraft): AutomationRule | undefined {
    return this.#stored.rules.find((rule) => matches(rule, draft));
  }

  setEnabled(enabled: boolean): void {
    this.#save({ enabled });
  }

  /** It takes the place of any rule for the same question, so that two never disagree. */
  add(written: NewRule, caller: Caller): void {
    const rule = checkRule(written);
    const others = this.#stored.rules.filter((other) => !isSameQuestion(other, rule));
    if (others.length >= MAX_RULES) {
      throw new RelayError('invalid', `There are ${MAX_RULES} rules already. Remove one first.`);
    }
    this.#save({ rules: [...others, { id: randomUUID(), ...rule, ...vouchedBy(caller) }] });
  }

  remove(id: string): void {
    const rule = this.#find(id);
    this.#save({ rules: this.#stored.rules.filter((other) => other !== rule) });
  }

  resume(id: string, caller: Caller): void {
    this.#amend(id, { paused: undefined, ...vouchedBy(caller) });
  }

  /** Called before the first key, so that a crash cannot lose the count. */
  countAnswer(id: string): void {
    const now = Date.now();
    const answeredAt = [...this.#find(id).answeredAt.filter((at) => now - at < HOUR_MS), now];
    const isLooping = answeredAt.length >= MAX_ANSWERS_AN_HOUR;
    const paused = isLooping ? `It answered ${MAX_ANSWERS_AN_HOUR} times within an hour.` : undefined;
    this.#amend(id, { answeredAt, paused });
  }

  pauseRevoked(isPaired: (deviceId: string) => boolean): void {
    for (const { id, mode, paused, deviceId } of this.#stored.rules) {
      if (mode === 'suggest' || paused || deviceId === null || isPaired(deviceId)) continue;
      this.#amend(id, { paused: 'The device that made it was revoked.' });
    }
  }

  #find(id: string): StoredRule {
    const rule = this.#stored.rules.find((other) => other.id === id);
    if (!rule) throw new RelayError('not_found', 'There is no such rule.');
    return rule;
  }

  #amend(id: string, change: Partial<StoredRule>): void {
    const rule = this.#find(id);
    this.#save({
      rules: this.#stored.rules.map((other) => (other === rule ? { ...rule, ...change } : other)),
    });
  }

  #save(change: Partial<Stored>): void {
    const stored = { ...this.#stored, ...change };
    const insert = 'INSERT OR REPLACE INTO automation VALUES (1, ?)';
    this.#database.durably(() => this.#database.run(insert, JSON.stringify(stored)));
    this.#stored = stored;
    this.changed?.();
  }
}

function vouchedBy({ name, device }: Caller): Pick<StoredRule, 'device' | 'deviceId' | 'answeredAt'> {
  return { device: name, deviceId: device?.id ?? null, answeredAt: [] };
}
