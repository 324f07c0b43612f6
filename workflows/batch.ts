import { configOfSurvey, type Batch } from '../src/plan/protocol/messages';
import type { BatchRequest } from '../src/plan/protocol/requests';
import type { Preview } from '../src/plan/results/preview';
import type { AgentResult } from '../src/plan/results/result';
import { bookkeeping } from './run/activities';
import type { ChildRun } from './run/children';
import { RunControls } from './run/controls';
import { failIfRefused } from './run/failures';
import { runSurveys } from './surveys';

/** Each child gets its own path and output folder, and of the uploads its own survey and the tables that all share. */
function childrenOf(batch: Batch): ChildRun[] {
  const { child, surveys } = batch;
  const surveyKeys = new Set(surveys.map(({ path }) => JSON.stringify(path)));
  const sharedUploads = Object.entries(child.uploads ?? {}).filter(([key]) => !surveyKeys.has(key));

  function uploadsFor(path: string): typeof child.uploads {
    if (!child.uploads) return undefined;
    const uploads = Object.fromEntries(sharedUploads);
    const key = JSON.stringify(path);
    if (child.uploads[key]) uploads[key] = child.uploads[key];
    return uploads;
  }

  return surveys.map((survey) => {
    const request = { ...child, uploads: uploadsFor(survey.path), config: configOfSurvey(batch, survey) };
    return { name: survey.name, type: 'coordinate', request };
  });
}

/** Runs one plan on many surveys. */
export async function batch(request: BatchRequest): Promise<AgentResult | Preview> {
  const controls = new RunControls();
  const checked = await failIfRefused(bookkeeping.beginBatch(request));
  return runSurveys(checked, controls, childrenOf(checked), checked.concurrency);
}
