/** From the inputs of a 3-D inversion to its layout, and what the user knows of the ground. */
import { readModemRun } from '../../../formats/solvers/modem/run';
import type { Inversion } from '../../../mt/model/inversion';
import { limitToPeriods } from '../../../mt/survey/frequencies';
import type { Survey } from '../../../mt/survey/station';
import { designVolume } from '../../../mt/volume/inverse/mesh/design';
import { layOutVolume, type VolumeLayout } from '../../../mt/volume/inverse/mesh/layout';
import type { ModelOptions } from '../../../mt/volume/inverse/problem';
import { PlanError } from '../../../plan/plan-error';
import { isArtifact } from '../../../plan/results/artifact';
import { componentsOf, seaOf, topographyOf } from '../../decks/array-fields';
import { inAxes } from '../../../mt/tensor/rotation';
import type { AgentContext } from '../../framework/context';
import { temShifts } from '../../sources/tem';
import { textsOf } from '../given-inversion';
import type { Invert3DInput } from './invert3d-input';
import { checkCells } from './threads';

export type Settings = Omit<Invert3DInput, 'sites'>;

type ModelKey = 'priorModel' | 'startingModel';

async function modelInFiles(key: ModelKey, context: AgentContext): Promise<Inversion | undefined> {
  const files = context.inputFiles(key);
  if (files.length === 0) return undefined;
  const found = readModemRun(await textsOf(files), { report: (finding) => context.report(finding) });
  if (found) return found;
  throw new PlanError(
    `${key} names no ModEM model.`,
    'Name its .rho or .ws file, and with it any .cov file that marks its sea and a data file that places it.',
  );
}

async function knownModel(given: Settings[ModelKey], context: AgentContext): Promise<ModelOptions[ModelKey]> {
  if (isArtifact(given)) return context.read<Inversion>(given);
  return typeof given === 'object' && 'layers' in given ? given : undefined;
}

/** `foreignModel` is the one that came as ModEM's files, if any did. */
async function modelOptionsOf(
  settings: Settings,
  context: AgentContext,
): Promise<ModelOptions & { foreignModel?: Inversion }> {
  const priorInFiles = await modelInFiles('priorModel', context);
  const startInFiles = await modelInFiles('startingModel', context);
  return {
    ...settings,
    priorModel: priorInFiles ?? (await knownModel(settings.priorModel, context)),
    startingModel: startInFiles ?? (await knownModel(settings.startingModel, context)),
    foreignModel: priorInFiles ?? startInFiles,
    origin: settings.origin && { latitude: settings.origin[0], longitude: settings.origin[1] },
  };
}

export async function prepare(
  whole: Survey,
  settings: Settings,
  context: AgentContext,
  { isEstimate = false } = {},
): Promise<{ layout: VolumeLayout; modelOptions: ModelOptions }> {
  const survey = limitToPeriods(whole, settings.periodRange);
  const modelOptions = await modelOptionsOf(settings, context);
  const options = {
    ...settings,
    foreignModel: modelOptions.foreignModel,
    origin: modelOptions.origin,
    components: componentsOf(settings),
    topography: (await topographyOf(settings, survey, context)) ?? ('auto' as const),
    sea: settings.sea === undefined ? ('auto' as const) : seaOf(settings.sea),
  };
  const design = designVolume(survey, options, checkCells);
  // The shifts change no mesh, so an estimate does without them.
  const measuredShifts = isEstimate
    ? undefined
    : await temShifts(survey, (station) => inAxes(station, design.sizes.rotationDeg), context);
  return { layout: layOutVolume(design, { ...settings, measuredShifts }), modelOptions };
}
