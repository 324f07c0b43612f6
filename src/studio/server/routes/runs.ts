/** Watching and steering any run of the server, and what it made. */
import { Hono } from 'hono';
import type { RunDescription, ServerConnection } from '../../../client/connection/server-connection';
import { listRuns, isOpen, stateOf } from '../../../client/observe/runs';
import { cancelRun, sendReply } from '../../../client/observe/steer';
import { PlanError } from '../../../plan/plan-error';
import { runPointerSchema } from '../../../plan/protocol/requests';
import { lastRequestTo } from '../../../plan/resume/history';
import { changesSince } from '../runs/changes';
import { resume } from '../runs/resume';
import type { Services } from '../services';
import { checked, steerSchema, type Steering } from './schemas';

const MAX_LISTED_RUNS = 100;

export function runRoutes(services: Services) {
  const { analyst, runs } = services;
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
    .post('/runs/resume', checked('json', runPointerSchema), async (c) =>
      c.json(await resume(c.req.valid('json'), services)),
    )
    .get('/runs/changes', checked('query', runPointerSchema), async (c) =>
      c.json(await changesSince(c.req.valid('query'), services)),
    )
    .post('/runs/pdf', checked('json', runPointerSchema), async (c) => {
      const { server } = await runs.open();
      const request = lastRequestTo('ReportAgent', await server.eventsOf(c.req.valid('json')), server.payloadConverter);
      if (!request)
        throw new PlanError('This run wrote no report of its own.', 'Open one of its parts on the Runs screen.');
      return c.body(await analyst.pdf(request), 200, { 'Content-Type': 'application/pdf' });
    })
    .get('/runs/models', checked('query', runPointerSchema), async (c) => {
      const { products } = await runs.open();
      return c.json(await products.modelsOf(await runs.describe(c.req.valid('query'))));
    })
    .get('/runs/files', checked('query', runPointerSchema), async (c) => {
      const { products } = await runs.open();
      return c.json(await products.filesOf(await runs.describe(c.req.valid('query'))));
    });
}

function steer(server: ServerConnection, run: RunDescription, steering: Steering): Promise<unknown> {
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
