import * as z from 'zod';
import { depthsBySensitivityM } from '../../mt/inversion/investigation';
import { krylovBytes } from '../../mt/inversion/search/krylov';
import { memberChoices, memberProblem, membershipOf } from '../../mt/inversion/priors/resampling';
import { allowedRmsOf } from '../../mt/model/fit';
import type { Inversion } from '../../mt/model/inversion';
import { countSuspects, withAllowances } from '../../mt/section/data/allowances';
import { buildLineData } from '../../mt/section/data/build-line-data';
import { usualSpacingM } from '../../mt/section/data/line-data';
import type { AnySimulator } from '../../mt/section/forward/simulator';
import { investigatedSection } from '../../mt/section/inverse/investigation';
import {
  SECTION,
  sectionInverter,
  layOutSection,
  sectionProblem,
  stationsOffLevel,
  withValuesOf,
  type SectionProblem,
} from '../../mt/section/inverse/problem';
import { sectionSimulation, SENSITIVITY_PRECISION } from '../../mt/section/inverse/simulation';
import type { Earth } from '../../mt/section/mesh/earth';
import { limitToPeriods } from '../../mt/survey/frequencies';
import type { Survey } from '../../mt/survey/station';
import { isArtifact } from '../../plan/results/artifact';
import { count, type ReportOf } from '../fields';
import { BaseAgent } from '../framework/base-agent';
import type { AgentContext } from '../framework/context';
import { WORKS } from '../framework/works';
import { planeWaveSurvey } from '../sources/plane-wave';
import { TEM_INPUT } from '../sources/tem';
import { bodyTestsOutput, testBodies, verdictsText } from './body-tests';
import { openKrylovRoom } from './krylov-room';
import { OVERLAY_INPUTS, readOverlays } from './presentation/model-overlays';
import { saveAllowances, warnOfLevels } from './section/allowed-for';
import { invert2dInput as input, USUAL_PRIOR_WEIGHT, type Invert2DInput } from './section/invert2d-input';
import { measuredShifts } from './section/measured-shifts';
import { withSimulator } from './section/threads';
import { saveSolvedShifts } from './presentation/solved-shifts';
import type { Starter } from './solvers/built-in';
import { iterate, type Inverting } from './solvers/iterations';
import { saveVerdict, verdictOutput } from './solvers/verdict';

const output = verdictOutput.extend({
  nSuspect: count.describe('The data that count for less because QC suspects them.'),
  offLevelStations: z
    .array(z.string())
    .describe('Those whose resistivities no plausible static shift brings to the model.'),
  strike: z.number(),
  bodyTests: bodyTestsOutput,
});

const SMALLER_MESH = 'Lower cellsPerSpacing, raise layerGrowth or firstLayerM, thin the periods, or split the line.';

async function knownModel(given: Invert2DInput['priorModel'], context: AgentContext) {
  return isArtifact(given) ? context.read<Inversion>(given) : (given as Earth | undefined);
}

const lineOf = (survey: Survey, options: Invert2DInput) =>
  buildLineData(survey, { ...options, keepsAnomalousPhases: true });

/** Its data are turned to a strike of its own. Its stations stay where they are, so that all members have one mesh. */
function asMember(plain: SectionProblem, survey: Survey, options: Invert2DInput): SectionProblem {
  const { strikeDeg, stations } = plain.lineData;
  const choices = memberChoices(options.member!, options.strikeUncertainty ?? 0);
  const turned = lineOf(survey, { ...options, strike: strikeDeg + choices.strikeOffsetDeg }).lineData;
  return memberProblem({ ...plain, ...withValuesOf(plain, turned) }, choices, {
    centres: SECTION.cellCentres(plain),
    spacingM: usualSpacingM(stations.map(({ offsetM }) => offsetM)),
    firmness: options.priorWeight / USUAL_PRIOR_WEIGHT,
  });
}

/** Gives what makes a problem ready to run. All the step's inversions share the simulator, and one Krylov basis. */
function starterFor(plain: SectionProblem, simulator: AnySimulator, options: Invert2DInput): Starter<SectionProblem> {
  const simulation = sectionSimulation(simulator, plain);
  const room = openKrylovRoom(plain.start.length, SENSITIVITY_PRECISION);
  return (problem, support) => {
    const inverter = sectionInverter(problem, { ...options, simulation, room, support });
    return { ...problem, inverter, robust: options.robust };
  };
}

