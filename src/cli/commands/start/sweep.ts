import { previewNeedsNoServer } from '../../../client/prepare/run';
import { prepareSweep } from '../../../client/prepare/sweep';
import { launchAndShow } from '../../follow-run';
import { printPreview } from '../../output/results';
import { printNotice } from '../../output/terminal';
import { planFrom } from '../../plan-source';
import { specOf, type RunFlags } from '../../run-flags';
import { parseVariations } from '../../../plan/definition/settings';
import { configFor, previewOf, warnIfLlmLacksKey } from './run';

interface SweepFlags extends RunFlags {
  vary?: string[];
  ensemble?: number;
  concurrency?: number;
  reuse?: string;
}

export default async function sweep(source: string, surveyPaths: string[], flags: SweepFlags): Promise<number> {
  const spec = specOf(flags);
  const plan = await planFrom(source, spec.plugins);
  const config = { ...configFor(surveyPaths), ...spec.config };
  const settings = {
    ...parseVariations(flags.vary),
    ensemble: flags.ensemble,
    concurrency: flags.concurrency,
    reuse: flags.reuse,
  };
  const prepared = await prepareSweep({ ...spec, ...plan, ...settings, config }, printNotice);
  warnIfLlmLacksKey(flags);
  if (!flags.reuse && previewNeedsNoServer(spec, prepared)) return printPreview(previewOf(prepared, flags), flags);
  return launchAndShow(prepared.request, flags);
}
