import type { Pane } from '@beckon/shared/protocol/pane';
import type { RelayParts } from '../cli/relay-parts.ts';
import { createRouter, type Router } from '../http/router.ts';
import type { UsageApi } from './api.ts';

/** It exists before the core, to decorate panes. */
export class UsageFeature implements UsageApi {
  readonly routes: Router = createRouter();

  decorate(pane: Pane): Pane {
    return pane;
  }

  /** Called before the tasks are started. */
  async start(_parts: RelayParts): Promise<void> {}

  record(): void {}

  spentBudget(): string | undefined {
    return undefined;
  }

  async stop(): Promise<void> {}
}
