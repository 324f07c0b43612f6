import * as z from 'zod';
import { lineProblem } from '../../mt/csamt/line';
import { sourceCurveOf, sourceModeOf } from '../../mt/csamt/source-curve';
import { doubt } from '../../mt/finding';
import { inProfileOrder, layoutOf } from '../../mt/geometry/layout';
import { resolvedBox } from '../../mt/interpretation/resolved-region';
import { NO_OVERLAYS, placeKnown, type Known } from '../../mt/known/known';
import { placesUnderStations } from '../../mt/known/places';
import { layerTopsM } from '../../mt/layered/occam1d';
import { invertibleCurves, MIN_FREQUENCIES, type StationCurve } from '../../mt/layered/station-curves';
import { extremeLevels, MIN_STATIONS_ON_LINE, type Sounding } from '../../mt/layered/stitch';
import { ACCEPTABLE_MISFIT_RATIO, dataUsedIn, rmsOf } from '../../mt/model/fit';
import { resistivityOf } from '../../mt/model/grid';
import type { Inversion } from '../../mt/model/inversion';
import { significant } from '../../mt/numerics/rounding';
import { correctionFindings } from '../../mt/section/data/section-axes';
import { limitToPeriods } from '../../mt/survey/frequencies';
import { isScalar, usedTransmitter, type Station } from '../../mt/survey/station';
import { averageCurve } from '../../mt/tensor/impedance';
import {
  count,
  dataUsed,
  figurePaths,
  inversion,
  periodRange,
  sites,
  strike,
  targetRms,
  type ReportOf,
} from '../fields';
import { BaseAgent } from '../framework/base-agent';
import type { AgentContext } from '../framework/context';
import { WORKS } from '../framework/works';
import { invertLine, saveLineShifts } from '../sources/line-inversion';
import { saveFitCurves } from './presentation/fit-figures';
import { knownFields, reportKnown } from './known-ground';
import { GRIDDED_CAPTION, isVolume, saveModelFigures } from './presentation/model-figures';
import { LOOK_INGREDIENTS, modelFigureFields, type ModelLook } from './presentation/model-look';
import { OVERLAY_INGREDIENTS, OVERLAY_INPUTS, readOverlays } from './presentation/model-overlays';
import { occam1d } from './solvers/occam1d';
import { solve } from './solvers/solve';

const input = z.object({
  sites,
  periodRange,
  mode: z
    .enum(['det', 'te', 'tm', 'xy', 'yx'])
    .default('det')
    .describe(
      "te and tm are in strike axes, xy and yx in the files' own. det falls to the one mode of a station that has no other.",
    ),
  strike: strike.describe('For te and tm.'),
  errorFloor: z.number().positive().max(1).default(0.02).describe('A fraction of |Z|.'),
  nLayers: z.int().min(5).max(200).default(45),
  maxIterations: z.int().min(1).max(200).default(30),
  targetRms,
  ...modelFigureFields,
  ...knownFields,
  constrain: z
    .boolean()
    .default(true)
    .describe('False only draws the boreholes and horizons, as an independent check.'),
});

const modelRow = z.object({
  station: z.string(),
  rms: z.number(),
  iterations: count,
  depthTopM: z.array(z.number()),
  resistivityOhmM: z.array(z.number()),
});

const level = z.object({ depthM: z.number(), resistivity: z.number() });

const output = z.object({
  models: z.array(modelRow),
  rms: z.number().describe('Over all stations.'),
  depthOfInvestigationM: z.number().describe('The median over the stations.'),
  depthShownM: z.number().describe('How far the first section reaches, or the depth of investigation if that is less.'),
  mostConductive: level.describe("In the stations' median model, above depthShownM."),
  mostResistive: level,
  areTied: z.boolean().describe('Whether the stations were inverted together, as those of CSAMT are.'),
  targetRms: z.number(),
  dataUsed,
  inversion,
  figurePaths,
});

type ModelRow = z.output<typeof modelRow>;

