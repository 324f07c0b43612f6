import { sum } from 'd3-array';
import { readFileSync } from 'node:fs';
import * as z from 'zod';
import { version } from '../../../package.json';
import { drawFigure } from '../../figures/figure';
import { counted, listed } from '../../formats/text/messages';
import { checkFormatVersion } from '../../plan/definition/limits';
import { artifactSchema } from '../../plan/definition/schema';
import { PlanError } from '../../plan/plan-error';
import type { Provenance } from '../../plan/results/provenance';
import type { AgentResult } from '../../plan/results/result';
import type { Document } from '../../report/document';
import { renderHtml } from '../../report/render/html';
import { renderMarkdown } from '../../report/render/markdown';
import { filesToEmbed, inputFileRows, type ReportedStep } from '../../report/run/reported-step';
import { composeReport } from '../../report/run/run-report';
import type { Store } from '../../store/artifacts/store';
import { packageFile } from '../../store/locations';
import { listOf } from '../fields';
import { BaseAgent } from '../framework/base-agent';
import type { AgentContext } from '../framework/context';
import { loadFigures } from '../framework/stored-figures';
import { readLogo } from './logo';

const result = z.looseObject({
  status: z.enum(['success', 'needs_review', 'failed']),
  summary: z.string(),
  data: z.record(z.string(), z.unknown()),
  warnings: z.array(z.string()),
  provenance: artifactSchema('provenance').optional(),
});

const line = z.string().min(1).max(200);

const input = z.object({
  results: z.record(z.string(), result).describe('Results by step: "${{ steps }}".'),
  formats: listOf(['html', 'md', 'markdown', 'pdf']).default(['html', 'md']).describe('md and markdown are the same.'),
  title: line.default('Magnetotelluric survey report'),
  client: line.optional().describe('For whom the report is.'),
  author: line.optional(),
  date: line.optional().describe('As it is to be printed. There is none unless it is given.'),
  logo: z.string().min(1).optional().describe('A PNG, JPEG or SVG file.'),
  text: z.string().max(20_000).optional().describe('Your own introduction. A blank line ends a paragraph.'),
  folders: z
    .record(z.string(), z.string())
    .optional()
    .describe("For steps of other runs: where each one's files are, from this run's output folder."),
});

const output = z.object({ files: z.array(z.string()) });

export async function loadStep(store: Store, name: string, result: AgentResult): Promise<ReportedStep> {
  if (!result.provenance) return { name, result, provenance: null, figures: new Map() };
  const provenance = await store.getJson<Provenance>(result.provenance);
  checkFormatVersion(provenance.formatVersion, `The record of step '${name}'`);
  const files = filesToEmbed(result, provenance);
  const figures = await loadFigures(store, provenance, files);
  return { name, result, provenance, figures: new Map(files.map((file, i) => [file, figures[i]!])) };
}

function writeMarkdown(document: Document, context: AgentContext): string {
  const ownPictures = document.blocks.filter((block) => block.kind === 'beside').map(({ picture }) => picture);
  for (const { href, figure } of ownPictures) context.writeFile(href!, drawFigure(figure));
  return context.writeFile('report.md', renderMarkdown(document));
}

/** The library that lays it out is large, and is loaded only now. */
async function writePdf(document: Document, context: AgentContext): Promise<string> {
  if (process.features.require_module === undefined) {
    throw new PlanError(`A PDF needs Node 20.19 or later, and this is ${process.version}.`, 'Update Node.');
  }
  const { renderPdf } = await import('../../report/render/pdf/pdf');
  const pathOf = (file: string) => packageFile('dist', 'fonts', file);
  const { bytes, unprintable } = await renderPdf(document, { pathOf, read: (file) => readFileSync(pathOf(file)) });
  if (unprintable.length > 0) context.warn(`The PDF has no font for ${listed(unprintable)}, and shows a box instead.`);
  return context.writeFile('report.pdf', bytes);
}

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

  async run({ results, formats, folders, ...settings }: z.output<typeof input>, context: AgentContext) {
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
      workflowId: context.workflowId,
      mtflowVersion: version,
    });

    const files: string[] = [];
    if (formats.includes('html')) files.push(context.writeFile('report.html', renderHtml(document)));
    if (formats.includes('md') || formats.includes('markdown')) {
      files.push(writeMarkdown(document, context));
    }
    if (formats.includes('pdf')) files.push(await writePdf(document, context));
    context.saveTable('inputs', ['step', 'name', 'sha256'], inputFileRows(steps));
    const nFigures = sum(steps, ({ figures }) => figures.size);
    return {
      summary: `Wrote a report of ${counted(steps.length, 'step')} with ${counted(nFigures, 'figure')}.`,
      data: { files },
    };
  }
}
