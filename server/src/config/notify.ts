import { isIP } from 'node:net';

/** Push services want a contact, and Apple refuses a local one. This names nobody, and gives away no address. */
const DEFAULT_CONTACT = 'mailto:beckon@example.com';
const LOCAL_NAME = /(^|\.)(localhost|local|localdomain|lan|home|internal|invalid|test|arpa)\.?$/i;

export interface NotifySettings {
  readonly holdMs: number;
  /** How long after a key in a tmux client its user counts as at the desk. */
  readonly deskMs: number;
  /** 0 for no reminder. */
  readonly remindMs: number;
  readonly contact: string;
  /** Push services that may be plain HTTP or on a private network. */
  readonly pushOrigins: readonly string[];
}

interface Written {
  readonly hold_seconds?: number;
  readonly desk_seconds?: number;
  readonly remind_minutes?: number;
  readonly contact?: string;
  readonly push_origins?: readonly string[];
}

export function notifySettings(written: Written = {}): NotifySettings {
  return {
    holdMs: (written.hold_seconds ?? 10) * 1000,
    deskMs: (written.desk_seconds ?? 30) * 1000,
    remindMs: (written.remind_minutes ?? 15) * 60_000,
    contact: written.contact ?? DEFAULT_CONTACT,
    pushOrigins: written.push_origins ?? [],
  };
}

/** A bare mail address is taken as `mailto:`. */
export function readContact(text: string): string | undefined {
  const [, mailbox, domain] = /^(?:mailto:)?([\w.+-]+)@([\w.-]+)$/i.exec(text) ?? [];
  const site = /^https:\/\//i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
  const host = domain ?? site?.hostname ?? '';
  if (!host.includes('.') || isIP(host) || LOCAL_NAME.test(host)) return undefined;
  return site ? site.href : `mailto:${mailbox}@${domain}`;
}

export function readOrigin(text: string): string | undefined {
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text)) return undefined;
  const { origin, href } = new URL(text);
  return href === `${origin}/` ? origin : undefined;
}
