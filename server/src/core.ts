import type { RelayEvent } from '@beckon/shared/protocol/events';
import type { AckEvent, Receipt, Selected, TaskDone, TaskState } from '@beckon/shared/protocol/gateway';
import type {
  AnswerRequest,
  AuditEntry,
  InterruptRequest,
  KeysRequest,
  MessageRequest,
  ReplyOutcome,
} from '@beckon/shared/protocol/input';
import type { Output, SearchResult } from '@beckon/shared/protocol/output';
import type { Pane, PanePatch, SourceStatus } from '@beckon/shared/protocol/pane';
import type { Explanation, RulesStatus } from '@beckon/shared/protocol/rules';
import type { Report } from './sources/gateway/session.ts';
import type { Wait } from './sources/gateway/waiters.ts';
import type { Desk } from './sources/source.ts';
import type { Database } from './store/database.ts';

/**
 * The core's public interface: all that routes, commands and features may use. `startCore` makes one.
 * Every `id` is a `uid` or a `pane_id`. What cannot be done throws a `RelayError`.
 */
export interface Core {
  readonly sources: CoreSources;
  readonly gateway: CoreGateway;
  readonly panes: CorePanes;
  readonly logs: CoreLogs;
  readonly replies: CoreReplies;
  readonly rules: CoreRules;
  /** Audits an answer that was announced and then called off. Its reply id is spent, so it is never typed. */
  withhold(id: string, request: NamedAnswer, sender: Sender, why: string): void;
  /** Audits an act that types nothing itself. `act` is not called for one who may not write. */
  account<Result>(entry: Act, sender: Sender, act: () => Promise<Result>): Promise<Result>;
  /** Listens until the returned function is called. */
  subscribe(listener: (event: CoreEvent) => void): () => void;
  /** Without `release` the pipes stay, so that the next start has lost nothing. Gives the number removed. */
  stop(options: { release: boolean }): Promise<number>;
}

export type CoreEvent = Extract<
  RelayEvent,
  { event: 'pane_update' | 'pane_removed' | 'reply_update' | 'sources_update' | 'rules_update' }
>;

export interface CoreOptions {
  /** The state folder, which must exist. */
  readonly home: string;
  readonly database: Database;
  /** Those of this machine. */
  readonly servers: readonly TmuxServer[];
  readonly remotes?: readonly (RemoteServer | ContainerSearch)[];
  /** The names of remote sources that a feature will add. Until then their panes are kept, as detached. */
  readonly laterSources?: readonly string[];
  /** Patterns, with `*` and `?`, for tmux sessions that are never watched. */
  readonly ignore: readonly string[];
  readonly logs: LogLimits;
  readonly input: 'all' | 'answers_only';
  /** The environment of every child process. It must hold no secret of the relay's. */
  readonly env: NodeJS.ProcessEnv;
  /** Adds what features know to every view of a pane. It must be quick. */
  readonly decorate?: (pane: Pane) => Pane;
  /** Reports a fault that no request is waiting to hear of. */
  readonly warn: (message: string) => void;
}

export interface TmuxServer {
  /** `local` is the unnamed server, whose panes keep tmux's bare ids. */
  readonly name: string;
  /** An absolute path. Left out for the user's default server. */
  readonly socket?: string;
  /** Put before a command, it runs that where the server is: `ssh lab`, `docker exec -i box`. */
  readonly exec?: readonly string[];
}

export interface RemoteServer extends TmuxServer {
  readonly exec: readonly string[];
}

/** Makes a source of each running container that has a label. */
export interface ContainerSearch {
  /** It starts the name of each. */
  readonly name: string;
  /** `KEY` or `KEY=VALUE`. */
  readonly label: string;
  /** `docker` or `podman`, with what goes before its commands. */
  readonly engine: readonly string[];
  readonly user?: string;
  readonly socket?: string;
}

