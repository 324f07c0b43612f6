/** What another system needs to hand work to mtflow. It imports no provider SDK and no worker code. */
import * as z from 'zod';
import { planSchema } from '../definition/schema';
import { assistRequestSchema } from './requests';

export { planSchema };

const assist = assistRequestSchema.shape;

export const envelopeSchema = z.strictObject({
  packetId: z
    .string()
    .regex(/^[^\p{Cc}]{1,200}$/u, 'expected 1 to 200 printable characters')
    .describe('One id is one run, however often it is sent.'),
  plan: z
    .union([z.string(), z.record(z.string(), z.unknown())])
    .optional()
    .describe("A preset's name, or a plan."),
  request: assist.request.optional().describe('In place of a plan: what to do, in words, for an assistant.'),
  assistant: z.string().optional().describe('With a request. The default is the one whose description fits.'),
  skills: assist.skills.unwrap().optional().describe("With a request: Markdown, beside the assistant's own skills."),
  changes: assist.changes
    .unwrap()
    .optional()
    .describe('With a request. By default a change of route blocks the packet.'),
  config: z.record(z.string(), z.unknown()).default({}).describe('Without outputDir the files stay in the store.'),
  mode: z.enum(['queued', 'synchronous']),
  runtime: z.string().min(1).optional().describe('The task queue whose workers are to run it. The default is mtflow.'),
  priority: z
    .int()
    .min(1)
    .max(5)
    .optional()
    .describe('Of work that waits on one queue, 1 is served first. The default is 3.'),
  budgetUsd: z.number().nonnegative().optional(),
  timeoutSeconds: z.number().positive().optional().describe('How long a synchronous call waits. The run goes on.'),
  acceptance: z.array(z.string()).optional().describe('Products that must exist: STEP, STEP.KEY or STEP/FILE.'),
});

export const deliverableSchema = z.object({
  step: z.string(),
  name: z.string(),
  uri: z.string().describe('Where the content is in the store.'),
  sha256: z.string(),
  bytes: z.number(),
});

export const receiptSchema = z.object({
  packetId: z.string(),
  workflowId: z.string(),
  runId: z.string(),
  state: z.enum(['queued', 'running', 'blocked', 'delivered', 'failed']),
  version: z.int().describe('What an amendment must name.'),
  blockedOn: z.string().optional(),
  deliverables: z.array(deliverableSchema).optional(),
  usage: z.object({ costEstimateUsd: z.number().nullable(), elapsedSeconds: z.number(), stepsRun: z.int() }).optional(),
  needsReview: z.boolean().optional(),
  warnings: z.array(z.string()).optional(),
  error: z.string().optional(),
  errorFixHint: z.string().optional(),
});

export const amendmentSchema = z.strictObject({
  packetId: envelopeSchema.shape.packetId,
  version: z.int().nonnegative(),
  set: z.record(z.string(), z.unknown()).describe('New inputs, as STEP.KEY, for steps that have not started.'),
});

export type Envelope = z.input<typeof envelopeSchema>;
export type Deliverable = z.output<typeof deliverableSchema>;
export type Receipt = z.output<typeof receiptSchema>;
export type PacketAmendment = z.input<typeof amendmentSchema>;

export const jsonSchemas = {
  envelope: z.toJSONSchema(envelopeSchema, { io: 'input' }),
  receipt: z.toJSONSchema(receiptSchema),
  amendment: z.toJSONSchema(amendmentSchema, { io: 'input' }),
  plan: z.toJSONSchema(planSchema, { io: 'input' }),
};
