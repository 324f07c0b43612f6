import * as z from 'zod';
import { medianSection } from '../../figures/depths/sections';
import { stationPosterior } from '../../figures/depths/station-posterior';
import { readShiftFactors } from '../../formats/tables/shift-factors';
import { safeFileNames } from '../../formats/text/safe-names';
import { farFieldOf } from '../../mt/csamt/plane-wave';
import { inProfileOrder, layoutOf } from '../../mt/geometry/layout';
import { constrainEarths } from '../../mt/known/earths';
import { placeKnown } from '../../mt/known/known';
import { placesUnderStations } from '../../mt/known/places';
import { invertibleCurves } from '../../mt/layered/station-curves';
import { allowedRmsOf, dataUsedIn, rmsOf } from '../../mt/model/fit';
import { significant } from '../../mt/numerics/rounding';
import { median, sum } from '../../mt/numerics/statistics';
import { medianModel, type Posterior, type SampledStation } from '../../mt/posterior/median-model';
import { SHIFT_SOURCES, shiftBeliefs } from '../../mt/posterior/shift-belief';
import { fittedValues, notLayeredShare } from '../../mt/posterior/sounding';
import { fitOf, profileOf } from '../../mt/posterior/summary';
import { limitToPeriods } from '../../mt/survey/frequencies';
import type { Survey } from '../../mt/survey/station';
import { counted } from '../../plan/counted';
import {
  columnsOf,
  count,
  dataUsed,
  figurePaths,
  inversion,
  periodRange,
  posterior,
  sites,
  type ReportOf,
} from '../fields';
import { BaseAgent } from '../framework/base-agent';
import type { AgentContext } from '../framework/context';
import { planeWaveSurvey } from '../sources/plane-wave';
import { knownFields, reportKnown } from '../inversion/known-ground';
import { OVERLAY_INGREDIENTS, OVERLAY_INPUTS, readOverlays } from '../inversion/presentation/model-overlays';
import { readForStations, skipAbsentStations } from '../processing/absent-stations';
import { findingsOfSampling, SAMPLING_METHOD, SAMPLING_WORKS } from './bayes1d-words';
import { MAX_THREADS, sampleStations } from './sampling';

const input = z.object({
  sites: sites.describe('A survey from an earlier step, best with its static shifts still in it.'),
  wholeSites: sites
    .optional()
    .describe('The same stations before their periods were cut, to estimate the shifts from. The default is sites.'),
  seed: z.int().nonnegative().default(1).describe('The same seed gives the same earths.'),
  periodRange,
  errorFloor: z.number().min(0.001).max(1).default(0.01).describe('A fraction of |Z|.'),
  shiftFactors: z
    .string()
    .min(1)
    .optional()
    .describe('A table of measured static shifts: station, then xy and yx, or factor. The rest are estimated.'),
  skipAbsentStations,
  shiftSigma: z
    .number()
    .min(0)
    .max(1)
    .optional()
    .describe(
      "The standard deviation of log10 of every shift that is not measured, in place of the neighbours' estimate.",
    ),
  ...knownFields,
  maxRounds: z
    .int()
    .min(1)
    .max(10)
    .default(6)
    .describe('A station is sampled until it converges, in at most so many rounds. Each doubles the work.'),
  threads: z
    .int()
    .min(1)
    .max(MAX_THREADS)
    .optional()
    .describe('The most to use. The default is its share of the cores. It changes no result.'),
});

const stationRow = z.object({
  station: z.string(),
  converged: z.boolean(),
  rHat: z.number(),
  effectiveSamples: count,
  nLayers: z.number().describe('The median.'),
  rms: z.number().describe('Of the median response.'),
  rmsWithAllowances: z.number(),
  noiseLevel: z.number().describe('The median factor on the stated errors.'),
  notLayeredShare: z.number().describe('Of the values whose allowance is larger than their error.'),
  shiftFactor: z.number().describe('By which the apparent resistivities are likeliest too high.'),
  shiftErrorLog10: z.number(),
  shiftFrom: z.enum(SHIFT_SOURCES),
});

const output = z.object({
  posterior,
  inversion: inversion.describe("The stations' median earths, as a layered model."),
  stations: z.array(stationRow),
  unconverged: z.array(z.string()),
  rms: z.number().describe("Of the median responses, in the data's own errors."),
  rmsWithAllowances: z.number().describe('The same, with the allowances for ground that is not layered.'),
  nResponses: count.describe('How many layered earths were tried.'),
  dataUsed,
  figurePaths,
});

type Input = z.output<typeof input>;

function rowOf({ posterior, fit }: SampledStation): z.output<typeof stationRow> {
  const { station, converged, shift, earths, values } = posterior;
  return {
    station,
    converged,
    rHat: significant(posterior.rHat),
    effectiveSamples: Math.floor(posterior.effectiveSamples),
    nLayers: median([...earths.nLayers]),
    rms: significant(fit.rms, 3),
    rmsWithAllowances: significant(fit.rmsWithAllowances, 3),
    noiseLevel: significant(posterior.noiseLevel, 2),
    notLayeredShare: significant(notLayeredShare(values), 2),
    shiftFactor: significant(10 ** shift.centre, 3),
    shiftErrorLog10: significant(shift.sigma, 2),
    shiftFrom: shift.source,
  };
}

