/** What the page may send. */
import { zValidator } from '@hono/zod-validator';
import * as z from 'zod';
import { valuesSchema } from '../../../plan/definition/schema';
import { parseOrExplain } from '../../../plan/definition/validation';
import { runPointerSchema } from '../../../plan/protocol/requests';
import type { Change } from '../../shared/edits';

export const checked = <Target extends 'json' | 'form' | 'query' | 'param', Schema extends z.ZodType>(
  target: Target,
  schema: Schema,
) =>
  zValidator(target, schema, ({ success, data }) => {
    if (!success) parseOrExplain(schema, data, { name: 'The request', hint: 'Correct that, and try again.' });
  });

const station = z.string().min(1);
const factor = z.number().min(1e-6).max(1e6).nullable();
const shift = z.strictObject({ xy: factor, yx: factor, axes: z.number().min(-720).max(720) });
const action = z.enum(['mask', 'keep']).nullable();

export const changeSchema = z.strictObject({
  marks: z.array(z.strictObject({ station, keys: z.array(z.string()).nullable(), action })).optional(),
  shifts: z.array(z.strictObject({ station, shift: shift.nullable() })).optional(),
  settings: valuesSchema.optional(),
  preset: z.string().optional(),
}) satisfies z.ZodType<Change>;

export const memoryNameSchema = z.object({ name: z.string().regex(/^page-[\w-]{1,60}$/) });

export const pathSchema = z.strictObject({ path: z.string().regex(/^[^\0]+$/, 'expected a path') });

/** How the plan is run: the flags of `mtflow run` and `mtflow sweep`. */
export const launchSchema = z.strictObject({
  resume: z.boolean().default(true),
  approve: z.boolean().default(false),
  vary: z.record(z.string(), z.array(z.unknown()).min(1)).optional(),
  ensemble: z.int().min(2).optional(),
});

export type Launch = z.output<typeof launchSchema>;

export const askSchema = z.strictObject({
  request: z.string().trim().min(1).max(10_000),
  profile: z.string().optional(),
  /** By role. Null is a choice of nothing. */
  inputs: z.record(z.string(), z.union([z.string().min(1), z.array(z.string().min(1)).min(1), z.null()])).default({}),
  approve: z.boolean().default(false),
  budgetUsd: z.number().nonnegative().optional(),
});

export type Ask = z.output<typeof askSchema>;

const step = z.string();

const steeringSchema = z.discriminatedUnion('action', [
  z.strictObject({ action: z.enum(['pause', 'continue', 'cancel']) }),
  z.strictObject({ action: z.literal('note'), text: z.string().trim().min(1).max(2000) }),
  z.strictObject({ action: z.literal('answer'), step, answer: z.string() }),
  z.strictObject({
    action: z.literal('approve'),
    step,
    fingerprint: z.string(),
    approved: z.boolean(),
    reason: z.string().optional(),
  }),
]);

export type Steering = z.output<typeof steeringSchema>;

export const steerSchema = z.strictObject({ run: runPointerSchema, steering: steeringSchema });
