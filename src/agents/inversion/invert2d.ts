import * as z from 'zod';
import { convergenceChart } from '../../figures/charts/convergence';
import { DataError } from '../../mt/data-error';
import type { Earth } from '../../mt/forward/section/earth';
import type { Simulation } from '../../mt/forward/section/simulator';
import { isAcceptableMisfit } from '../../mt/inversion/acceptable-misfit';
import { countSuspects, withAllowances } from '../../mt/inversion/data/allowances';
import { buildProfile } from '../../mt/inversion/data/build-profile';
import type { Inversion } from '../../mt/inversion/inversion';
import { allowedRmsOf } from '../../mt/inversion/misfit';
import { DataFit } from '../../mt/inversion/section/data-fit';
import { investigationDepthsM } from '../../mt/inversion/section/investigation';
import type { Inverter } from '../../mt/inversion/section/iterate';
import { krylovBytes, krylovRoom, type KrylovRoom } from '../../mt/inversion/section/krylov';
import { MEMBER_PULL_AT_DEPTH, memberProblem, membershipOf } from '../../mt/inversion/section/member';
import {
  countParameters,
  inversionOf,
  layOutSection,
  sectionProblem,
  shareAtBounds,
  stationsOffLevel,
  type SectionProblem,
} from '../../mt/inversion/section/problem';
import { Regularisation } from '../../mt/inversion/section/regularisation';
import { limitToPeriods } from '../../mt/survey/frequencies';
import { isArtifact } from '../../plan/results/artifact';
import { anySerious, warnOf } from '../decks/deck';
import { count, figurePaths, inversion } from '../fields';
import { BaseAgent } from '../framework/base-agent';
import type { AgentContext } from '../framework/context';
import { saveAllowances, saveDownWeighted, saveSupport, warnOfLevels } from './section/allowed-for';
import { bodyTestRow, testBodies } from './section/body-tests';
import { invert2dInput as input, type Invert2DInput } from './section/invert2d-input';
import { openKernels } from './section/kernel-file';
import { measuredShifts } from './section/measured-shifts';
import { withSimulator } from './section/threads';
import { STOP_REASONS, stopReasonOf, whyUnfitted } from './section/verdict';
import { saveSolvedShifts } from './solved-shifts';
import { invert2d } from './solvers/invert2d';
import { solve } from './solvers/solve';

const output = z.object({
  inversion,
  rms: z.number().describe('The plain one, over all data, of the iteration delivered.'),
  rmsWithAllowances: z.number().describe('The same, with the allowances added to the errors.'),
  startRms: z.number(),
  roughness: z.number(),
  iterations: count,
  converged: z.boolean().describe('Whether the misfit came within a tenth of the target.'),
  stopReason: z.enum(STOP_REASONS),
  history: z.array(
    z.object({ iteration: count, rms: z.number(), roughness: z.number(), weight: z.number().nullable() }),
  ),
  nData: count,
  nParameters: count,
  nDownWeighted: count,
  nAllowedFor: count.describe('The data whose errors an allowance made half as large again, or more.'),
  nSuspect: count.describe('The data that count for less because QC suspects them.'),
  offLevelStations: z
    .array(z.string())
    .describe('Those whose resistivities no plausible static shift brings to the model.'),
  strike: z.number(),
  bodyTests: z.array(bodyTestRow).optional().describe('One for each of testBodies.'),
  figurePaths,
});

const SMALLER_MESH = 'Lower cellsPerSpacing, raise layerGrowth or firstLayerM, thin the periods, or split the line.';

async function knownModel(given: Invert2DInput['priorModel'], context: AgentContext) {
  return isArtifact(given) ? context.read<Inversion>(given) : (given as Earth | undefined);
}

function inverterFor(
  problem: SectionProblem,
  simulator: Simulation,
  room: KrylovRoom,
  options: Invert2DInput,
): Inverter {
  const pullAtDepth = problem.member ? MEMBER_PULL_AT_DEPTH : 0;
  return {
    fit: new DataFit(simulator, problem.data, problem.parameters),
    regularisation: new Regularisation(problem.mesh, { ...options, pullAtDepth }, problem.parameters),
    room,
    targetRms: options.targetRms,
    robust: options.robust,
  };
}

