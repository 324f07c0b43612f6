import * as z from 'zod';
import { shiftMap } from '../../figures/areal/charts';
import { scatterChart } from '../../figures/charts/neighbour-scatter';
import { shiftChart } from '../../figures/charts/survey-charts';
import { correctedCurves } from '../../figures/curves/station-curves';
import { areaOf } from '../../figures/maps/survey-area';
import { beforeAndAfter } from '../../figures/pseudosections/soundings';
import { readShiftFactors } from '../../formats/tables/shift-factors';
import { farFieldOf } from '../../mt/csamt/plane-wave';
import { BANDS, worsenedBands } from '../../mt/distortion/neighbour-scatter';
import { inShiftAxes, shiftAxes } from '../../mt/distortion/shift-axes';
import { SHIFT_METHODS } from '../../mt/distortion/static-shift';
import {
  correctSurvey,
  DOUBTFUL_LOG10,
  EXTREME_FACTOR,
  extremeFactors,
  inAxesOfFactors,
  shiftSpreadLog10,
  shiftUncertaintyLog10,
  uncorrectedNames,
  visibleCorrections,
  type ShiftCorrection,
} from '../../mt/distortion/survey-correction';
import { doubt, note, type Finding } from '../../mt/finding';
import { significant } from '../../mt/numerics/rounding';
import { sum } from '../../mt/numerics/statistics';
import { countValues } from '../../mt/quality/scores/scores';
import { alongProfile, countLostValues } from '../../mt/quality/station-pairs';
import { columnsOf, figurePaths, periodRange, sites, strike, type ReportOf } from '../fields';
import { chooseFactors, type FactorSource } from '../../mt/distortion/shift-sources';
import { BaseAgent } from '../framework/base-agent';
import type { AgentContext } from '../framework/context';
import { WORKS } from '../framework/works';
import { temFolder, TEM_INPUT, temShifts } from '../sources/tem';
import { readForStations, skipAbsentStations } from './absent-stations';

const WORK_OF = {
  kriging: WORKS.tournerie2007,
  ama: WORKS.torresVerdin1992,
  loess: WORKS.cleveland1979,
  refmedian: WORKS.jones1988,
  bilateral: WORKS.tomasi1998,
};

const input = z.object({
  sites,
  wholeSites: sites
    .optional()
    .describe('The same stations before their periods were cut, to estimate from. The default is sites.'),
  method: z
    .enum(SHIFT_METHODS)
    .default('kriging')
    .describe('kriging separates shift from geology, none leaves the data alone, and the others are spatial filters.'),
  halfWindow: z.int().min(1).max(50).default(3).describe('Stations on each side, for ama, loess and bilateral.'),
  periodRange: periodRange.describe(
    'The band to estimate from, in seconds. The default is all for kriging, and the top decade for a filter.',
  ),
  strike: strike.describe('The axes to correct in. The default is the strike of 2-D data, and else the measured axes.'),
  factors: z
    .string()
    .min(1)
    .optional()
    .describe('A table of measured factors (from TEM, say), in place of an estimate: station, xy, yx, axes.'),
  tem: temFolder,
  estimateRest: z.boolean().optional().describe('Stations that have no row in factors get those of the method.'),
  skipAbsentStations,
});

const factorRow = z.object({
  station: z.string(),
  xy: z.number().nullable(),
  yx: z.number().nullable(),
  axes: z.number(),
  xyLog10Error: z.number().nullable(),
  yxLog10Error: z.number().nullable(),
});

const scatterRow = z.object({
  band: z.enum(BANDS),
  fromPeriodS: z.number(),
  toPeriodS: z.number(),
  before: z.number(),
  after: z.number(),
});

const output = z.object({
  correctedSites: sites.describe('The survey with the shifts removed.'),
  shiftFactors: z
    .array(factorRow)
    .describe(
      'The factors by which the apparent resistivities were too high, in axes turned `axes` degrees east of north.',
    ),
  spreadLog10: z.number().nullable().describe('The RMS of log10 of the factors.'),
  uncorrectedStations: z
    .array(z.string())
    .describe('Stations in correctedSites that could not be corrected. Their history says so.'),
  neighbourScatter: z
    .array(scatterRow)
    .describe('The RMS difference of log10 apparent resistivity between neighbours, before and after, by band.'),
  extremeStations: z.array(z.string()).describe(`Stations scaled more than ${EXTREME_FACTOR} times, the worst first.`),
  figurePaths,
});

type Input = z.output<typeof input>;

/** A correction that costs more of the values than this is probably in the wrong axes. A judgement. */
const MAX_LOST_SHARE = 0.01;

const CAPTIONS = {
  factors: 'The factors, the azimuth of their axes, and their standard deviations in log10.',
  scatter: 'The RMS difference of log10 apparent resistivity between neighbouring stations.',
};

/** Two figures of curves fill one row of the report. */
const MAX_EXAMPLES = 2;

function saveFigures(context: AgentContext, corrections: readonly ShiftCorrection[]): void {
  const applied = inAxesOfFactors(alongProfile(corrections, ({ before }) => before));
  const factors = applied.map((correction) => correction.factors);
  const area = areaOf(corrections.map(({ before }) => before));
  context.saveFigure(area ? shiftMap(factors, area) : shiftChart(factors));
  context.saveFigure(beforeAndAfter('Apparent resistivity before and after static shift was removed.', applied));
  const examples = visibleCorrections(applied).slice(0, MAX_EXAMPLES);
  for (const [i, { before, after }] of examples.entries()) {
    context.saveFigure(correctedCurves(`largest_shift_${i + 1}`, before, after));
  }
}

