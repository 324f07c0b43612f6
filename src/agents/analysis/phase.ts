import * as z from 'zod';
import { doubt, type Finding } from '../../mt/finding';
import { inProfileOrder } from '../../mt/geometry/layout';
import { significant } from '../../mt/numerics/rounding';
import { sum } from '../../mt/numerics/statistics';
import { limitToPeriods } from '../../mt/survey/frequencies';
import {
  DEFAULT_DIMENSIONALITY_LIMITS,
  DIMENSIONALITIES,
  dimensionalityOf,
  SAME_AXIS_DEG,
  type Dimensionality,
  type DimensionalityLimits,
} from '../../mt/tensor/dimensionality';
import type { PhaseTensor } from '../../mt/tensor/phase-tensor';
import { analyseTensors, type TensorAnalysis } from '../../mt/tensor/survey-tensors';
import { columnsOf, count, figurePaths, periodRange, sites, strike, type ReportOf } from '../fields';
import { BaseAgent } from '../framework/base-agent';
import type { AgentContext } from '../framework/context';
import { WORKS } from '../framework/works';
import { phaseFigureFields, savePhaseFigures } from './phase-figures';
import { strikeData, strikeDoubts, strikeInWords, strikeOutput } from './strike-words';

const input = z.object({
  sites,
  periodRange: periodRange.describe('The band to analyse, in seconds.'),
  strike: strike.describe("Degrees east of north. It is checked against the data's, and passed on in its place."),
  needsStrike: z
    .boolean()
    .default(true)
    .describe('False ahead of a 3-D inversion, where 3-D data or an unsure strike are no reason for a review.'),
  skewThresholdDeg: z
    .number()
    .positive()
    .default(DEFAULT_DIMENSIONALITY_LIMITS.skewThresholdDeg)
    .describe('A tensor with a larger skew β is 3-D.'),
  ellipticityThreshold: z
    .number()
    .positive()
    .default(DEFAULT_DIMENSIONALITY_LIMITS.ellipticityThreshold)
    .describe('Otherwise, one with a larger ellipticity is 2-D.'),
  ...phaseFigureFields,
});

const dimensionality = z.enum(DIMENSIONALITIES).nullable();
const local = { strike: z.number().nullable(), uncertainty: z.number().nullable(), dimensionality };
const stationRow = z.object({ station: z.string(), ...local });
const bandRow = z.object({ fromPeriodS: z.number(), toPeriodS: z.number(), ...local });

const output = strikeOutput.extend({
  dimensionality,
  dimensionalityCounts: z.object({ '1D': count, '2D': count, '3D': count, undetermined: count }),
  stationStrikes: z.array(stationRow),
  bandStrikes: z.array(bandRow),
  figurePaths,
});

const IN_WORDS: Record<Dimensionality, string> = {
  '1D': 'The data are 1-D',
  '2D': 'The data are 2-D',
  '3D': 'The data are 3-D',
  undetermined: 'The dimensionality is undetermined',
};

function dimensionalityDoubts({ dimensionality, counts, strayShare }: TensorAnalysis): Finding[] {
  const percent = (kind: Dimensionality) => Math.round((100 * counts[kind]) / sum(Object.values(counts)));
  if (strayShare !== null) {
    return [
      doubt(
        'data_3d',
        `The data are 3-D: few tensors have significant skew, but {percent} % of the clear ellipses lie over ${SAME_AXIS_DEG}° off their common axis, so no one strike describes them.`,
        { percent: Math.round(100 * strayShare) },
      ),
    ];
  }
  if (dimensionality === '3D') {
    return [
      doubt(
        'data_3d',
        'The data are 3-D: {percent} % of the tensors have significant skew, so no one strike describes them.',
        { percent: percent('3D') },
      ),
    ];
  }
  if (dimensionality === 'undetermined') {
    return [
      doubt(
        'dimensionality_unknown',
        'The errors of {percent} % of the tensors are too large to tell whether they are 3-D.',
        { percent: percent('undetermined'), fix: 'Try a quieter band with periodRange.' },
      ),
    ];
  }
  return [];
}