/** Runs the iterations, and gives the one to deliver as an inversion with its depths of investigation. */
async function invert(problem: SectionProblem, inverter: Inverter, options: Invert2DInput, context: AgentContext) {
  const { iterations } = await solve(invert2d, { ...problem, inverter }, options, context);
  const { deliverIteration = iterations.length - 1 } = options;
  const delivered = iterations[deliverIteration];
  if (!delivered) {
    throw new DataError(
      `There is no iteration ${deliverIteration}: the inversion ended after ${iterations.length - 1}.`,
      'Lower deliverIteration, and resume.',
    );
  }
  const found = inversionOf(problem, iterations.slice(0, deliverIteration + 1));
  await inverter.fit.evaluate(Float64Array.from(delivered.unknowns));
  const depthsM = await investigationDepthsM(inverter.fit, problem.mesh, allowedRmsOf(found.fit));
  const stations = found.stations.map((station, i) => ({ ...station, depthOfInvestigationM: depthsM[i]! }));
  const member = membershipOf(problem, delivered, options.targetRms);
  const offLevelStations = stationsOffLevel(problem, delivered);
  return {
    iterations,
    delivered,
    offLevelStations,
    inversion: { ...found, stations, member, targetRms: options.targetRms },
  };
}

function methodOf(
  { boundaries, robust, freeStatics, member, allowances, shiftFactors }: Invert2DInput,
  isValidated: boolean,
): string {
  return [
    "The section is found by Occam's inversion (Constable, Parker and Constable 1987, Geophysics 52, 289), with finite elements and adjoint sensitivities.",
    boundaries === 'sharp' ? 'Roughness is measured as total variation, which allows sharp boundaries.' : '',
    allowances
      ? 'Data count for less where their phase tensors and tippers depart from those of a 2-D earth, TE more so than TM (Wannamaker, Hohmann and Ward 1984, Geophysics 49, 1517), and where quality control suspects them.'
      : '',
    isValidated ? 'The smoothing is the greatest that best predicts every fourth station when that is left out.' : '',
    freeStatics ? 'Static shifts are solved for with the model.' : '',
    shiftFactors ? 'The static shifts that the user measured are held at their values.' : '',
    member ? 'As a member of an ensemble it has random weights on the data, and a reference model of its own.' : '',
    robust ? 'Outliers have Huber weights.' : '',
    "The depth of investigation is where halving the resistivity of all that lies below would just show in the nearest stations' data (after Christiansen and Auken 2012, Geophysics 77, WB171).",
  ]
    .filter(Boolean)
    .join(' ');
}

export class Invert2DAgent extends BaseAgent<typeof input, typeof output> {
  override readonly name = 'Invert2DAgent';
  override readonly description =
    'Inverts a line for a 2-D section, with topography and static shifts. It needs no solver.';
  override readonly isSolver = true;
  override readonly fileInputs = { shiftFactors: 'table' } as const;
  override readonly checkpointIgnores = [
    'input:maxIterations',
    'input:deliverIteration',
    'input:testBodies',
    'input:threads',
    'model',
    'png',
  ];
  override readonly wiring = {
    step: 'invert',
    requires: { sites: 'survey' },
    uses: { strike: 'strike' },
    produces: { inversion: 'inversion' },
  };
  readonly input = input;
  readonly output = output;

