/**
 * One part of the static shift: the mean of a station's two modes, or half their difference. Each reference is kriged on
 * its own, and the estimates are averaged by how well each explains the survey (Bayesian model averaging). A reference
 * counts for more where it is continuous between stations, and where the phases, which no shift moves, agree.
 */
import { greatest, transpose } from 'd3-array';
import type { MapPoint } from '../../geometry/map-points';
import { DEG } from '../../numerics/angles';
import { indicesWhere, isPresent } from '../../numerics/arrays';
import { dot } from '../../numerics/matrix';
import { maximum, median, rms, robustDeviation, sum } from '../../numerics/statistics';
import { FactorialKriging, type Observation, type Prior } from './factorial-kriging';
import { regressOnPhases } from './phase-regression';
import type { Reading } from '../shift-references';
import type { Level } from './surface-level';

/** Of two stations that differ, either could be the shifted one. */
export const MIN_STATIONS = 3;

/** A station is compared with the median of this many of the nearest. */
const N_NEIGHBOURS = 4;

// The numbers from here to MIN_WEIGHT were chosen on seeded random earths, and are judgements.

/** Where a station's phase differs from its neighbours', so does its ground: by this much of log10 ρ for each radian. */
const LOG10_PER_RADIAN = 0.5;

/** A reference's weight falls as this power of the mean square difference of its phases between neighbours. */
const PHASE_MISFIT_POWER = 3;

/** Phases that agree better than this are no further evidence. */
const PHASE_MISFIT_FLOOR_DEG = 1;

/** A regression costs this many times what the Schwarz criterion asks, since one is tried for every reference. */
const REGRESSION_COST = 1.5;

/** A reference with less than this share of the best one's weight is left out. */
const MIN_WEIGHT = 0.05;

/** Real shifts have heavy tails. When a station's departure from its neighbours is extreme. All are judgements. */
const EXTREME = {
  minSigmas: 3.5,
  /** Nothing within a factor of two is extreme, however quiet the survey. */
  minLog10: 0.3,
  /** A shift shows in every reference: each must have this share of the median departure. */
  minShare: 0.4,
};

/** One reference's view of the part. A reading is null where its station lacks the modes for it. */
export interface Field<Value = Reading | null> {
  name: string;
  /** The log of its odds, before the data are seen. */
  logOdds: number;
  readings: Value[];
  /** Its readings follow the phases, and have been freed of that. */
  isRegressed?: boolean;
}

interface FittedField extends Field<Reading> {
  observations: Observation[];
  prior: Prior;
  logWeight: number;
  phaseMisfitDeg: number;
}

export interface Part {
  /** By the index of a station in the whole survey. */
  shifts: Map<number, Level>;
  shiftSigma: number;
  /** The RMS difference between neighbours' phases, in the references that counted. */
  phaseMisfitDeg: number;
  /** How far the decades are from showing the shifts at their full size, as a share of it. A true shift gives 0. */
  changeWithPeriod: number;
  /** The field that counted most. */
  best: Pick<Field, 'name' | 'isRegressed'>;
}

function departures(values: readonly number[], neighbours: readonly number[][]): number[] {
  return values.map((value, i) => value - median(neighbours[i]!.map((j) => values[j]!)));
}

/** A station that stands far out in every reference is given the freedom to be that shifted, so that it drags no other. */
function extremeVariances(fields: readonly Field<Reading>[], neighbours: readonly number[][]): number[] {
  const byField = fields.map(({ readings }) => {
    const values = readings.map(({ value }) => value);
    return departures(values, neighbours);
  });
  const typical = neighbours.map((_, i) => median(byField.map((field) => field[i]!)));
  const limit = Math.max(EXTREME.minLog10, EXTREME.minSigmas * robustDeviation(typical));
  return typical.map((departure, i) => {
    const showsEverywhere = byField.every((field) => field[i]! / departure > EXTREME.minShare);
    return Math.abs(departure) > limit && showsEverywhere ? departure ** 2 : 0;
  });
}

/** The field less the ground that the phases show; none where they show nothing. `phasesDeg` is by decade, then by station. */
function lessWhatPhasesShow(
  field: Field<Reading>,
  phasesDeg: readonly number[][],
  neighbours: readonly number[][],
): Field<Reading>[] {
  if (phasesDeg.length === 0) return [];
  const values = field.readings.map(({ value }) => value);
  const phaseDepartures = transpose(phasesDeg.map((decade) => departures(decade, neighbours)));
  const coefficients = regressOnPhases(phaseDepartures, departures(values, neighbours));
  if (!coefficients) return [];

  const grounds = transpose(phasesDeg).map((phases) => dot(coefficients, phases));
  const readings = field.readings.map((reading, i) => ({ ...reading, value: reading.value - grounds[i]! }));
  // Each coefficient also absorbs some true shift, which makes the rest look likelier than it is.
  const cost = (REGRESSION_COST * coefficients.length * Math.log(values.length)) / 2;
  const name = `${field.name}, less what the phases explain,`;
  return [{ name, logOdds: field.logOdds - cost, readings, isRegressed: true }];
}

