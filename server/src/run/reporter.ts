import { basename } from 'node:path';
import type { Exit, ProxyMessage, Session, Stand, Status } from '../sources/terminal/messages.ts';
import { Backlog, type Size } from './backlog.ts';
import type { Launch, Outcome } from './job.ts';
import { Link, type Request } from './link.ts';
import { Modes } from './modes.ts';

/** An agent animates its title, and a person types ten keys a second. */
const STATUS_EVERY_MS = 250;

/** The way into a program that has a terminal of Beckon's. */
export interface Controls {
  /** The name of the program in the foreground. */
  command(): string | undefined;
  /** Gives false if the program takes no input just now. */
  type(bytes: Buffer): boolean;
  /** Makes a full-screen program draw itself anew. */
  redraw(): void;
}

/** Tells the relay of one program, and types the replies that still fit. */
export class Reporter {
  readonly modes = new Modes();

  readonly #home: string;
  readonly #session: Session;
  readonly #controls: Controls | undefined;
  readonly #backlog: Backlog;
  readonly #link: Link;
  #keys = 0;
  #deskActiveAt = 0;
  #statusTimer: NodeJS.Timeout | undefined;
  #toldStatus = '';

  constructor(
    { command: [program = ''], home }: Launch,
    size: Size,
    terminal: Pick<Session, 'pty' | 'deskTty'> & { controls?: Controls } = {},
  ) {
    const { controls, ...where } = terminal;
    this.#home = home;
    this.#controls = controls;
    this.#session = {
      pid: process.pid,
      startedAt: Date.now(),
      cwd: currentFolder(),
      command: basename(program),
      deskProgram: process.env.TERM_PROGRAM,
      ...where,
    };
    this.#backlog = new Backlog(size);
    this.#link = new Link(this.#home, this.#session, this.#backlog, {
      answer: (request) => this.#answer(request),
      modes: () => this.modes.redo,
      caughtUp: (hasSkipped) => {
        this.#link.tell({ kind: 'status', status: this.#status });
        if (hasSkipped) controls?.redraw();
      },
    });
  }

  join(): void {
    this.#link.open();
  }

  /** Until the next `join` the session is detached. */
  stepOut(): void {
    this.#link.close();
  }

  output(bytes: Buffer): void {
    this.modes.follow(bytes);
    this.#backlog.add(bytes);
    this.#link.sendOutput();
    this.#tellStatusSoon();
  }

  resize(size: Size): void {
    this.#backlog.resize(size);
    this.#link.sendOutput();
  }

  keyPressed(): void {
    this.#keys++;
    this.#deskActiveAt = Date.now();
    this.#tellStatusSoon();
  }

  async end({ exitCode, signal }: Outcome): Promise<void> {
    // A program that handles Ctrl-C exits with the same number.
    const wasStopped = signal === 'SIGHUP' || exitCode === 130;
    const exit: Exit = { exitCode, wasStopped, at: Date.now(), deskActiveAt: this.#deskActiveAt };
    if (await this.#link.leave(exit)) return;
    const hasRelayStalled = this.#link.isOpen;
    this.#link.close();
    try {
      const { leaveParting } = await import('./parting.ts');
      const needsLines = hasRelayStalled || (exitCode !== 0 && !wasStopped);
      await leaveParting(
        this.#home,
        { session: this.#session, exit },
        needsLines ? this.#backlog : undefined,
      );
    } catch {
      // A full disk, or an upgrade that took the file away, must not change how the program ends.
    }
  }

  get #status(): Status {
    const command = this.#controls?.command() || this.#session.command;
    return { title: this.modes.title, command, deskActiveAt: this.#deskActiveAt };
  }

  get #stand(): Stand {
    return { output: this.#backlog.end, keys: this.#keys, resizes: this.#backlog.resizes };
  }

  #tellStatusSoon(): void {
    this.#statusTimer ??= setTimeout(() => {
      this.#statusTimer = undefined;
      const status = this.#status;
      if (JSON.stringify(status) === this.#toldStatus) return;
      this.#toldStatus = JSON.stringify(status);
      this.#link.tell({ kind: 'status', status });
    }, STATUS_EVERY_MS);
  }

  #answer(request: Request): ProxyMessage {
    const [{ id }, stand, status] = [request, this.#stand, this.#status];
    if (request.kind === 'look') {
      const { bracketsPaste, applicationCursorKeys } = this.modes;
      return { kind: 'looked', id, status, stand, bracketsPaste, applicationCursorKeys };
    }
    const stillFits =
      Object.entries(request.stand).every(([name, value]) => stand[name as keyof Stand] === value) &&
      request.command === status.command &&
      Date.now() <= request.notAfter;
    return {
      kind: 'typed',
      id,
      didType: stillFits && this.#controls?.type(Buffer.from(request.text)) === true,
    };
  }
}

/** It may have been deleted. */
function currentFolder(): string {
  try {
    return process.cwd();
  } catch {
    return process.env.PWD ?? '/';
  }
}
