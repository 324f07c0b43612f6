/** `batch --lines`: one survey as a batch of its lines. */
import { localFiles } from '../client/local-files';
import { loadingStepOf, type BatchSurvey } from '../client/prepare/batch';
import type { RunSpec } from '../client/prepare/run';
import { listed } from '../mt/finding';
import { layoutOf } from '../mt/geometry/layout';
import { findLines, noLinesError } from '../mt/geometry/lines';
import { PlanError } from '../plan/plan-error';
import { readLocalSurvey } from './local-survey';
import { printNotice } from './output/terminal';

/** The files are read here only to count the lines. Each run finds its own again, from the files that it is given. */
export async function linesIn(paths: readonly string[], spec: RunSpec): Promise<BatchSurvey[]> {
  const [path, ...others] = paths;
  if (path === undefined || others.length > 0) {
    throw new PlanError('--lines takes one survey.', 'Give the folder that holds all the lines, or a glob in quotes.');
  }
  const step = await loadingStepOf({ ...spec, config: { ...spec.config, path } });
  if (step.input.profile || step.input.line) {
    throw new PlanError('--lines chooses the lines itself.', `Leave out ${step.name}.profile and ${step.name}.line.`);
  }
  const { stations } = await readLocalSurvey(await localFiles([path]), step.input);
  const lines = findLines(layoutOf(stations)).map((line) => line.map(({ station }) => station.name));
  if (lines.length === 0) throw noLinesError();

  for (const [i, names] of lines.entries()) {
    printNotice(`line-${i + 1}: ${names.length} stations, from ${names[0]} to ${names.at(-1)}`);
  }
  const onLines = new Set(lines.flat());
  const leftOut = stations.map(({ name }) => name).filter((name) => !onLines.has(name));
  if (leftOut.length > 0) printNotice(`On no line, and so left out: ${listed(leftOut)}.`);
  return lines.map((_, i) => ({ name: `line-${i + 1}`, path, config: { [`${step.name}.line`]: i + 1 } }));
}