/** What a person has to look at before the corrected data are used. */
function doubtsAbout(source: FactorSource, corrections: readonly ShiftCorrection[]): Finding[] {
  const doubts: Finding[] = [];
  const uncorrected = uncorrectedNames(corrections);
  if (uncorrected.length > 0) {
    doubts.push(
      doubt('shift_not_corrected', 'Static shift was NOT corrected at {stations}: {why}.', {
        stations: uncorrected,
        why: source.whyMissing,
      }),
    );
  }
  const extremes = extremeFactors(source.factors).map(
    ({ station, factor }) => `${station} (${significant(factor, 2)})`,
  );
  if (extremes.length > 0) {
    doubts.push(
      doubt('extreme_shifts', 'The factor is extreme at {stations}.', {
        stations: extremes,
        detail: 'It may be geology that the station spacing cannot resolve.',
        fix: 'Check the dipole lengths and gains there.',
      }),
    );
  }
  const worsened = worsenedBands(source.scatter).map(({ band }) => band);
  if (worsened.length > 0) {
    doubts.push(
      doubt(
        'scatter_raised',
        'The correction raised the scatter between neighbours at {bands} periods, which removing a true shift does not.',
        { bands: worsened.join(' and '), detail: 'It may have taken cover for shift.' },
      ),
    );
  }
  const uncertaintyLog10 = shiftUncertaintyLog10(source.factors);
  if (uncertaintyLog10 > DOUBTFUL_LOG10) {
    doubts.push(
      doubt(
        'shifts_uncertain',
        'The factors are uncertain by about {factor:1} times: the data cannot tell shift from geology well.',
        { factor: 10 ** uncertaintyLog10, fix: 'Measured factors would be better.' },
      ),
    );
  }
  return doubts;
}

function correctionInWords({ factors, description, onlyChanged }: FactorSource, nStations: number): string {
  const changed = onlyChanged ?? factors;
  const typical = (10 ** (shiftSpreadLog10(changed) ?? 0)).toFixed(2);
  const how = onlyChanged ? 'given factors' : description;
  return `Corrected ${changed.length} of ${nStations} stations by ${how}; the typical factor is ${typical}.`;
}

export class StaticShiftAgent extends BaseAgent<typeof input, typeof output> {
  override readonly name = 'StaticShiftAgent';
  override readonly description = 'Estimates and removes static shift, for each mode on its own.';
  override readonly fileInputs = { factors: 'table', ...TEM_INPUT } as const;
  override readonly wiring = {
    step: 'static_shift',
    requires: { sites: 'survey' },
    uses: { wholeSites: 'whole' },
    notFromConfig: ['periodRange'],
    produces: { survey: 'correctedSites', corrected: 'correctedSites' },
  };
  override readonly inReport: ReportOf<typeof output> = {
    topic: 'processing',
    title: 'Static shift',
    tells: ['staticShift'],
  };
  readonly input = input;
  readonly output = output;

  async run(options: Input, context: AgentContext) {
    const survey = await context.readSurvey(options.sites);
    const whole = farFieldOf(options.wholeSites ? await context.readSurvey(options.wholeSites) : survey);
    const table = await context.inputText('factors');
    const given = table && {
      file: table.name,
      factors: readForStations(readShiftFactors, table, survey, options, context),
    };
    const axes = shiftAxes(survey, options.strike);
    const ofTem = await temShifts(whole, (station) => inShiftAxes(station, axes), context);
    const source = chooseFactors({ survey, whole, axes }, options, { given, ofTem });
    const { factors: shiftFactors, scatter: neighbourScatter } = source;
    const corrections = correctSurvey(survey, shiftFactors, source);
    const spreadLog10 = shiftSpreadLog10(shiftFactors);

    context.report(...source.findings, ...doubtsAbout(source, corrections));
    const nLost = countLostValues(corrections);
    if (nLost > 0) {
      context.report(
        note(
          'values_lost',
          '{nLost} more values are masked: correcting each in these axes would put its phase out of quadrant, or needs an element that is missing.',
          { nLost },
        ),
      );
    }
    const lostMany = nLost > MAX_LOST_SHARE * sum(survey, countValues);

    if (neighbourScatter.length > 0) context.saveFigure(scatterChart(neighbourScatter));
    let summary = source.whyUnchanged ?? 'No static shift was corrected.';
    if (spreadLog10 !== null && source.whyUnchanged === undefined) {
      saveFigures(context, corrections);
      summary = correctionInWords(source, survey.length);
    }
    if (spreadLog10 !== null) context.cite(source.method, ...(source.estimator ? [WORK_OF[source.estimator]] : []));
    context.saveTable('shift_factors', ['station', 'xy', 'yx', 'axes'], shiftFactors);
    context.saveTable('shift_uncertainty', columnsOf(factorRow), shiftFactors, CAPTIONS.factors);
    context.saveTable('neighbour_scatter', columnsOf(scatterRow), neighbourScatter, CAPTIONS.scatter);
    const data = {
      correctedSites: await context.saveSurvey(corrections.map(({ after }) => after)),
      shiftFactors,
      spreadLog10,
      uncorrectedStations: uncorrectedNames(corrections),
      neighbourScatter,
      extremeStations: extremeFactors(shiftFactors).map(({ station }) => station),
    };
    return { summary, data, needsReview: lostMany || spreadLog10 === null };
  }
}
