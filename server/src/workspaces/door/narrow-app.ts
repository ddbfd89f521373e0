import type { Caller } from '../../access/caller.ts';
import { RateLimit } from '../../access/rate-limit.ts';
import type { CoreGateway } from '../../core.ts';
import { errorHandler } from '../../http/errors.ts';
import { readJsonBody } from '../../http/json-body.ts';
import { createRouter, type Router } from '../../http/router.ts';
import { RelayError } from '../../relay-error.ts';
import { gatewayRoutes } from '../../sources/gateway/routes.ts';
import { sourceOf } from '../places.ts';

/** As many as a paired reporter may make. */
const REPORTS_PER_MINUTE = 600;

export interface NarrowParts {
  readonly gateway: CoreGateway;
  /** The API proxy's calls, which check a key of their own. */
  readonly proxyRoutes: Router;
  readonly warn: (message: string) => void;
}

export function reporterIn(workspace: string): string {
  return `workspace:${workspace}`;
}

/** All of the relay that a workspace can reach. No token is read here, so a stolen one opens nothing more. */
export function narrowApp(workspace: string, { gateway, proxyRoutes, warn }: NarrowParts): Router {
  const caller: Caller = { id: reporterIn(workspace), name: workspace, scope: 'report', device: null };
  const limit = new RateLimit(REPORTS_PER_MINUTE, 'Too many reports from this workspace.');
  const app = createRouter();
  app.onError(errorHandler(warn));
  app.route('/', proxyRoutes);
  app.use(async (c, next) => {
    if (!c.req.path.startsWith('/v1/'))
      throw new RelayError(
        'report_only',
        'A workspace can use the /v1 routes and the API proxy, and no other.',
      );
    if (c.req.method !== 'GET') limit.spend();
    c.set('caller', caller);
    await next();
  }, readJsonBody);
  return app.route('/', gatewayRoutes(confined(gateway, sourceOf(workspace))));
}

/** A process id or a folder from inside would be taken for one of this machine. */
function confined(gateway: CoreGateway, confinedTo: string): CoreGateway {
  return {
    report: (reporter, { pid, ...report }) => gateway.report(reporter, { ...report, confinedTo }),
    reportTask: gateway.reportTask.bind(gateway),
    acknowledge: gateway.acknowledge.bind(gateway),
    end: gateway.end.bind(gateway),
    answer: gateway.answer.bind(gateway),
    endAllOf: gateway.endAllOf.bind(gateway),
    releaseRequests: gateway.releaseRequests.bind(gateway),
  };
}
