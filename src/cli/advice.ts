/** The command to run next, where a finished run shows that another would suit its data better. */
import path from 'node:path';
import { shellWord } from '../client/shell-word';
import type { RunResult } from '../plan/results/result';
import { shows3D } from '../report/run/facts';
import type { RunFlags } from './run-flags';

const SECTION_AGENTS = ['Invert2DAgent', 'Occam2DAgent', 'Mare2DEMAgent'];

/** Settings that say what the data are. A 3-D model takes all lines, and has settings of its own. */
const OF_THE_DATA =
  /^(path=|periodRange=|coordinates=|boreholes=|horizons=|qc\.|invert\.tem=|load\.(?!line=|profile[=.]))/;

export interface FinishedRun {
  agents: readonly string[];
  surveyPaths: readonly string[];
  flags: RunFlags;
}

export function adviceAfter(result: RunResult, { agents, surveyPaths, flags }: FinishedRun): string | undefined {
  const is3D = Object.values(result.data).some(({ data }) => shows3D(data));
  const settings = (flags.set ?? []).filter((setting) => OF_THE_DATA.test(setting));
  const namesSurvey = surveyPaths.length > 0 || settings.some((setting) => setting.startsWith('path='));
  if (!is3D || !agents.some((agent) => SECTION_AGENTS.includes(agent))) return undefined;

  const out = `${path.normalize(flags.out ?? 'out').replace(/[\\/]$/, '')}-3d`;
  const words = [
    ...['mtflow', 'run', 'invert3d'],
    ...(namesSurvey ? surveyPaths : ['SURVEY']),
    ...settings.flatMap((setting) => ['--set', setting]),
    ...['--out', out],
  ];
  return `These data are 3-D. For a 3-D model of them: ${words.map(shellWord).join(' ')}`;
}
