/** Writes a report in each format that is asked for. */
import { readFileSync } from 'node:fs';
import { drawFigure } from '../../figures/figure';
import { note } from '../../mt/finding';
import { PlanError } from '../../plan/plan-error';
import type { Document } from '../../report/document';
import { renderHtml } from '../../report/render/html';
import { renderMarkdown } from '../../report/render/markdown';
import { packageFile } from '../../store/locations';
import type { AgentContext } from '../framework/context';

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
  if (unprintable.length > 0)
    context.report(
      note('no_font', 'The PDF has no font for {characters}, and shows a box instead.', { characters: unprintable }),
    );
  return context.writeFile('report.pdf', bytes);
}

/** Gives the files. */
export async function writeDocument(
  document: Document,
  formats: readonly string[],
  context: AgentContext,
): Promise<string[]> {
  const files: string[] = [];
  if (formats.includes('html')) files.push(context.writeFile('report.html', renderHtml(document)));
  if (formats.includes('md') || formats.includes('markdown')) files.push(writeMarkdown(document, context));
  if (formats.includes('pdf')) files.push(await writePdf(document, context));
  return files;
}
