import type { RemoteServer } from '../../core.ts';
import { branchIn } from '../../panes/branch.ts';
import type { PaneFacts, Recording } from '../source.ts';
import { factsOf } from '../tmux/facts.ts';
import type { HostEvents, TmuxHost } from '../tmux/host.ts';
import { type Client, type Listing, listPanes, type PaneRow } from '../tmux/listing.ts';
import { shellWord } from '../tmux/quote.ts';
import { Tmux } from '../tmux/tmux.ts';
import { admitCapture, admitListing } from './bounds.ts';
import { Connection } from './connection.ts';
import { FarPipe } from './far-pipe.ts';
import type { FarSpool } from './far-spool.ts';
import { FarSpools } from './far-spools.ts';
import { FarTty } from './far-tty.ts';
import { attachCommand, loginLine } from './prefix.ts';
import { tmuxShell } from './tmux-shell.ts';

/** A tmux server behind a command prefix. */
export class FarHost implements TmuxHost {
  readonly name: string;
  readonly link: Connection;
  readonly tmux: Tmux;
  readonly urgentTmux: Tmux;
  /** It has to cross the link. */
  readonly maxHistoryRows = 20_000;
  /** Output announces itself, but a new pane does not. */
  readonly longestRestMs = 2000;
  readonly admit = admitCapture;
  /** Nothing of Beckon's is left there. */
  isReleased = false;

  readonly #server: RemoteServer;
  readonly #env: NodeJS.ProcessEnv;
  readonly #spools: FarSpools;
  #events: HostEvents | undefined;
  #admitted = '';

  /** `sign` names the folder on the far side. */
  constructor(server: RemoteServer, sign: string, env: NodeJS.ProcessEnv) {
    this.name = server.name;
    this.#server = server;
    this.#env = env;
    this.link = new Connection({
      exec: server.exec,
      env,
      sign,
      rang: (spool) => this.#spools.rang(spool),
      lost: () => this.#events?.lost(),
    });
    this.#spools = new FarSpools(this.link);
    this.tmux = new Tmux(server.socket, env, tmuxShell(this.link, 'slow'));
    this.urgentTmux = new Tmux(server.socket, env, tmuxShell(this.link, 'quick'));
  }

  open(events: HostEvents): void {
    this.#events = events;
  }

  async list(): Promise<Listing | undefined> {
    if (this.link.absence) {
      await this.link.connect();
      this.#spools.ringAll();
    }
    this.link.tend();
    this.tmux.clockAheadMs = this.link.clockAheadMs;
    this.urgentTmux.clockAheadMs = this.link.clockAheadMs;
    const [listing] = await Promise.all([listPanes(this.tmux), this.#spools.survey()]);
    const text = JSON.stringify(listing ?? null);
    if (listing && text !== this.#admitted) admitListing(listing);
    this.#admitted = text;
    return listing;
  }

  /** The far side chooses its keys, so it must not be able to name another source's pane. */
  instanceOf(paneKey: string): string {
    return `${paneKey}@${this.name}`;
  }

  factsOf(row: PaneRow, clients: readonly Client[]): PaneFacts {
    return {
      ...factsOf(this.#server, row, clients),
      instance: this.instanceOf(row.key),
      attach: loginLine(attachCommand(this.#server, row.id), this.#env),
      pid: undefined,
      desk: { kind: 'remote', server: this.#server, pane: row.id },
    };
  }

  watchTty(changed: () => void): FarTty {
    return new FarTty(this.link, changed);
  }

  isProxied(): boolean {
    return false;
  }

  async branchOf(folder: string): Promise<string | null> {
    if (!folder.startsWith('/')) return null;
    const answer = await this.link.slow.run(`head_of ${shellWord(folder)}`).catch(() => undefined);
    return branchIn(answer?.output.toString('utf8', 0, 256) ?? '');
  }

  createSpool(paneKey: string): Promise<FarSpool> {
    return this.#spools.create(paneKey);
  }

  resume(spool: FarSpool, recording: Recording): FarPipe | undefined {
    return FarPipe.resume(spool, this.link, recording);
  }

  claim(paneKey: string): FarSpool[] {
    return this.#spools.claim(paneKey);
  }

  closeLeftovers(recordingOf: (instance: string) => Recording | undefined): Promise<number> {
    return this.#spools.closeLeftovers(this.tmux, (paneKey) => recordingOf(this.instanceOf(paneKey)));
  }

  /** For a source that is not being watched: removes the pipes of an earlier run. Gives their number. */
  async release(recordingOf: (instance: string) => Recording | undefined): Promise<number> {
    try {
      await this.link.connect();
      return await this.#removeAll(recordingOf);
    } finally {
      this.link.cut();
    }
  }

  async close({ release }: { release: boolean }): Promise<void> {
    if (release) await this.#removeAll(() => undefined).catch(() => {});
    this.link.cut();
  }

  async #removeAll(recordingOf: (instance: string) => Recording | undefined): Promise<number> {
    await this.#spools.survey();
    const closed = await this.closeLeftovers(recordingOf);
    await this.link.slow.run('rm -rf "$root"');
    this.isReleased = true;
    return closed;
  }
}
