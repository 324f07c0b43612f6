import { serveStatic } from '@hono/node-server/serve-static';
import { Hono, type ErrorHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { HTTPException } from 'hono/http-exception';
import { secureHeaders } from 'hono/secure-headers';
import { hintOf, messageOf, PlanError } from '../../plan/plan-error';
import { packageFile } from '../../store/locations';
import { guard, type Access } from './guard';
import { fileRoutes } from './routes/files';
import { modelRoutes } from './routes/models';
import { projectRoutes } from './routes/projects';
import { runRoutes } from './routes/runs';
import type { Services } from './services';

/** A change that masks every value of some thousands of stations. */
const MAX_BODY_BYTES = 32 * 2 ** 20;

const PAGE_POLICY =
  "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; frame-ancestors 'none'";

const createApi = (services: Services) =>
  new Hono().route('/', projectRoutes(services)).route('/', runRoutes(services)).route('/', modelRoutes(services));

/** The page's client is made from this type. */
export type Api = ReturnType<typeof createApi>;

export interface Problem {
  error: string;
  hint: string;
}

/** An error with a hint is the user's to fix. The page sends an edit again after any status but 400. */
const reportError: ErrorHandler = (error, c) => {
  const isStatusGiven = error instanceof HTTPException;
  const hint = hintOf(isStatusGiven ? error.cause : error);
  const problem: Problem = { error: messageOf(error), hint: hint ?? 'mtflow doctor checks the setup.' };
  if (isStatusGiven) return c.json(problem, error.status);
  return c.json(problem, hint === undefined ? 500 : 400);
};

function refuseLargeBody(): never {
  throw new PlanError('The request is too large.', 'Make the edit in several parts.');
}

export function createApp(access: Access, services: Services): Hono {
  const base = `/${access.secret}`;
  const page = serveStatic({
    root: packageFile('dist', 'studio'),
    rewriteRequestPath: (path) => path.slice(base.length),
  });
  return new Hono()
    .onError(reportError)
    .use(secureHeaders({ strictTransportSecurity: false, crossOriginOpenerPolicy: false, originAgentCluster: false }))
    .use(guard(access))
    .use(bodyLimit({ maxSize: MAX_BODY_BYTES, onError: refuseLargeBody }))
    .route(`${base}/api`, createApi(services))
    .route(`${base}/files`, fileRoutes(services))
    .get(base, (c) => c.redirect(`${base}/`))
    .get(`${base}/*`, (c, next) => {
      c.header('Content-Security-Policy', PAGE_POLICY);
      return page(c, next);
    });
}