/** The shell of a remote source. All that it gives is that machine's word. */
export interface FarShell {
  /** For a POSIX script that ends within a second or so: the source is not listed meanwhile. Standard error is dropped. */
  run(script: string): Promise<{ output: Buffer; exitCode: number }>;
}

export interface LogLimits {
  /** Null stores no output: only a small tail is kept, in memory. */
  readonly keepMs: number | null;
  readonly maxBytesPerPane: number;
  readonly maxBytesTotal: number;
  /** Whether all that `beckon run` sees is stored, and not just a tail. */
  readonly terminals: boolean;
}

export interface CoreSources {
  list(): SourceStatus[];
  /** When a key was last pressed in any attached client, to the second. 0 while none is attached. */
  deskActiveAt(): number;
  server(name: string): TmuxServer | undefined;
  /** Undefined unless the source is remote, and not paused. */
  shell(name: string): FarShell | undefined;
  /**
   * Resolves once the server's panes are listed, it has failed, or a few seconds have passed. The panes of a server
   * with `exec` outlast the relay, if the next run names it in `laterSources`. Those of any other are forgotten.
   */
  add(server: TmuxServer, options?: { paused?: boolean }): Promise<void>;
  /** For a remote source that is stopped on purpose: it is neither tried nor listed. Its panes close, and keep their logs. */
  pause(name: string): Promise<void>;
  /** Ends a pause, or the wait before the next try, and lists the panes at once. Resolves as `add` does. */
  resume(name: string): Promise<void>;
  /** Stops watching a server, and removes its pipes. With `exec`, its panes close and keep their logs; others are forgotten. */
  remove(name: string): Promise<void>;
}

/** Sessions that report themselves. Each `reporter` has its own, and cannot name another's. */
export interface CoreGateway {
  report(reporter: string, report: Report): Promise<Receipt>;
  /** Unlike a report, it never begins an ended session anew. */
  reportTask(reporter: string, state: TaskState): Promise<Receipt>;
  acknowledge(reporter: string, event: AckEvent): Promise<Receipt>;
  end(reporter: string, done: TaskDone): Promise<Receipt>;
  /** Resolves to nothing when the wait is over. */
  answer(reporter: string, sessionId: string, wait: Wait): Promise<Selected | undefined>;
  endAllOf(reporter: string): void;
  /** For a relay that is stopping: no wait is held any longer. */
  releaseRequests(): void;
}

export interface CorePanes {
  list(): Pane[];
  get(id: string): Pane;
  update(id: string, patch: PanePatch): Pane;
  markSeen(id: string): Pane;
  /** Forgets a closed pane and its log. */
  dismiss(id: string): void;
  /** Announces the pane, if it is there, after a change in what `decorate` adds. */
  refresh(id: string): void;
  session(id: string): PaneSession;
  /** Undefined unless a question is open. */
  asked(id: string): Asked | undefined;
  /** Where the pane is, or last was, at the desk. */
  desk(id: string): Desk | undefined;
  /** What its source calls this very pane, among all that ever had its id. */
  instance(id: string): string;
  /** The first process of each open pane on this machine. It costs next to nothing. */
  processes(): { uid: string; pid: number }[];
  /** Takes an agent's own word on a pane. The caller has made sure that it comes from that pane. */
  report(id: string, report: AgentReport): void;
  /** Adds a source of the calls that may complete a `partial` card. */
  addCallProvider(provider: CallProvider): void;
}

/** What runs in a pane. `sessionId` and `transcriptPath` are the program's own word, where it gave one. */
export interface PaneSession {
  readonly agent: string | null;
  /** The leader of the foreground process group, for a pane on this machine. */
  readonly pid?: number;
  /** For a pane of a remote source, where `cwd` is too. `pid` is the leader there. */
  readonly far?: { readonly source: string; readonly pid?: number };
  readonly cwd: string;
  readonly sessionId?: string;
  readonly transcriptPath?: string;
  /** The newest message from the user that the screen shows. */
  readonly lastMessage?: string;
  /** The pane's `summary`, uncut. After a turn it is the last paragraph that the agent wrote. */
  readonly lastWords?: string;
}

