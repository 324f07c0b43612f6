import { statSync } from 'node:fs';
import path from 'node:path';
import { prepareRun } from '../../../client/prepare/run';
import type { PlanInput } from '../../../plan/definition/schema';
import { parseSettings, settingTexts } from '../../../plan/definition/settings';
import { launchAndShow } from '../../follow-run';
import { printNotice } from '../../output/terminal';
import type { RunFlags } from '../../run-flags';

type ShowFlags = Pick<RunFlags, 'out' | 'set' | 'png' | 'json' | 'strict'> & { data?: string };

/** A model's file is read with the others of its folder, which hold its mesh, its data and its response. */
function showPlan(given: string, dataFile?: string): PlanInput {
  const isFile = statSync(given, { throwIfNoEntry: false })?.isFile();
  const model = isFile ? { path: path.dirname(given), modelFile: path.basename(given) } : { path: given };
  const title = path.basename(path.resolve(given));
  return {
    name: 'show',
    steps: [
      { name: 'evaluate', agent: 'InversionEvaluationAgent', input: {}, options: { ...model, dataFile } },
      { name: 'report', agent: 'ReportAgent', input: { results: '${{ steps }}' }, options: { title } },
    ],
  };
}

export default async function show(given: string, flags: ShowFlags): Promise<number> {
  const plan = showPlan(given, flags.data);
  const settings = { config: parseSettings(flags.set), typedTexts: settingTexts(flags.set) };
  const { request } = await prepareRun({ plan, outputDir: flags.out, png: flags.png, ...settings }, printNotice);
  return launchAndShow(request, flags);
}
