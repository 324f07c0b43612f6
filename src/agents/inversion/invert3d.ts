import * as z from 'zod';
import { planMesh } from '../../figures/meshes/plan-mesh';
import { depthsBySensitivityM } from '../../mt/inversion/investigation';
import type { KrylovRoom } from '../../mt/inversion/search/krylov';
import { memberChoices, memberProblem, membershipOf } from '../../mt/inversion/priors/resampling';
import { allowedRmsOf } from '../../mt/model/fit';
import type { Survey } from '../../mt/survey/station';
import {
  investigatedVolume,
  volumeCellCentres,
  volumeInverter,
  volumeProblem,
  type VolumeProblem,
} from '../../mt/volume/inverse/problem';
import { regulariserBytes } from '../../mt/volume/inverse/regulariser';
import { volumeFit, volumeInversion } from '../../mt/volume/inverse/result';
import { PRODUCT_PRECISION, VolumeSimulation } from '../../mt/volume/inverse/simulation';
import { shapeOf } from '../../mt/volume/mesh/volume-mesh';
import { floorsOf } from '../decks/array-fields';
import { count, type ReportOf } from '../fields';
import { BaseAgent } from '../framework/base-agent';
import type { AgentContext } from '../framework/context';
import { WORKS } from '../framework/works';
import { planeWaveSurvey } from '../sources/plane-wave';
import { TEM_INPUT } from '../sources/tem';
import { bodyTestsOutput, testBodies, verdictsText } from './body-tests';
import { openKrylovRoom } from './krylov-room';
import { OVERLAY_INPUTS, readOverlays } from './presentation/model-overlays';
import type { Dimension, Starter } from './solvers/built-in';
import { iterate, type Inverting } from './solvers/iterations';
import { saveVerdict, verdictOutput } from './solvers/verdict';
import { invert3dInput as input, USUAL_PRIOR_WEIGHT, type Invert3DInput } from './volume/invert3d-input';
import { saveModemFiles } from './volume/modem-files';
import { prepare } from './volume/prepare';
import { saveSolvedDistortion } from './volume/solved-distortion';
import { demandsText, teamPlanFor } from './volume/threads';
import { openVolumeKernels } from './volume/volume-kernels';
import { withSimulator } from './volume/with-simulator';

const output = verdictOutput.extend({
  nx: count,
  ny: count,
  nz: count,
  files: z.array(z.string()).describe("The model and its response without distortion, as ModEM's files."),
  bodyTests: bodyTestsOutput,
});

const VOLUME: Dimension<VolumeProblem> = {
  name: 'invert3d',
  title: 'The built-in 3-D inversion',
  inversionOf: volumeInversion,
  fitOf: volumeFit,
  cellCentres: volumeCellCentres,
};

function asMember(plain: VolumeProblem, { member, priorWeight }: Invert3DInput): VolumeProblem {
  return memberProblem(plain, memberChoices(member!), {
    centres: volumeCellCentres(plain),
    spacingM: plain.spacingM,
    firmness: priorWeight / USUAL_PRIOR_WEIGHT,
  });
}

/** All the step's inversions share the simulation, and the room for their regularisers. */
function starterFor(
  { mesh }: VolumeProblem,
  simulation: VolumeSimulation,
  options: Invert3DInput,
): Starter<VolumeProblem> {
  const kernels = openVolumeKernels(regulariserBytes(mesh));
  const release = kernels.arena.mark();
  let krylov: KrylovRoom | undefined;
  return (problem, support) => {
    const nData = problem.data.length + (problem.constraints?.logged.length ?? 0);
    if (krylov?.length !== nData) krylov = openKrylovRoom(nData, PRODUCT_PRECISION);
    const inverter = volumeInverter(problem, { ...options, simulation, room: { kernels, krylov, release }, support });
    return { ...problem, inverter, robust: options.robust };
  };
}

/** Runs the iterations, and gives the one to deliver as an inversion with its depths of investigation. */
async function invert(inverting: Inverting<VolumeProblem>, options: Invert3DInput, context: AgentContext) {
  const { running: problem, iterations, delivered, found } = await iterate(inverting, options, context);
  const { mesh, parameters, array, inverter } = problem;
  const depthsM = await depthsBySensitivityM(inverter.misfit, investigatedVolume(problem), allowedRmsOf(found.fit));
  const stations = found.stations.map((station, i) => {
    const waterM = mesh.depthsM[problem.sites[i]!.nWetLayers]!;
    return { ...station, depthOfInvestigationM: Math.max(0, depthsM[i]! - waterM) };
  });
  const { targetRms } = options;
  const inversion = {
    ...found,
    stations,
    targetRms,
    member: membershipOf(problem, delivered, targetRms),
    errorFloors: floorsOf(array.data, options),
    findings: problem.findings,
  };
  return { problem, iterations, delivered, inversion, parameters };
}