/** Runs the iterations, and gives the one to deliver as an inversion with its depths of investigation. */
async function invert(inverting: Inverting<SectionProblem>, options: Invert2DInput, context: AgentContext) {
  const { running: problem, iterations, delivered, found } = await iterate(inverting, options, context);
  const { misfit } = problem.inverter;
  const depthsM = await depthsBySensitivityM(misfit, investigatedSection(problem), allowedRmsOf(found.fit));
  const stations = found.stations.map((station, i) => ({ ...station, depthOfInvestigationM: depthsM[i]! }));
  const member = membershipOf(problem, delivered, options.targetRms);
  const offLevelStations = stationsOffLevel(problem, delivered);
  return {
    problem,
    iterations,
    delivered,
    offLevelStations,
    inversion: { ...found, stations, member, targetRms: options.targetRms },
  };
}

function citeMethod(context: AgentContext, options: Invert2DInput): void {
  context.cite(
    "The section is found by Occam's inversion (Constable, Parker and Constable 1987, Geophysics 52, 289), with finite elements and adjoint sensitivities.",
    WORKS.constable1987,
  );
  if (options.allowances) {
    context.cite(
      'Data count for less where their phase tensors and tippers depart from those of a 2-D earth, TE more so than TM (Wannamaker, Hohmann and Ward 1984, Geophysics 49, 1517), and where quality control suspects them.',
      WORKS.wannamaker1984,
    );
  }
  if (options.freeStatics) context.cite('Static shifts are solved for with the model.');
  if (options.shiftFactors ?? options.tem)
    context.cite('The static shifts that were measured are held at their values.');
}

export class Invert2DAgent extends BaseAgent<typeof input, typeof output> {
  override readonly name = 'Invert2DAgent';
  override readonly description =
    'Inverts a line for a 2-D section, with topography and static shifts. It needs no solver.';
  override readonly isSolver = true;
  override readonly fileInputs = { shiftFactors: 'table', ...TEM_INPUT, ...OVERLAY_INPUTS } as const;
  override readonly checkpointIgnores = [
    'input:maxIterations',
    'input:deliverIteration',
    'input:testBodies',
    'input:threads',
  ];
  override readonly wiring = {
    step: 'invert',
    requires: { sites: 'survey' },
    uses: { strike: 'strike', strikeUncertainty: 'strike_error' },
    produces: { inversion: 'inversion' },
  };
  override readonly inReport: ReportOf<typeof output> = {
    topic: 'model',
    title: 'The inversion',
    tells: ['bodyTests'],
  };
  readonly input = input;
  readonly output = output;

  async run(options: Invert2DInput, context: AgentContext) {
    const { threads } = options;
    const measured = await context.readSurvey(options.sites);
    const survey = limitToPeriods(await planeWaveSurvey(measured, context), options.periodRange);
    const { lineData: stated, findings: dataFindings } = lineOf(survey, options);
    const lineData = options.allowances ? withAllowances(stated, survey) : stated;
    const shifts = await measuredShifts(survey, lineData.strikeDeg, options, context);
    const layout = layOutSection(lineData, options);
    const startingModel = await knownModel(options.startingModel, context);
    const priorModel = await knownModel(options.priorModel, context);
    const plain = sectionProblem(layout, { ...options, startingModel, priorModel, measuredShifts: shifts });
    const overlays = await readOverlays(context, lineData.stations);
    const work = { ...layout, threads, ownBytes: krylovBytes(plain.start.length), hint: SMALLER_MESH };
    const problem = options.member ? asMember(plain, survey, options) : plain;
    const { bodyTests, offLevelStations, ...ended } = await withSimulator(work, context, async (simulator) => {
      const inverting = { dimension: SECTION, problem, start: starterFor(plain, simulator, options), overlays };
      const found = await invert(inverting, options, context);
      return { ...found, bodyTests: await testBodies({ ...inverting, ...found }, options, context) };
    });

    const { inversion } = ended;
    const findings = [...dataFindings, ...layout.findings];
    warnOfLevels(context, offLevelStations);
    context.report(...findings);
    citeMethod(context, options);
    const { summary, verdict } = saveVerdict(context, { ...ended, parameters: problem.parameters }, options);
    saveSolvedShifts(context, inversion);
    saveAllowances(context, inversion);

    return {
      summary: summary + verdictsText(bodyTests),
      data: {
        inversion: await context.save('inversion', { ...inversion, findings }),
        ...verdict,
        nSuspect: options.allowances ? countSuspects(lineData, survey) : 0,
        offLevelStations,
        strike: lineData.strikeDeg,
        ...(bodyTests && { bodyTests }),
      },
    };
  }
}