/** Weights that sum to 1, of the fields that count. */
function weighted(fields: readonly FittedField[]): (FittedField & { weight: number })[] {
  const bestLogWeight = maximum(fields.map(({ logWeight }) => logWeight));
  const relative = fields.map((field) => ({ ...field, weight: Math.exp(field.logWeight - bestLogWeight) }));
  const counted = relative.filter(({ weight }) => weight >= MIN_WEIGHT);
  const total = sum(counted, ({ weight }) => weight);
  return counted.map((field) => ({ ...field, weight: field.weight / total }));
}

/** The mean of several estimates. Its variance includes their disagreement. */
function mixture(estimates: readonly (Level & { weight: number })[]): Level {
  const value = sum(estimates, (one) => one.weight * one.value);
  const variance = sum(estimates, (one) => one.weight * (one.variance + (one.value - value) ** 2));
  return { value, variance };
}

/** The largest departure from 1 of the slope of a decade's levels against the shifts, each less its neighbours'. */
function changeWithPeriod(shifts: readonly Level[], decades: readonly Reading[][], neighbours: number[][]): number {
  const departuresOf = (levels: readonly Level[]) => {
    const values = levels.map(({ value }) => value);
    return departures(values, neighbours);
  };
  const expected = departuresOf(shifts);
  const squares = dot(expected, expected);
  if (squares === 0) return 0;
  const slopes = decades.map((decade) => dot(departuresOf(decade), expected) / squares);
  return maximum([0, ...slopes.map((slope) => Math.abs(slope - 1))]);
}

export interface PartOptions {
  minShiftSigma?: number;
  /** One field for each decade. Whatever their phases predict is taken for ground. */
  decades?: readonly Field[];
}

/** All fields must have readings at the same stations. Null if those are too few. */
export function krigePart(
  points: readonly MapPoint[],
  fields: readonly Field[],
  { minShiftSigma = 0, decades = [] }: PartOptions = {},
): Part | null {
  const stations = indicesWhere(fields[0]!.readings, isPresent);
  if (stations.length < MIN_STATIONS) return null;
  const kriging = new FactorialKriging(stations.map((i) => points[i]!));
  const neighbours = stations.map((_, i) => kriging.neighboursOf(i, N_NEIGHBOURS));
  const plain = fields.map((field) => ({ ...field, readings: field.readings.filter(isPresent) }));
  const decadeReadings = decades.map(({ readings }) => readings.filter(isPresent));
  const decadePhasesDeg = decadeReadings.map((readings) => readings.map(({ phaseDeg }) => phaseDeg));
  const regressed = plain.flatMap((field) => lessWhatPhasesShow(field, decadePhasesDeg, neighbours));
  const extremes = extremeVariances(plain, neighbours);

  function fit(field: Field<Reading>): FittedField {
    const phasesDeg = field.readings.map(({ phaseDeg }) => phaseDeg);
    const misfitsDeg = departures(phasesDeg, neighbours);
    const observations = field.readings.map(({ value, variance }, i) => ({
      value,
      variance: variance + (LOG10_PER_RADIAN * misfitsDeg[i]! * DEG) ** 2,
      extremeVariance: extremes[i]!,
    }));
    const { prior, logLikelihood } = kriging.fit(observations, minShiftSigma);
    const phaseMisfitDeg = rms(misfitsDeg);
    const phasePenalty = PHASE_MISFIT_POWER * Math.log(phaseMisfitDeg ** 2 + PHASE_MISFIT_FLOOR_DEG ** 2);
    return { ...field, observations, prior, phaseMisfitDeg, logWeight: field.logOdds + logLikelihood - phasePenalty };
  }

  const counted = weighted([...plain, ...regressed].map(fit));
  const estimates = counted.map(({ observations, prior }) => kriging.shiftsOf(observations, prior));
  const shiftAt = (i: number) => mixture(counted.map(({ weight }, k) => ({ ...estimates[k]![i]!, weight })));
  const shifts = stations.map((_, i) => shiftAt(i));
  return {
    shifts: new Map(stations.map((station, i) => [station, shifts[i]!])),
    changeWithPeriod: changeWithPeriod(shifts, decadeReadings, neighbours),
    shiftSigma: sum(counted, ({ weight, prior }) => weight * prior.shiftSigma),
    phaseMisfitDeg: sum(counted, ({ weight, phaseMisfitDeg }) => weight * phaseMisfitDeg),
    best: greatest(counted, ({ weight }) => weight)!,
  };
}