function modelRows(soundings: readonly Sounding[], topsM: readonly number[]): ModelRow[] {
  const depthTopM = topsM.map((depth) => significant(depth, 6));
  return soundings.map(({ station, rms, iterations, log10Rho }) => ({
    station: station.name,
    rms,
    iterations,
    depthTopM,
    resistivityOhmM: log10Rho.map(resistivityOf),
  }));
}

function layerRows({ station, depthTopM, resistivityOhmM }: ModelRow) {
  return depthTopM.map((depth, layer) => ({ station, depth_top_m: depth, resistivity_ohm_m: resistivityOhmM[layer] }));
}

/** A few soundings are drawn to the full depth that they see, unless the user chose a view. */
function lookFor({ stations }: Inversion, look: ModelLook): ModelLook {
  const isViewChosen = look.maxDepthM !== undefined || look.verticalExaggeration !== undefined;
  return isViewChosen || stations.length >= MIN_STATIONS_ON_LINE ? look : { ...look, logDepth: true };
}

/** `det` falls to the one mode of a station that has no other. */
function responsesOf(curves: readonly StationCurve[], mode: string): string[] {
  if (mode !== 'det') return [mode];
  return [...new Set(curves.map(({ station }) => averageCurve(station).response))].sort();
}

/** Stations that are fitted together reach the target as a whole, and scatter about it. */
const MISFIT_RATIO_IN_LINE = 1.5;

type Input = z.output<typeof input>;
type KnownAt = (station: Station) => Known;

async function invertEachAlone(
  curves: readonly StationCurve[],
  knownAt: KnownAt,
  options: Input,
  context: AgentContext,
) {
  const { mode, errorFloor, maxIterations, targetRms } = options;
  const points = curves.flatMap(({ curve }) => curve);
  const topsM = layerTopsM(points, options.nLayers);
  const problem = { curves, known: curves.map(({ station }) => knownAt(station)), topsM, mode, errorFloor };
  context.cite(
    `Each station's ${mode} response is inverted for the smoothest layered earth that fits it (Constable, Parker and Constable 1987, Geophysics 52, 289).`,
    WORKS.constable1987,
  );
  return { ...(await solve(occam1d, problem, { maxIterations, targetRms }, context)), topsM };
}

/** CSAMT stations stand close together, and each has one mode and a static shift. */
async function invertTogether(
  curves: readonly StationCurve[],
  knownAt: KnownAt,
  options: Input,
  context: AgentContext,
) {
  const { mode, maxIterations, targetRms } = options;
  const recorded = curves.map(({ station, curve }) => {
    if (!station.transmitter) return { station, curve, mode: sourceModeOf(station) };
    return sourceCurveOf(station, mode === 'xy' || mode === 'yx' ? mode : undefined);
  });
  const problem = lineProblem(recorded, options);
  const found = await invertLine(problem, knownAt, { maxIterations, targetRms }, context);
  saveLineShifts(context, found.soundings);
  context.cite(
    "The stations are inverted together for smooth layered earths, each drawn to its neighbours', and for their static shifts (after Auken and Christiansen 2004, Geophysics 69, 752).",
    WORKS.auken2004,
  );
  if (curves.some(({ station }) => station.transmitter))
    context.cite('The transmitter is a grounded wire on those layers (Ward and Hohmann 1988).', WORKS.ward1988);
  return { ...found, topsM: problem.topsM };
}

export class Occam1DAgent extends BaseAgent<typeof input, typeof output> {
  override readonly name = 'Occam1DAgent';
  override readonly description =
    'Inverts every station for a smooth layered earth, and stitches a section. It needs no solver.';
  override readonly fileInputs = OVERLAY_INPUTS;
  override readonly checkpointIgnores = LOOK_INGREDIENTS.filter((label) => !OVERLAY_INGREDIENTS.includes(label));
  override readonly wiring = {
    step: 'occam1d',
    requires: { sites: 'survey' },
    uses: { strike: 'strike' },
    produces: { inversion: 'inversion', models_1d: 'inversion' },
  };
  override readonly inReport: ReportOf<typeof output> = {
    topic: 'model',
    title: 'Layered models',
    tells: ['fit', 'layers', 'dataUsed'],
  };
  readonly input = input;
  readonly output = output;