/** How far an open question can be taken at its word. */
export interface Asked {
  /** Its context, less the heading and the model's own description that an agent puts before a command. */
  readonly subject: string;
  /** As the screen has it, even where the card was completed from the agent's own word. */
  readonly partial: boolean;
  /** The width of the screen, if it was read from one. */
  readonly cols?: number;
  /** The program in the foreground, if it is one of this machine. */
  readonly pid?: number;
  /** That program only carries keys to another terminal, as `ssh` does. */
  readonly isRemote: boolean;
}

/** A tool call that has no result yet. */
export interface PendingCall {
  readonly name: string;
  /** The command, diff or plan. */
  readonly text: string;
  /** What a dialog may show beside the text: a description, a reason, a path. */
  readonly notes?: readonly string[];
}

/** Gives all the pending calls of the pane with this `uid`. */
export type CallProvider = (uid: string) => Promise<readonly PendingCall[]>;

export interface AgentReport {
  readonly agent: string;
  readonly sessionId?: string;
  readonly transcriptPath?: string;
  /** prompted: a turn begins. working: one goes on. Left out, the report only names the session. */
  readonly state?: 'prompted' | 'working' | 'waiting' | 'done' | 'failed';
  readonly summary?: string;
  /** The call that waits for approval. */
  readonly call?: PendingCall;
}

export interface CoreRules {
  status(): RulesStatus;
  /** Writes them to the user's adapters.yaml, and puts them in force. */
  setThresholds(values: Readonly<Record<string, number>>): RulesStatus;
  explain(id: string): Promise<Explanation>;
}

export interface CoreLogs {
  /** Without `from`: the last `limit` lines. Fewer come when they are very long. */
  read(id: string, range: { from?: number; limit: number }): Output;
  /** Finds text whatever its letter case: newest first, in one pane or in all. */
  search(query: { text: string; id?: string; limit: number }): Promise<SearchResult>;
  /** Calls back whenever the pane's log or screen has changed, until the returned function is called. */
  watch(id: string, changed: () => void): () => void;
}

/** Who sends a reply. The refusal of one who may not write is recorded too. */
export interface Sender {
  readonly device: string;
  readonly mayWrite: boolean;
  /** Why it may not, where that is something other than being read-only. */
  readonly denied?: string;
}

export interface Act {
  /** It shares its entry with a repeat. */
  readonly id: string;
  /** `task`, unless it says otherwise. */
  readonly action?: 'task' | 'attach';
  readonly pane?: Pick<Pane, 'uid' | 'pane_id'>;
  /** A task's id, or the name of a project, a pane or a workspace. */
  readonly subject: string;
  readonly words: string;
}

export type NamedAnswer = AnswerRequest & { readonly prompt_id: string; readonly reply_id: string };

export interface AuditFilter {
  readonly before?: number;
  readonly limit: number;
  /** A `uid` or a `pane_id`. */
  readonly pane?: string;
  readonly prompt_id?: string;
  readonly device?: string;
  readonly action?: AuditEntry['action'];
  readonly state?: AuditEntry['state'];
  /** Looked for in the prompt, its context, the value, and the names of pane and device. */
  readonly text?: string;
}

export interface CoreReplies {
  answer(id: string, request: AnswerRequest, sender: Sender): Promise<ReplyOutcome>;
  message(id: string, request: MessageRequest, sender: Sender): Promise<ReplyOutcome>;
  interrupt(id: string, request: InterruptRequest, sender: Sender): Promise<ReplyOutcome>;
  keys(id: string, request: KeysRequest, sender: Sender): Promise<ReplyOutcome>;
  /** What the request itself got, a refusal included. Waits for a reply that is under way. */
  outcome(replyId: string): Promise<ReplyOutcome>;
  audit(filter: AuditFilter): AuditEntry[];
}
