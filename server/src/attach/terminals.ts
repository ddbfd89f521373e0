import type { Attachment } from '@beckon/shared/protocol/attach';
import type { Access } from '../access/access.ts';
import type { Caller } from '../access/caller.ts';
import { OneUseSecrets } from '../access/one-use-secrets.ts';
import { newToken } from '../access/secrets.ts';
import { RelayError } from '../relay-error.ts';
import type { Page } from './page.ts';
import type { Target } from './places.ts';
import { Terminal } from './terminal.ts';

const MAX_TERMINALS = 8;
/** Time for a slow link to fetch ttyd's page. */
const TICKET_LIFETIME_MS = 60_000;

const REVOKED = 'This device was revoked.';
const STOPPING = 'The relay has stopped.';

/** The open terminals, and the tickets that lead to them. */
export class Terminals {
  readonly #access: Access;
  readonly #ttyd: string;
  readonly #env: NodeJS.ProcessEnv;
  readonly #all = new Set<Terminal>();
  readonly #pages = new OneUseSecrets<{ terminal: Terminal; page: Page }>(TICKET_LIFETIME_MS);
  readonly #sockets = new OneUseSecrets<Terminal>(TICKET_LIFETIME_MS);
  #isStopped = false;

  constructor(access: Access, ttyd: string, env: NodeJS.ProcessEnv) {
    this.#access = access;
    this.#ttyd = ttyd;
    this.#env = env;
    access.onRevoked((deviceId) => {
      this.#pages.voidFrom(deviceId);
      this.#sockets.voidFrom(deviceId);
      for (const terminal of this.#all) if (terminal.caller.id === deviceId) void terminal.close(REVOKED);
    });
  }

  async open(target: Target, caller: Caller): Promise<Attachment> {
    if (this.#access.isRevoked(caller)) throw new RelayError('unauthorized', REVOKED);
    if (this.#isStopped) throw new RelayError('cannot_attach', STOPPING);
    // A session has one current window, and what its second terminal put back would be the first one's doing.
    const rivals = [...this.#all].filter((other) => isSameSession(other.target, target));
    if ([...this.#all].filter((other) => other.isOpen && !rivals.includes(other)).length >= MAX_TERMINALS)
      throw new RelayError(
        'cannot_attach',
        `${MAX_TERMINALS} terminals are open, which is the limit. Close one.`,
      );
    const terminal: Terminal = new Terminal(target, caller, () => this.#all.delete(terminal));
    this.#all.add(terminal);
    try {
      await Promise.all(rivals.map((rival) => rival.close('Its tmux session was opened somewhere else.')));
      return this.#issueTickets(terminal, await terminal.start(this.#ttyd, this.#env, TICKET_LIFETIME_MS));
    } catch (error) {
      void terminal.close('');
      throw error;
    }
  }

  page(ticket: string): Page | undefined {
    const granted = this.#pages.redeem(ticket);
    return granted?.terminal.isOpen ? granted.page : undefined;
  }

  redeem(ticket: string): Terminal | undefined {
    return this.#sockets.redeem(ticket);
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    await Promise.all([...this.#all].map((terminal) => terminal.close(STOPPING)));
  }

  #issueTickets(terminal: Terminal, page: Page): Attachment {
    const [forPage, forSocket] = [newToken(), newToken()];
    this.#pages.issue(forPage, { terminal, page }, terminal.caller);
    return {
      page: `attach/page?ticket=${forPage}`,
      socket: `attach/socket?ticket=${forSocket}`,
      expires_at: this.#sockets.issue(forSocket, terminal, terminal.caller),
    };
  }
}

function isSameSession(one: Target, other: Target): boolean {
  return one.server.name === other.server.name && one.session === other.session;
}
