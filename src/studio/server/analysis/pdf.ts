/** A run's report once more, as a PDF. */
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { locationFrom } from '../../../client/local-files';
import type { StepRequest } from '../../../plan/protocol/messages';
import { errorWithHint } from '../../../plan/results/result';

/** `request` is what the run's report step was called with. */
export async function pdf({ settings, step, input }: StepRequest): Promise<Uint8Array> {
  const { ReportAgent } = await import('../../../agents/reporting/report');
  const given = { ...step.options, ...input, ...step.set };
  const logo = typeof given.logo === 'string' ? locationFrom(settings.baseDir, given.logo) : undefined;
  const outputDir = await mkdtemp(path.join(tmpdir(), 'mtflow-pdf-'));
  try {
    const result = await new ReportAgent().execute({ ...given, logo, formats: ['pdf'] } as never, { outputDir });
    if (result.error) throw new Error(errorWithHint(result));
    return await readFile(path.join(outputDir, 'report.pdf'));
  } finally {
    await rm(outputDir, { recursive: true });
  }
}
