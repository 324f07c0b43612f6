import { existsSync } from 'node:fs';
import { withTypedTexts } from '../../plan/definition/typed-texts';
import { parseOrExplain } from '../../plan/definition/validation';
import { PlanError } from '../../plan/plan-error';
import { sweepRequestSchema, type SweepRequest } from '../../plan/protocol/requests';
import { canonicalJson } from '../../plan/resume/canonical';
import { layOutSweep } from '../../plan/sweep/layout';
import { sweepPreviewOf, type SweepPreview } from '../../plan/sweep/preview';
import { Store } from '../../store/artifacts/store';
import type { Notify } from '../installation';
import type { LaunchRequest } from '../launch/request';
import { filesNamedBy } from '../launch/staging';
import { absoluteLocation } from '../local-files';
import { lastRecordsIn } from './finished-run';
import { openPlan, preparedRun, type LlmLabelOf, type OpenedPlan, type RunSpec } from './run';

export type SweepSettings = Pick<SweepRequest, 'vary' | 'ensemble' | 'concurrency'>;

export interface SweepSpec extends RunSpec, SweepSettings {
  /** How the values of `vary` were typed on a command line. */
  variedTexts?: Record<string, string[]>;
  /** The folder of a plain run, whose steps are reused where they would be the same. */
  reuse?: string;
}

export interface PreparedSweep {
  request: LaunchRequest;
  /** Made without a server, so without what a resume would do. */
  preview(llmLabelOf: LlmLabelOf): SweepPreview;
}

const settingsSchema = sweepRequestSchema.pick({ vary: true, ensemble: true, concurrency: true });

const SETTINGS_SUBJECT = {
  name: 'The sweep',
  hint: 'vary has a list of values for each key. ensemble is a whole number from 2, and concurrency one from 1.',
};

type Vary = Record<string, unknown[]>;

function withVariedTexts(vary: Vary, texts: Record<string, string[]>, { written, catalogue }: OpenedPlan): Vary {
  function typed(key: string, value: unknown, text: string | undefined): unknown {
    if (text === undefined) return value;
    return withTypedTexts({ [key]: value }, { [key]: text }, written.steps, catalogue)[key];
  }
  const entries = Object.entries(vary).map(([key, values]) => {
    return [key, values.map((value, index) => typed(key, value, texts[key]?.[index]))] as const;
  });
  return Object.fromEntries(entries);
}

async function recordsToReuse(folder: string): Promise<SweepRequest['reusable']> {
  if (!existsSync(absoluteLocation(folder)))
    throw new PlanError(`There is no run in ${folder} to reuse.`, 'Give the folder that a run was given as --out.');
  return (await Store.open()).putJson(await lastRecordsIn(folder), 'records');
}

export async function prepareSweep(sweep: SweepSpec, notify?: Notify): Promise<PreparedSweep> {
  const { vary: given, ensemble, concurrency, variedTexts = {}, reuse, ...spec } = sweep;
  const parsed = parseOrExplain(settingsSchema, { vary: given, ensemble, concurrency }, SETTINGS_SUBJECT);
  const opened = await openPlan(spec, notify);
  const { written, config, catalogue, checkOptions } = opened;
  const vary = withVariedTexts(parsed.vary, variedTexts, opened);
  const { layout, plans } = layOutSweep({ ...spec, plan: written, config, vary, ensemble }, catalogue, checkOptions);

  // The first variant stands for all in what they have in common: the folder, the worker and the list of steps.
  const first = await preparedRun(spec, opened, plans[0]!);
  const files = plans.flatMap((plan) => filesNamedBy(plan, catalogue));
  const name = `${first.request.name} sweep`;
  const request: LaunchRequest = {
    ...first.request,
    type: 'sweep',
    name,
    input: {
      ...first.request.input,
      vary,
      ensemble,
      concurrency,
      ...(reuse && { reusable: await recordsToReuse(reuse) }),
    },
    files: [...new Map(files.map((named) => [canonicalJson(named), named])).values()],
    hasChildren: true,
  };
  return { request, preview: (llmLabelOf) => sweepPreviewOf(name, layout, first.preview(llmLabelOf).data) };
}
