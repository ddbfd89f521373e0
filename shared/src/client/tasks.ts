import type { AgentChoices } from '../protocol/agents.ts';
import type { ConductorEntry, ConductorMessage } from '../protocol/conductor.ts';
import type { Project } from '../protocol/projects.ts';
import type {
  ConvertRequest,
  ForkRequest,
  NewChain,
  NewTask,
  Task,
  TaskDiff,
  TaskPatch,
  TaskRemoval,
} from '../protocol/tasks.ts';
import { type RelayClient, withQuery } from './relay-client.ts';

/** A change may wait for git, and a diff may be megabytes. */
const SLOW_TIMEOUT_MS = 45_000;

/** The routes of tasks. They are apart from `RelayClient`, so that a client without tasks does not load them. */
export class TaskClient {
  private readonly client: RelayClient;

  constructor(client: RelayClient) {
    this.client = client;
  }

  list(): Promise<Task[]> {
    return this.client.call('GET', 'tasks');
  }

  task(id: string): Promise<Task> {
    return this.client.call('GET', taskPath(id));
  }

  diff(id: string, file?: string): Promise<TaskDiff> {
    return this.slowly('GET', withQuery(`${taskPath(id)}/diff`, { file }));
  }

  projects(): Promise<{ projects: Project[]; faults: string[] }> {
    return this.client.call('GET', 'projects');
  }

  choices(): Promise<AgentChoices> {
    return this.client.call('GET', 'agents');
  }

  create(request: NewTask): Promise<Task> {
    return this.slowly('POST', 'tasks', request);
  }

  createChain(request: NewChain): Promise<Task[]> {
    return this.slowly('POST', 'tasks/chain', request);
  }

  patch(id: string, patch: TaskPatch): Promise<Task> {
    return this.slowly('PATCH', taskPath(id), patch);
  }

  fork(id: string, request: ForkRequest): Promise<Task> {
    return this.slowly('POST', `${taskPath(id)}/fork`, request);
  }

  convert(id: string, request: ConvertRequest): Promise<Task[]> {
    return this.slowly('POST', `${taskPath(id)}/convert`, request);
  }

  remove(id: string): Promise<TaskRemoval> {
    return this.slowly('DELETE', taskPath(id));
  }

  tellConductor(request: ConductorMessage): Promise<ConductorEntry> {
    return this.client.call('POST', 'conductor/message', request);
  }

  private slowly<Result>(method: string, path: string, body?: object): Promise<Result> {
    return this.client.call(method, path, body, SLOW_TIMEOUT_MS);
  }
}

function taskPath(id: string): string {
  return `tasks/${encodeURIComponent(id)}`;
}
