import { checkedPlan } from '../../plan/definition/check';
import { staticInput } from '../../plan/definition/configure';
import type { NamedFiles } from '../../plan/definition/description';
import { PlanError } from '../../plan/plan-error';
import type { Batch } from '../../plan/protocol/messages';
import { surveyNames } from '../../plan/protocol/naming';
import { batchPreviewOf, type BatchPreview } from '../../plan/results/batch-preview';
import type { Notify } from '../installation';
import type { LaunchRequest } from '../launch/request';
import { openPlan, prepareRun, type LlmLabelOf, type RunSpec } from './run';

/** A path, or one with the name of its folder and settings of its own. */
export type BatchSurvey = string | Batch['surveys'][number];

export interface BatchSpec extends RunSpec {
  surveys: readonly BatchSurvey[];
  concurrency?: number;
}

/** The step that reads the plan's survey, and what it is given. */
export async function loadingStepOf(spec: RunSpec): Promise<{ name: string; input: Record<string, unknown> }> {
  const { written, config, catalogue, checkOptions } = await openPlan(spec);
  const plan = checkedPlan({ ...spec, config, plan: written }, catalogue, checkOptions);
  const step = plan.steps.find(({ agent }) => agent === 'MTLoaderAgent');
  if (step) return { name: step.name, input: staticInput(step, plan.config, catalogue.describe(step)!) };
  throw new PlanError(`The plan '${plan.name}' reads no survey.`, 'Begin it with a step of MTLoaderAgent.');
}

export interface PreparedBatch {
  request: LaunchRequest;
  /** Made without a server, so without what a resume would do. */
  preview(llmLabelOf: LlmLabelOf): BatchPreview;
}

export async function prepareBatch(
  { surveys, concurrency, ...spec }: BatchSpec,
  notify?: Notify,
): Promise<PreparedBatch> {
  const paths = surveys.map((survey) => (typeof survey === 'string' ? survey : survey.path));
  // The plan is checked with the first survey, which then makes way for them all.
  const [firstPath] = paths;
  const ofFirst = await prepareRun({ ...spec, config: { ...spec.config, path: firstPath } }, notify);
  const first = ofFirst.request;
  const config = { ...first.input.config };
  delete config.path;
  const sharedFiles = first.files.filter(({ value }) => value !== firstPath);
  const surveyFiles = [...new Set(paths)].map((value): NamedFiles => ({ value, kind: 'survey' }));

  const names = surveyNames(paths);
  const namedSurveys = surveys.map((survey, index) =>
    typeof survey === 'string' ? { name: names[index]!, path: survey } : survey,
  );
  const request: LaunchRequest = {
    ...first,
    type: 'batch',
    name: `${first.name} batch`,
    input: { ...first.input, config, concurrency, surveys: namedSurveys },
    files: [...sharedFiles, ...surveyFiles],
    hasChildren: true,
  };
  return {
    request,
    preview: (llmLabelOf) => batchPreviewOf(request.name, namedSurveys, ofFirst.preview(llmLabelOf).data),
  };
}