function profileRows({ posterior }: SampledStation) {
  const ohmM = (log10Rho: number) => significant(10 ** log10Rho);
  return profileOf(posterior).map(({ topM, baseM, log10Rho, interfaceProbability }) => ({
    station: posterior.station,
    depth_top_m: significant(topM),
    depth_base_m: significant(baseM),
    p05_ohm_m: ohmM(log10Rho.p05),
    p50_ohm_m: ohmM(log10Rho.p50),
    p95_ohm_m: ohmM(log10Rho.p95),
    interface_probability: interfaceProbability,
  }));
}

function saveStations(context: AgentContext, sampled: readonly SampledStation[]): void {
  const fileNames = safeFileNames(sampled.map(({ station }) => station.name));
  for (const [i, { posterior, fit }] of sampled.entries()) {
    context.saveFigure(stationPosterior(`stations/${fileNames[i]}`, posterior, fit), posterior.station);
  }
  const rows = sampled.flatMap(profileRows);
  context.saveTable('profiles', Object.keys(rows[0]!) as (keyof (typeof rows)[0])[], rows);
}

async function beliefsOfShifts(survey: Survey, options: Input, context: AgentContext) {
  const uncut = options.wholeSites ? farFieldOf(await context.readSurvey(options.wholeSites)) : [];
  const uncutByName = new Map(uncut.map((station) => [station.name, station]));
  const whole = survey.map((station) => uncutByName.get(station.name) ?? station);
  const table = await context.inputText('shiftFactors');
  const measured = table && readForStations(readShiftFactors, table, survey, options, context);
  return shiftBeliefs(whole, { measured, sigma: options.shiftSigma });
}

export class Bayes1DAgent extends BaseAgent<typeof input, typeof output> {
  override readonly name = 'Bayes1DAgent';
  override readonly description =
    'Samples the layered earths that explain each station, with its noise and static shift among the unknowns.';
  override readonly isSolver = true;
  override readonly fileInputs = { shiftFactors: 'table', ...OVERLAY_INPUTS } as const;
  override readonly checkpointIgnores = ['input:threads', ...OVERLAY_INGREDIENTS];
  override readonly wiring = {
    step: 'bayes1d',
    requires: { sites: 'survey' },
    uses: { wholeSites: 'whole' },
    produces: { posterior: 'posterior', inversion: 'inversion' },
  };
  override readonly inReport: ReportOf<typeof output> = {
    topic: 'model',
    title: 'Sampled layered earths',
    tells: ['sampling', 'dataUsed'],
  };
  readonly input = input;
  readonly output = output;

  async run(options: Input, context: AgentContext) {
    const { seed, errorFloor, maxRounds } = options;
    const survey = inProfileOrder(await planeWaveSurvey(await context.readSurvey(options.sites), context));
    const { curves, leftOut } = invertibleCurves(limitToPeriods(survey, options.periodRange), 'det');
    const shifts = await beliefsOfShifts(survey, options, context);
    const tasks = curves.map((curve) => {
      const station = curve.station.name;
      return { station, values: fittedValues(curve, errorFloor), shift: shifts.get(station)!, seed, maxRounds };
    });

    const overlays = await readOverlays(context, survey);
    const placesUnder = placesUnderStations(layoutOf(curves.map(({ station }) => station)));
    const known = curves.map(({ station }) => placeKnown(overlays, placesUnder(station)));

    const alone = await sampleStations(tasks, context, options.threads);
    const constrained = alone.map((one, i) => constrainEarths(one, known[i]!));
    const stations = constrained.map((one) => one.posterior);
    reportKnown(
      context,
      overlays,
      constrained.map((one) => ({ ...one.verdicts, station: one.posterior.station })),
    );
    const sampled = stations.map((one, i) => ({ ...curves[i]!, posterior: one, fit: fitOf(one) }));
    const model = medianModel(sampled);

    const rows = sampled.map(rowOf);
    const unconverged = rows.filter(({ converged }) => !converged).map(({ station }) => station);
    context.report(...findingsOfSampling(sampled, leftOut));
    context.saveFigure(medianSection(model));
    context.saveTable(
      'stations',
      columnsOf(stationRow),
      rows,
      'The sampling, the fit and the static shift at each station.',
    );
    saveStations(context, sampled);
    context.cite(SAMPLING_METHOD, ...SAMPLING_WORKS);

    const converged = unconverged.length === 0 ? 'all' : `only ${rows.length - unconverged.length}`;
    return {
      summary: `Sampled layered earths under ${counted(rows.length, 'station')}, of which ${converged} converged.`,
      data: {
        posterior: await context.save('posterior', { stations, median: model } satisfies Posterior),
        inversion: await context.save('inversion', model),
        stations: rows,
        unconverged,
        rms: rmsOf(model.fit),
        rmsWithAllowances: allowedRmsOf(model.fit),
        nResponses: sum(stations, ({ nResponses }) => nResponses),
        dataUsed: dataUsedIn(model.fit, { impedance: errorFloor }),
      },
    };
  }
}
