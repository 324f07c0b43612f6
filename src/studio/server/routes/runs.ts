/** Watching and steering any run of the server, and what it made. */
import { Hono } from 'hono';
import * as z from 'zod';
import type { RunDescription, ServerConnection } from '../../../client/connection/server-connection';
import { listRuns, isOpen, stateOf } from '../../../client/observe/runs';
import { cancelRun, sendReply } from '../../../client/observe/steer';
import { prepareResume } from '../../../client/prepare/resume';
import type { Grid } from '../../../mt/model/grid';
import type { Inversion } from '../../../mt/model/inversion';
import { PlanError } from '../../../plan/plan-error';
import { runPointerSchema } from '../../../plan/protocol/requests';
import { modelView } from '../runs/model-view';
import { checkTakesShifts } from '../runs/requests';
import type { Services } from '../services';
import { checked, steerSchema, type Steering } from './schemas';

const MAX_LISTED_RUNS = 100;

const hash = z.string().regex(/^[0-9a-f]{64}$/);
const modelPath = z.object({ hash });
const modelQuery = z.object({ spread: hash.optional() });

const refOf = ($artifact: string, kind: string) => ({ $artifact, kind, bytes: 0 });

export function runRoutes({ installed, projects, runs }: Services) {
  return new Hono()
    .get('/runs', async (c) => c.json(await listRuns((await runs.open()).server, MAX_LISTED_RUNS)))
    .get('/runs/timeline', checked('query', runPointerSchema), async (c) => {
      const { timelines } = await runs.open();
      return c.json(await timelines.of(await runs.describe(c.req.valid('query'))));
    })
    .post('/runs/steer', checked('json', steerSchema), async (c) => {
      const { run, steering } = c.req.valid('json');
      await steer((await runs.open()).server, await runs.describe(run), steering);
      return c.json(run);
    })
    .post('/runs/resume', checked('json', runPointerSchema), async (c) => {
      const { server } = await runs.open();
      const request = await prepareResume(server, await runs.describe(c.req.valid('json')), installed.plugins);
      await checkTakesShifts(request, projects);
      return c.json(await runs.start(request));
    })
    .get('/runs/models', checked('query', runPointerSchema), async (c) => {
      const { products } = await runs.open();
      return c.json(await products.modelsOf(await runs.describe(c.req.valid('query'))));
    })
    .get('/runs/files', checked('query', runPointerSchema), async (c) => {
      const { products } = await runs.open();
      return c.json(await products.filesOf(await runs.describe(c.req.valid('query'))));
    })
    .get('/models/:hash', checked('param', modelPath), checked('query', modelQuery), async (c) => {
      const { products } = await runs.open();
      const inversion = await products.read<Inversion>(refOf(c.req.valid('param').hash, 'inversion'));
      const { spread } = c.req.valid('query');
      return c.json(modelView(inversion, spread ? await products.read<Grid>(refOf(spread, 'grid')) : undefined));
    });
}

export function steer(server: ServerConnection, run: RunDescription, steering: Steering): Promise<unknown> {
  if (!isOpen(run)) throw new PlanError(`The run has already ended (${stateOf(run)}).`, 'Resume it to go on.');
  switch (steering.action) {
    case 'cancel':
      return cancelRun(server, run);
    case 'note':
      return server.handleOf(run).signal('note', steering.text);
    case 'answer':
      return sendReply(server, run, 'question', { step: steering.step, answer: steering.answer });
    case 'approve': {
      const { step, fingerprint, approved, reason } = steering;
      return sendReply(server, run, 'approval', { step, fingerprint, approved, reason });
    }
    default:
      return server.handleOf(run).signal(steering.action);
  }
}
