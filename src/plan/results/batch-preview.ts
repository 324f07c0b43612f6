/** What a batch will run. */
import { counted } from '../counted';
import type { Batch } from '../protocol/messages';
import { decisionOfRun, decisionText, previewOfSteps, type Preview, type PreviewStep } from './preview';
import { AgentResult } from './result';

export type PreviewSurvey = Pick<Batch['surveys'][number], 'name' | 'path'> &
  Pick<PreviewStep, 'action' | 'reason' | 'isTentative'>;

export type BatchPreview = AgentResult<Preview['data'] & { surveys: PreviewSurvey[] }>;

/** It starts from the first survey's preview. On a resume `predictions` has each survey's own steps, in their order. */
export function batchPreviewOf(
  name: string,
  given: Batch['surveys'],
  { steps, config: ofFirst }: Preview['data'],
  predictions: readonly PreviewStep[][] = [],
): BatchPreview {
  const surveys = given.map(({ name, path }, i) => ({ name, path, ...decisionOfRun(predictions[i] ?? []) }));
  const isOfOneSurvey = (key: string) => key === 'path' || key in (given[0]!.config ?? {});
  const config = Object.fromEntries(Object.entries(ofFirst).filter(([key]) => !isOfOneSurvey(key)));
  const lines = surveys.flatMap((survey) => [
    `  ${survey.name}: ${survey.path}`,
    ...(survey.action ? [`    ${decisionText(survey)}`] : []),
  ]);
  const { data } = previewOfSteps(name, { steps, config }, ['Surveys, each in a folder of its name:', ...lines]);
  const summary = `Batch preview: ${counted(surveys.length, 'survey')} of ${steps.length} steps.`;
  return AgentResult.success(summary, { ...data, surveys });
}
