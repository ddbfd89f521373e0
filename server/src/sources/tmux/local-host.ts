import { type FSWatcher, watch } from 'node:fs';
import type { PaneFacts, Recording } from '../source.ts';
import { TtyWatch } from '../tty-watch.ts';
import { factsOf, type ServerAddress } from './facts.ts';
import type { HostEvents, PaneTty, TmuxHost } from './host.ts';
import type { Leftovers } from './leftovers.ts';
import { type Client, type Listing, listPanes, type PaneRow } from './listing.ts';
import { Pipe } from './pipe.ts';
import { Spool } from './spool.ts';
import { Tmux } from './tmux.ts';

export interface LocalHostOptions {
  readonly spoolRoot: string;
  readonly leftovers: Leftovers;
  readonly env: NodeJS.ProcessEnv;
  readonly isProxied: (tty: string) => boolean;
}

/** A tmux server of this machine. */
export class LocalHost implements TmuxHost {
  readonly name: string;
  readonly tmux: Tmux;
  readonly urgentTmux: Tmux;
  /** Reading it holds up the relay for about half a second. */
  readonly maxHistoryRows = 50_000;

  readonly #address: ServerAddress;
  readonly #options: LocalHostOptions;
  #newTerminals: FSWatcher | undefined;

  constructor(address: ServerAddress, options: LocalHostOptions) {
    this.name = address.name;
    this.tmux = new Tmux(address.socket, options.env);
    this.urgentTmux = new Tmux(address.socket, options.env);
    this.#address = address;
    this.#options = options;
  }

  get longestRestMs(): number {
    return this.#newTerminals ? Number.POSITIVE_INFINITY : 0;
  }

  open({ terminalOpened }: HostEvents): void {
    try {
      this.#newTerminals = watch('/dev/pts', (kind) => kind === 'rename' && terminalOpened());
      this.#newTerminals.on('error', () => {
        this.#newTerminals?.close();
        this.#newTerminals = undefined;
      });
    } catch {
      // Only Linux has it. Elsewhere a new pane waits for the next listing.
    }
  }

  list(): Promise<Listing | undefined> {
    return listPanes(this.tmux);
  }

  instanceOf(paneKey: string): string {
    return paneKey;
  }

  factsOf(row: PaneRow, clients: readonly Client[]): PaneFacts {
    return factsOf(this.#address, row, clients);
  }

  watchTty(): PaneTty {
    const tty = new TtyWatch();
    return {
      glance: (row) => tty.glance(row),
      inspect: (row) => tty.inspect(this.urgentTmux.shell, row),
    };
  }

  isProxied(tty: string): boolean {
    return this.#options.isProxied(tty);
  }

  createSpool(paneKey: string): Spool {
    const { name, socket } = this.#address;
    return Spool.create(this.#options.spoolRoot, { source: name, socket, instance: paneKey });
  }

  resume(spool: Spool, recording: Recording): Pipe | undefined {
    return Pipe.resume(spool, recording);
  }

  claim(paneKey: string): Spool[] {
    return this.#options.leftovers.claim(paneKey);
  }

  closeLeftovers(recordingOf: (instance: string) => Recording | undefined): Promise<number> {
    const { name, socket } = this.#address;
    return this.#options.leftovers.close(
      (owner) => owner.source === name && owner.socket === socket,
      recordingOf,
    );
  }

  close(): void {
    this.#newTerminals?.close();
    this.tmux.close();
    this.urgentTmux.close();
  }
}
