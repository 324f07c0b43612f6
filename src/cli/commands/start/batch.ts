import { prepareBatch } from '../../../client/prepare/batch';
import { previewNeedsNoServer } from '../../../client/prepare/run';
import { launchAndShow } from '../../follow-run';
import { linesIn } from '../../lines';
import { printPreview } from '../../output/results';
import { printNotice } from '../../output/terminal';
import { planFrom } from '../../plan-source';
import { specOf, type RunFlags } from '../../run-flags';
import { previewOf } from './run';

interface BatchFlags extends RunFlags {
  concurrency?: number;
  lines?: boolean;
}

export default async function batch(source: string, paths: string[], flags: BatchFlags): Promise<number> {
  const spec = specOf(flags);
  const plan = await planFrom(source, spec.plugins);
  const surveys = flags.lines ? await linesIn(paths, { ...spec, ...plan }) : paths;
  const prepared = await prepareBatch({ ...spec, ...plan, surveys, concurrency: flags.concurrency }, printNotice);
  if (previewNeedsNoServer(spec, prepared)) return printPreview(previewOf(prepared, flags), flags);
  return launchAndShow(prepared.request, flags);
}
