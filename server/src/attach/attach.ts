import { randomUUID } from 'node:crypto';
import type { Attachment, AttachSubject, Ways } from '@beckon/shared/protocol/attach';
import type { Caller } from '../access/caller.ts';
import type { RelayParts } from '../cli/relay-parts.ts';
import { RelayError } from '../relay-error.ts';
import { ideWay, sshWay } from './links.ts';
import { findPlace, type PlaceParts } from './places.ts';
import { Terminals } from './terminals.ts';
import { findTtyd } from './ttyd.ts';

export type AttachParts = PlaceParts & Pick<RelayParts, 'access' | 'settings'>;

/** The ways into a pane, a task or a workspace: a terminal in the browser, SSH and an IDE. */
export class Attach {
  readonly terminals: Terminals;
  readonly #parts: AttachParts;

  constructor(parts: AttachParts) {
    this.#parts = parts;
    this.terminals = new Terminals(parts.access, parts.settings.attach.ttyd, parts.env);
  }

  async ways(subject: AttachSubject, host: string | undefined): Promise<Ways> {
    const { attach } = this.#parts.settings;
    const place = findPlace(subject, this.#parts);
    return {
      terminal: place.target ? { problem: await this.#problem() } : null,
      ssh: sshWay(place, attach.ssh, host),
      ide: ideWay(place, attach.ides),
      absence: place.absence ?? null,
    };
  }

  /** `admit` throws for one who may not type freely. Its refusal is audited too. */
  async open(subject: AttachSubject, caller: Caller, admit: () => void): Promise<Attachment> {
    const { name, pane, target, absence } = findPlace(subject, this.#parts);
    const words = 'Opened a terminal. Its keys are not recorded.';
    const entry = { id: randomUUID(), action: 'attach', subject: name, pane, words } as const;
    return this.#parts.core.account(entry, { device: caller.name, mayWrite: true }, async () => {
      admit();
      if (!target) throw new RelayError('cannot_attach', absence ?? 'It has no tmux pane.');
      const problem = await this.#problem();
      if (problem) throw new RelayError('cannot_attach', problem);
      return this.terminals.open(target, caller);
    });
  }

  async #problem(): Promise<string | null> {
    const { settings, env } = this.#parts;
    if (settings.input === 'answers_only') return 'This relay takes nothing but answers to open questions.';
    const ttyd = await findTtyd(settings.attach.ttyd, env);
    return 'fix' in ttyd ? `${ttyd.problem} ${ttyd.fix}` : null;
  }
}