const toFiveDigits = (value: number | undefined) => (value === undefined ? undefined : significant(value, 5));

function tensorRow(station: string, tensor: PhaseTensor, limits: DimensionalityLimits) {
  const { frequency, errors } = tensor;
  return {
    station,
    frequency,
    phiMinDeg: toFiveDigits(tensor.phiMinDeg),
    phiMaxDeg: toFiveDigits(tensor.phiMaxDeg),
    phiErrorDeg: toFiveDigits(errors?.phiDeg),
    skewDeg: toFiveDigits(tensor.skewDeg),
    skewErrorDeg: toFiveDigits(errors?.skewDeg),
    ellipticity: toFiveDigits(tensor.ellipticity),
    ellipticityError: toFiveDigits(errors?.ellipticity),
    azimuthDeg: toFiveDigits(tensor.azimuthDeg),
    azimuthErrorDeg: toFiveDigits(errors?.azimuthDeg),
    dimensionality: dimensionalityOf(tensor, limits),
  };
}

type TensorRow = ReturnType<typeof tensorRow>;

function saveTables(
  context: AgentContext,
  { stations, byBand, byStation }: TensorAnalysis,
  limits: DimensionalityLimits,
): void {
  const bandCaption = 'Strike by band, with half the width of a 95 % interval, in degrees.';
  context.saveTable('band_strikes', columnsOf(bandRow), byBand, bandCaption);
  context.saveTable('station_strikes', columnsOf(stationRow), byStation, 'Strike by station.');
  const rows = stations.flatMap(({ name, tensors }) => tensors.map((tensor) => tensorRow(name, tensor, limits)));
  context.saveTable('phase_tensors', Object.keys(rows[0]!) as (keyof TensorRow)[], rows);
}

export class PhaseAnalysisAgent extends BaseAgent<typeof input, typeof output> {
  override readonly name = 'PhaseAnalysisAgent';
  override readonly description = 'Finds dimensionality and strike from the phase tensor.';
  override readonly wiring = {
    step: 'phase',
    requires: { sites: 'survey' },
    produces: { strike: 'strike', dimensionality: 'dimensionality' },
  };
  override readonly inReport: ReportOf<typeof output> = { topic: 'strike', title: 'Phase tensors', tells: ['strike'] };
  readonly input = input;
  readonly output = output;

  async run(options: z.output<typeof input>, context: AgentContext) {
    const survey = limitToPeriods(await context.readSurvey(options.sites), options.periodRange);
    const analysis = analyseTensors(inProfileOrder(survey), options);
    const { dimensionality } = analysis;
    const data = {
      ...strikeData(analysis, options.strike),
      dimensionality,
      dimensionalityCounts: analysis.counts,
      stationStrikes: analysis.byStation,
      bandStrikes: analysis.byBand,
    };
    savePhaseFigures(context, survey, analysis, { ...options, strikeDeg: data.strike });
    if (dimensionality === null) {
      context.report(
        doubt(
          'no_full_tensor',
          'No station has all four impedance elements, so strike and dimensionality are unknown.',
        ),
      );
      return { summary: 'No phase tensor could be computed.', data };
    }

    saveTables(context, analysis, options);
    context.cite(
      'The phase tensor (Caldwell, Bibby and Brown 2004, GJI 158, 457) is classed as by Booker (2014, Surv. Geophys. 35, 7). Strike is the weighted circular mean of its axes, with a jackknife over stations.',
      WORKS.booker2014,
      WORKS.caldwell2004,
    );
    if (options.needsStrike)
      context.report(...dimensionalityDoubts(analysis), ...strikeDoubts(analysis, options.strike));
    return {
      summary: `${IN_WORDS[dimensionality]}; ${strikeInWords(analysis, options.strike)}.`,
      data,
    };
  }
}
