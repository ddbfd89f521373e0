import type { Pane } from '@beckon/shared/protocol/pane';
import type { RelayParts } from '../cli/relay-parts.ts';
import { createRouter, type Router } from '../http/router.ts';
import type { ConductorApi } from './api.ts';

export class ConductorFeature implements ConductorApi {
  readonly routes: Router = createRouter();
  readonly openRoutes: Router = createRouter();
  readonly isRunning = false;

  decorate(pane: Pane): Pane {
    return pane;
  }

  async start(_parts: RelayParts): Promise<void> {}

  async message(): Promise<void> {}

  onReply(): () => void {
    return () => {};
  }

  async stop(): Promise<void> {}
}