function citeMethod(context: AgentContext, { freeDistortion }: Invert3DInput): void {
  context.cite(
    "The volume is found by Occam's inversion (Constable, Parker and Constable 1987, Geophysics 52, 289), with adjoint sensitivities, on a staggered grid whose layers follow the ground.",
    WORKS.constable1987,
  );
  context.cite(
    'Impedances are fitted by their direction and the logarithm of their size. Every RMS is of plain differences.',
  );
  if (!freeDistortion) return;
  context.cite(
    "Each station's galvanic distortion is a real matrix, which is solved for with the model (after Avdeeva et al. 2015, GJI 202, 464).",
    WORKS.avdeeva2015,
  );
}

export class Invert3DAgent extends BaseAgent<typeof input, typeof output> {
  override readonly name = 'Invert3DAgent';
  override readonly description =
    'Inverts an array or a line for a 3-D model, with topography, sea and galvanic distortion. It needs no solver.';
  override readonly isSolver = true;
  override readonly spreadsOverWorkers = true;
  override readonly fileInputs = {
    topography: 'grid',
    startingModel: 'folder',
    priorModel: 'folder',
    ...TEM_INPUT,
    ...OVERLAY_INPUTS,
  } as const;
  override readonly checkpointIgnores = [
    'input:maxIterations',
    'input:deliverIteration',
    'input:testBodies',
    'input:threads',
  ];
  override readonly wiring = {
    step: 'invert',
    requires: { sites: 'survey' },
    produces: { volume: 'inversion', inversion: 'inversion' },
  };
  override readonly inReport: ReportOf<typeof output> = {
    topic: 'model',
    title: 'The inversion',
    tells: ['bodyTests'],
  };
  readonly input = input;
  readonly output = output;

  override async estimate(given: Record<string, unknown>, survey: Survey, context: AgentContext): Promise<string> {
    const settings = input.omit({ sites: true }).parse(given);
    const { layout, modelOptions } = await prepare(survey, settings, context, { isEstimate: true });
    const plan = teamPlanFor(layout, settings.threads);
    return demandsText(volumeProblem(layout, modelOptions), plan);
  }

  async run(options: Invert3DInput, context: AgentContext) {
    const survey = await planeWaveSurvey(await context.readSurvey(options.sites), context);
    const { layout, modelOptions } = await prepare(survey, options, context);
    const plan = teamPlanFor(layout, options.threads);
    context.progress({ message: demandsText(layout, plan) });
    const overlays = await readOverlays(context, layout.array.stations);
    const plain = volumeProblem(layout, modelOptions);
    const problem = options.member ? asMember(plain, options) : plain;
    const { values, bodyTests, ...ended } = await withSimulator(plan, context, async (simulator) => {
      const simulation = new VolumeSimulation(simulator, problem.places, problem.parameters.reference.length);
      const inverting = { dimension: VOLUME, problem, start: starterFor(problem, simulation, options), overlays };
      const found = await invert(inverting, options, context);
      // A body's test puts another model in the simulation.
      const { values: ofDelivered } = simulation;
      return {
        ...found,
        values: ofDelivered,
        bodyTests: await testBodies({ ...inverting, ...found }, options, context),
      };
    });

    const { inversion } = ended;
    context.report(...layout.findings);
    citeMethod(context, options);
    const { summary, verdict } = saveVerdict(context, ended, options);
    const caption = `The mesh from above, with x at ${layout.sizes.rotationDeg}° east of north.`;
    context.saveFigure(planMesh(caption, layout.mesh, inversion.stations));
    saveSolvedDistortion(context, inversion, survey);
    const files = saveModemFiles(context, problem, inversion, values);
    const { nx, ny, nz } = shapeOf(layout.mesh);
    const data = { inversion: await context.save('inversion', inversion), ...verdict, nx, ny, nz, files };
    return { summary: summary + verdictsText(bodyTests), data: { ...data, ...(bodyTests && { bodyTests }) } };
  }
}