  async run(options: Input, context: AgentContext) {
    const { mode, errorFloor, targetRms } = options;
    const survey = limitToPeriods(await context.readSurvey(options.sites), options.periodRange);
    const { curves, leftOut } = invertibleCurves(inProfileOrder(survey), mode, options.strike);
    context.report(
      doubt('too_few_values', `Not inverted, having under ${MIN_FREQUENCIES} usable values: {stations}.`, {
        stations: leftOut,
      }),
    );
    const strikeDeg = mode === 'te' || mode === 'tm' ? options.strike : undefined;
    if (strikeDeg !== undefined) context.report(...correctionFindings(survey, strikeDeg));

    const overlays = options.constrain ? await readOverlays(context, survey) : NO_OVERLAYS;
    const placesUnder = placesUnderStations(layoutOf(curves.map(({ station }) => station)));
    const knownAt = (station: Station) => placeKnown(overlays, placesUnder(station));
    const isCsamt =
      curves.every(({ station }) => isScalar(station) && usedTransmitter(station)) ||
      curves.some(({ station }) => station.transmitter);
    const invert = isCsamt ? invertTogether : invertEachAlone;
    const { inversion, soundings, spacedBy, topsM } = await invert(curves, knownAt, options, context);
    reportKnown(
      context,
      overlays,
      soundings.map(({ station, verdicts }) => ({ ...verdicts, station: station.name })),
    );

    const models = modelRows(soundings, topsM);
    const maxRatio = isCsamt ? MISFIT_RATIO_IN_LINE : ACCEPTABLE_MISFIT_RATIO;
    const poorlyFitted = models.filter(({ rms }) => rms > maxRatio * targetRms).map(({ station }) => station);
    context.report(
      doubt(
        'poorly_fitted_stations',
        `No layered earth fits {stations} to within ${maxRatio} times the target misfit.`,
        {
          stations: poorlyFitted,
        },
      ),
    );

    const figure = isVolume(inversion)
      ? { name: 'model', caption: GRIDDED_CAPTION }
      : {
          name: 'section',
          caption: `The layered models of the stations side by side, ${spacedBy}. ${isCsamt ? 'Each is drawn to its neighbours.' : 'Each ignores changes to its sides.'}`,
        };
    const drawnToM = await saveModelFigures(context, inversion, figure, lookFor(inversion, options));
    saveFitCurves(context, inversion);
    context.saveTable('models', ['station', 'depth_top_m', 'resistivity_ohm_m'], models.flatMap(layerRows));
    const grounds = inversion.stations.map(({ name, elevationM }) => ({ station: name, elevationM }));
    context.saveTable('stations', ['station', 'elevationM'], grounds);
    context.saveTable('misfit', ['station', 'rms', 'iterations'], models, 'Misfit by station.');
    const rms = rmsOf(inversion.fit);
    const depthOfInvestigationM = resolvedBox(inversion).depthM;
    const resistivities = soundings.map(({ log10Rho }) => log10Rho.map((value) => 10 ** value));
    const depthShownM = Math.min(drawnToM, depthOfInvestigationM);
    const extremes = extremeLevels(resistivities, topsM, depthShownM);
    const used = { ...dataUsedIn(inversion.fit, { impedance: errorFloor }), modes: responsesOf(curves, mode) };
    const saved = await context.save('inversion', { ...inversion, strikeDeg, targetRms });
    return {
      summary: `Inverted ${models.length} stations in 1-D to an RMS of ${rms.toFixed(2)}.`,
      data: {
        models,
        rms,
        depthOfInvestigationM,
        depthShownM,
        ...extremes,
        areTied: isCsamt,
        targetRms,
        dataUsed: used,
        inversion: saved,
      },
    };
  }
}
