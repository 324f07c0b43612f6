/** Models, by their hashes in the store. */
import { Hono } from 'hono';
import * as z from 'zod';
import type { PickedHorizon } from '../../../mt/horizon/horizon';
import type { Grid } from '../../../mt/model/grid';
import type { Inversion } from '../../../mt/model/inversion';
import { PlanError } from '../../../plan/plan-error';
import { cutView, modelView } from '../runs/model-view';
import { volumeValues, volumeView } from '../runs/volume-view';
import type { Services } from '../services';
import { checked } from './schemas';

const hash = z.string().regex(/^[0-9a-f]{64}$/);
const modelPath = z.object({ hash });
const modelQuery = z.object({ shown: hash.optional(), horizon: hash.optional() });
const point = z.strictObject({ eastM: z.number(), northM: z.number() });
const cutSchema = z.strictObject({ line: z.object({ from: point, to: point }), drawnOn: hash, shown: hash.optional() });

/** A volume is asked for again with each line that is drawn. */
const MAX_KEPT_MODELS = 3;

export function modelRoutes({ runs }: Services) {
  const kept = new Map<string, Inversion>();

  async function read<Value>($artifact: string | undefined, kind: string): Promise<Value | undefined> {
    return $artifact === undefined
      ? undefined
      : (await runs.open()).products.read<Value>({ $artifact, kind, bytes: 0 });
  }

  async function modelAt(at: string): Promise<Inversion> {
    const inversion = kept.get(at) ?? (await read<Inversion>(at, 'inversion'));
    if (!inversion?.model) throw new PlanError('That is not a model.', 'Choose one of those that the run lists.');
    kept.set(at, inversion);
    if (kept.size > MAX_KEPT_MODELS) kept.delete(kept.keys().next().value!);
    return inversion;
  }

  return new Hono()
    .get('/models/:hash', checked('param', modelPath), checked('query', modelQuery), async (c) => {
      const query = c.req.valid('query');
      const shown = await read<Grid>(query.shown, 'grid');
      const horizon = await read<PickedHorizon>(query.horizon, 'horizon');
      return c.json(modelView(await modelAt(c.req.valid('param').hash), { shown, horizon }));
    })
    .post('/models/:hash/cut', checked('param', modelPath), checked('json', cutSchema), async (c) => {
      const { line, drawnOn, shown } = c.req.valid('json');
      const inversion = await modelAt(c.req.valid('param').hash);
      return c.json(cutView(inversion, line, await modelAt(drawnOn), await read<Grid>(shown, 'grid')));
    })
    .get('/models/:hash/volume', checked('param', modelPath), async (c) =>
      c.json(volumeView(await modelAt(c.req.valid('param').hash))),
    )
    .get('/models/:hash/values', checked('param', modelPath), async (c) =>
      c.body(volumeValues(await modelAt(c.req.valid('param').hash)).buffer),
    );
}