  async run(options: Invert2DInput, context: AgentContext) {
    const { targetRms, threads } = options;
    const survey = limitToPeriods(await context.readSurvey(options.sites), options.periodRange);
    const { profile: stated, concerns: dataConcerns } = buildProfile(survey, {
      ...options,
      keepsAnomalousPhases: true,
    });
    const profile = options.allowances ? withAllowances(stated, survey) : stated;
    const measured = await measuredShifts(survey, profile.strikeDeg, options, context);
    const layout = layOutSection(profile, options);
    const startingModel = await knownModel(options.startingModel, context);
    const priorModel = await knownModel(options.priorModel, context);
    const plain = sectionProblem(layout, { ...options, startingModel, priorModel, measuredShifts: measured });
    const problem = options.member ? memberProblem(plain, options.member, options.priorWeight) : plain;
    const nUnknowns = problem.start.length;
    const work = { ...layout, threads, ownBytes: krylovBytes(nUnknowns), hint: SMALLER_MESH };
    const { iterations, delivered, inversion, offLevelStations, bodyTests, nParameters, atBounds } =
      await withSimulator(work, context, async (simulator) => {
        // The tests of bodies have the same unknowns, and so can use the same room.
        const room = krylovRoom(openKernels(work.ownBytes), nUnknowns);
        const found = await invert(problem, inverterFor(problem, simulator, room, options), options, context);
        const finished = {
          ...found,
          problem,
          inverterFor: (other: SectionProblem) => inverterFor(other, simulator, room, options),
        };
        const bodyTests = await testBodies(finished, options, context);
        return {
          ...found,
          bodyTests,
          nParameters: countParameters(problem),
          atBounds: shareAtBounds(problem, found.delivered),
        };
      });

    const concerns = [...dataConcerns, ...layout.concerns];
    warnOfLevels(context, offLevelStations);
    warnOf(context, concerns);
    const history = iterations.map(({ iteration, rms, roughness, weight }) => ({ iteration, rms, roughness, weight }));
    context.saveFigure(convergenceChart(history, targetRms));
    context.saveTable('iterations', ['iteration', 'rms', 'roughness', 'weight'], history);
    saveSolvedShifts(context, inversion);
    const nDownWeighted = saveDownWeighted(context, inversion, options);
    const nAllowedFor = saveAllowances(context, inversion);
    const rmsWithAllowances = allowedRmsOf(inversion.fit);
    if (delivered.support) saveSupport(context, delivered.support);
    context.cite(methodOf(options, delivered.support !== undefined));

    const last = iterations.at(-1)!;
    const { rms, roughness } = delivered;
    const { member } = inversion;
    const resamplingAdds = member ? rms - member.comparableRms : 0;
    const stopReason = stopReasonOf({ ...last, rms: last.rms - resamplingAdds }, targetRms);
    const converged = isAcceptableMisfit(rms - resamplingAdds, targetRms);
    if (!converged) {
      const shortfall = {
        nDownWeighted,
        nAllowedFor,
        rmsWithAllowances,
        support: delivered.support,
        shareAtBounds: atBounds,
      };
      const why =
        delivered === last
          ? whyUnfitted(stopReason, inversion, shortfall)
          : `iteration ${delivered.iteration} was asked for.`;
      context.warn(`The misfit of ${rms.toFixed(2)} is above the target of ${targetRms}: ${why}`);
    }
    const startRms = iterations[0]!.rms;
    const nData = profile.data.length;
    const verdicts = bodyTests?.map(({ body, meaning }) => ` Test of ${body}: ${meaning}`).join('') ?? '';
    const asMember = member
      ? ` As member ${member.number} it compares with a plain run at ${member.comparableRms.toFixed(2)}.`
      : '';
    return {
      summary: `Took the RMS of ${nData} data from ${startRms.toFixed(2)} to ${rms.toFixed(2)} in ${delivered.iteration} iterations, with ${nParameters} parameters.${asMember}${verdicts}`,
      data: {
        inversion: await context.save('inversion', { ...inversion, concerns }),
        rms,
        rmsWithAllowances,
        startRms,
        roughness,
        iterations: last.iteration,
        converged,
        stopReason,
        history,
        nData,
        nParameters,
        nDownWeighted,
        nAllowedFor,
        nSuspect: options.allowances ? countSuspects(profile, survey) : 0,
        offLevelStations,
        strike: profile.strikeDeg,
        ...(bodyTests && { bodyTests }),
      },
      needsReview: !converged || anySerious(concerns) || offLevelStations.length > 0,
    };
  }
}
