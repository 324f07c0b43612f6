/** A run's report once more, as a PDF. */
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { StepRequest } from '../../plan/protocol/messages';
import { errorWithHint } from '../../plan/results/result';
import { loadRegistry } from '../installation';
import { locationFrom } from '../local-files';

/** `request` is what the run's report step was called with. */
export async function reportAsPdf({ settings, step, input }: StepRequest): Promise<Uint8Array> {
  const reporter = (await loadRegistry()).agentNamed('ReportAgent');
  const given = { ...step.options, ...input, ...step.set };
  const logo = typeof given.logo === 'string' ? locationFrom(settings.baseDir, given.logo) : undefined;
  const outputDir = await mkdtemp(path.join(tmpdir(), 'mtflow-pdf-'));
  try {
    const asPdf: object = { ...given, logo, formats: ['pdf'] };
    const result = await reporter.execute(asPdf, { outputDir });
    if (result.error) throw new Error(errorWithHint(result));
    return await readFile(path.join(outputDir, 'report.pdf'));
  } finally {
    await rm(outputDir, { recursive: true });
  }
}
