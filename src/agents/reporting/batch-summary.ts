import path from 'node:path';
import * as z from 'zod';
import { counted } from '../../formats/text/messages';
import { artifactSchema } from '../../plan/definition/schema';
import type { SurveyOutcome } from '../../plan/protocol/messages';
import { statusOf, tallyOf } from '../../plan/results/child-result';
import { batchReport } from '../../report/batch-report';
import { renderHtml } from '../../report/render/html';
import { figurePaths } from '../fields';
import { BaseAgent } from '../framework/base-agent';
import type { AgentContext } from '../framework/context';
import { writeJointReport } from './joint-report';

const surveys = z.array(z.custom<SurveyOutcome>());
const input = z.object({
  title: z.string(),
  surveys,
  /** For each survey. A batch that an earlier release began gives none. */
  records: z.array(artifactSchema('records').nullable()).default([]),
});
const output = z.object({ surveys, files: z.array(z.string()), figurePaths });

const COLUMNS = ['survey', 'status', 'stepsRun', 'stepsReused', 'elapsedSeconds', 'costEstimateUsd', 'note'] as const;

/** A batch's last step: one table, one page, and one report on the sections. */
export class BatchSummaryAgent extends BaseAgent<typeof input, typeof output> {
  override readonly name = 'BatchSummaryAgent';
  readonly input = input;
  readonly output = output;

  async run({ title, surveys, records }: z.output<typeof input>, context: AgentContext) {
    const rows = surveys.map((survey) => ({ ...survey, status: statusOf(survey) }));
    const summary = `${counted(surveys.length, 'survey')}: ${tallyOf(surveys)}.`;
    const recorded = surveys.map(({ survey }, i) => ({ name: survey, records: records[i] ?? null }));
    const reports = await writeJointReport(recorded, context);
    const files = [
      context.writeFile(
        'summary.html',
        renderHtml(
          batchReport(
            title,
            summary,
            surveys,
            reports.map((file) => path.basename(file)),
          ),
        ),
      ),
      context.saveTable('summary', COLUMNS, rows),
      ...reports,
    ];
    return { summary, data: { surveys, files }, needsReview: surveys.some(({ status }) => status !== 'success') };
  }
}
