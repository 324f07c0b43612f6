import { sum } from 'd3-array';
import { imageSize } from 'image-size';
import * as z from 'zod';
import { version } from '../../../package.json';
import type { SourceFile } from '../../formats/source-file';
import { counted } from '../../formats/text/messages';
import { chosenValues } from '../../plan/assistant/skills';
import { artifactSchema } from '../../plan/definition/schema';
import { PlanError } from '../../plan/plan-error';
import type { AgentResult } from '../../plan/results/result';
import type { Logo } from '../../report/document';
import { inputFileRows, type ReportedStep } from '../../report/run/reported-step';
import { composeReport } from '../../report/run/run-report';
import { listMatching, listOf } from '../fields';
import { BaseAgent } from '../framework/base-agent';
import type { AgentContext } from '../framework/context';
import { loadStep } from './load-step';
import { writeDocument } from './write-document';

const result = z.looseObject({
  status: z.enum(['success', 'needs_review', 'failed']),
  summary: z.string(),
  data: z.record(z.string(), z.unknown()),
  warnings: z.array(z.string()),
  provenance: artifactSchema('provenance').optional(),
});

const line = z.string().min(1).max(200);

export const reportSettings = z.object({
  formats: listOf(['html', 'md', 'markdown', 'pdf']).default(['html', 'md']).describe('md and markdown are the same.'),
  title: line.default('Magnetotelluric survey report'),
  client: line.optional().describe('For whom the report is.'),
  author: line.optional(),
  date: line.optional().describe('As it is to be printed. There is none unless it is given.'),
});

const input = z.object({
  results: z.record(z.string(), result).describe('Results by step: "${{ steps }}".'),
  ...reportSettings.shape,
  logo: z.string().min(1).optional().describe('A PNG, JPEG or SVG file.'),
  text: z.string().max(20_000).optional().describe('Your own introduction. A blank line ends a paragraph.'),
  fields: listMatching(z.string().min(1))
    .optional()
    .describe("Values of the steps' data to list, as KEY or STEP.KEY, such as invert.rms."),
  folders: z
    .record(z.string(), z.string())
    .optional()
    .describe("For steps of other runs: where each one's files are, from this run's output folder."),
});

const output = z.object({ files: z.array(z.string()) });

function withFolder(step: ReportedStep, folder: string | undefined): ReportedStep {
  return folder && step.provenance ? { ...step, provenance: { ...step.provenance, folder } } : step;
}

export class ReportAgent extends BaseAgent<typeof input, typeof output> {
  override readonly name = 'ReportAgent';
  override readonly description = 'Writes a report for a client, as HTML, Markdown or PDF.';
  override readonly fileInputs = { logo: 'table' } as const;
  override readonly wiring = { step: 'report', requires: { results: 'results' }, produces: { report: 'files' } };
  readonly input = input;
  readonly output = output;

  async run({ results, formats, folders, fields = [], ...settings }: z.output<typeof input>, context: AgentContext) {
    const [logoFile] = context.inputFiles('logo');
    const logo = logoFile && (await readLogo(logoFile));
    // One step at a time, since the data of each one's figures may be large.
    const steps: ReportedStep[] = [];
    for (const [name, result] of Object.entries(results)) {
      const step = await loadStep(context.store, name, result as unknown as AgentResult);
      steps.push(withFolder(step, folders?.[name]));
    }
    const document = composeReport({
      ...settings,
      logo,
      steps,
      values: chosenValues(fields, results),
      workflowId: context.workflowId,
      mtflowVersion: version,
    });

    const files = await writeDocument(document, formats, context);
    context.saveTable('inputs', ['step', 'name', 'sha256'], inputFileRows(steps));
    const nFigures = sum(steps, ({ figures }) => figures.size);
    return {
      summary: `Wrote a report of ${counted(steps.length, 'step')} with ${counted(nFigures, 'figure')}.`,
      data: { files },
    };
  }
}

const MEDIA_TYPES: Record<string, Logo['mediaType']> = { png: 'image/png', jpg: 'image/jpeg', svg: 'image/svg+xml' };

/** It is embedded in each format of the report. */
const MAX_BYTES = 5_000_000;

const HINT = 'Save it as PNG, JPEG or SVG.';

function typeOf(name: string, bytes: Uint8Array): string {
  try {
    return imageSize(bytes).type ?? '';
  } catch (error) {
    throw new PlanError(`The logo ${name} is no picture that can be read: ${(error as Error).message}.`, HINT);
  }
}

async function readLogo(file: SourceFile): Promise<Logo> {
  if (file.size > MAX_BYTES) {
    throw new PlanError(`The logo ${file.name} is larger than ${MAX_BYTES / 1e6} MB.`, 'Save a smaller copy.');
  }
  const bytes = await file.read();
  const type = typeOf(file.name, bytes);
  const mediaType = MEDIA_TYPES[type];
  if (!mediaType) throw new PlanError(`The logo ${file.name} is a picture of type ${type}.`, HINT);
  return { mediaType, bytes };
}
