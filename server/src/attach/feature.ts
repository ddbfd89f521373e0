import type { Router } from '../http/router.ts';
import type { Attach, AttachParts } from './attach.ts';
import { attachRoutes, ticketRoutes } from './routes.ts';

export interface AttachFeature {
  readonly routes: Router;
  readonly openRoutes: Router;
  stop(): Promise<void>;
}

/** Its code is loaded when it is first asked for. */
export function attachFeature(parts: AttachParts): AttachFeature {
  let loading: Promise<Attach> | undefined;
  let attach: Attach | undefined;

  function load(): Promise<Attach> {
    loading ??= import('./attach.ts').then(({ Attach }) => {
      attach = new Attach(parts);
      return attach;
    });
    return loading;
  }

  return {
    routes: attachRoutes(load, parts.settings.input),
    openRoutes: ticketRoutes(() => attach),
    stop: async () => (await loading)?.terminals.stop(),
  };
}
