/** The phase tensors of a whole survey: its strike and dimensionality overall, by station and by band. */
import { median } from '../numerics/statistics';
import type { Survey } from '../survey/station';
import { surveyDimensionality, type Dimensionality, type DimensionalityLimits } from './dimensionality';
import { phaseTensors, type PhaseTensor } from './phase-tensor';
import { isWellDetermined, nearestBranch, strikeAxis, surveyStrike, type FoundStrike } from './strike';
import { decadeOf, powerOfTen } from './survey-periods';

export interface StationTensors {
  name: string;
  tensors: PhaseTensor[];
}

/** Of a part of the survey. Angles are in degrees, and the uncertainty is half the width of a 95 % interval. */
export interface LocalStrike {
  strike: number | null;
  uncertainty: number | null;
  dimensionality: Dimensionality | null;
}

export interface TensorAnalysis extends FoundStrike {
  stations: StationTensors[];
  /** Null where no station has a full tensor. */
  dimensionality: Dimensionality | null;
  counts: Record<Dimensionality, number>;
  /** The share of the clear ellipses that stray from the common axis, if that alone makes the survey 3-D. */
  strayShare: number | null;
  byStation: ({ station: string } & LocalStrike)[];
  byBand: ({ fromPeriodS: number; toPeriodS: number } & LocalStrike)[];
}

/** With no strike for the survey, a local axis is given in the quadrant around this, from 0° to 90°. */
const MIDDLE_OF_QUADRANT_DEG = 45;

/** Of an axis and its normal, the one nearer to `towardsDeg` is taken for the strike. */
function localStrike(groups: PhaseTensor[][], towardsDeg: number, limits: DimensionalityLimits): LocalStrike {
  const axis = strikeAxis(groups);
  return {
    strike: axis && isWellDetermined(axis) ? nearestBranch(axis.axisDeg, towardsDeg) : null,
    uncertainty: axis?.uncertaintyDeg ?? null,
    dimensionality: surveyDimensionality(groups.flat(), limits).overall,
  };
}

export function analyseTensors(survey: Survey, limits: DimensionalityLimits): TensorAnalysis {
  const stations = survey.map((station) => ({ name: station.name, tensors: phaseTensors(station) }));
  const groups = stations.map(({ tensors }) => tensors);
  const all = groups.flat();
  const { overall, counts, strayShare } = surveyDimensionality(all, limits);
  const axis = surveyStrike(survey, groups);
  const strike = axis && isWellDetermined(axis) ? axis : null;

  const towardsDeg = strike?.strikeDeg ?? MIDDLE_OF_QUADRANT_DEG;
  const byStation = stations.map(({ name, tensors }) => ({
    station: name,
    ...localStrike([tensors], towardsDeg, limits),
  }));
  const decades = [...new Set(all.map(decadeOf))].sort((a, b) => a - b);
  const byBand = decades.map((decade) => {
    const inBand = groups.map((tensors) => tensors.filter((tensor) => decadeOf(tensor) === decade));
    const band = { fromPeriodS: powerOfTen(decade), toPeriodS: powerOfTen(decade + 1) };
    return { ...band, ...localStrike(inBand, towardsDeg, limits) };
  });
  return {
    stations,
    dimensionality: overall,
    counts,
    strayShare,
    strike,
    uncertaintyDeg: axis?.uncertaintyDeg ?? null,
    byStation,
    byBand,
  };
}

/** The azimuths of the tensors that have an axis: those whose ellipticity passes the threshold and twice its noise. */
export function ellipticalAzimuthsDeg(stations: readonly StationTensors[], limits: DimensionalityLimits): number[] {
  return stations
    .flatMap(({ tensors }) => tensors)
    .filter(({ ellipticity, noise }) => ellipticity > Math.max(limits.ellipticityThreshold, 2 * noise))
    .map(({ azimuthDeg }) => azimuthDeg);
}

/** Stands for the survey in a figure of one station. At least one station must have a tensor. */
export function stationOfMedianSkew(stations: readonly StationTensors[]): StationTensors {
  const skewOf = ({ tensors }: StationTensors) => median(tensors.map(({ skewDeg }) => Math.abs(skewDeg)));
  const ranked = stations
    .filter(({ tensors }) => tensors.length > 0)
    .map((station) => ({ station, skewDeg: skewOf(station) }))
    .sort((a, b) => a.skewDeg - b.skewDeg);
  return ranked[Math.floor(ranked.length / 2)]!.station;
}
