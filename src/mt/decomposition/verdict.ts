/** Where the decomposition's model fails, by station, by band and overall. */
import { greatest } from 'd3-array';
import { groupBy } from '../numerics/arrays';
import { extent, median } from '../numerics/statistics';
import { namesOf } from '../survey/station';
import { MIN_SHARE_3D } from '../tensor/dimensionality';
import { decadeOf, powerOfTen } from '../tensor/survey-periods';
import { TWIST_AND_SHEAR } from './angle-fit';
import type { DecomposedPeriod, DecomposedStation, Decomposition } from './decompose-survey';
import { overallRms } from './misfit';
import { MIN_TENSORS } from './station-fit';

export interface BandMisfit {
  fromPeriodS: number;
  toPeriodS: number;
  nTensors: number;
  medianRms: number;
  failingShare: number;
}

/** Neighbouring decades in all of which the model fails, or in none. Its ends are measured periods. */
export interface PeriodRun {
  shortestS: number;
  longestS: number;
  nTensors: number;
  failingShare: number;
}

/** Of the band that was fitted, unless it says otherwise. */
export interface Verdict {
  rms: number;
  failingShare: number;
  is3D: boolean;
  stations3D: string[];
  /** The others whose usual tensor scatters about the model by much more than its error bars. */
  noisyStations: string[];
  /** By decade. */
  bands: BandMisfit[];
  runs3D: PeriodRun[];
  /** The one with the most tensors among those that the model fits. Null if none has enough to be fitted alone. */
  bestRun2D: PeriodRun | null;
  failsOutsideBand: boolean;
}

/** A station's error bars are too small when its median misfit is this many times what they allow. A judgement. */
const MAX_MEDIAN_RMS = 2;

const inBand = ({ periods }: DecomposedStation): DecomposedPeriod[] => periods.filter(({ isInBand }) => isInBand);

const failingShareOf = (periods: readonly DecomposedPeriod[]): number =>
  periods.filter(({ fails }) => fails).length / periods.length;

const medianRmsOf = (periods: readonly DecomposedPeriod[]): number => median(periods.map(({ rms }) => rms));

const are3D = (periods: readonly DecomposedPeriod[]): boolean => failingShareOf(periods) >= MIN_SHARE_3D;

const isStation3D = (station: DecomposedStation): boolean => are3D(inBand(station));

const byDecade = (periods: readonly DecomposedPeriod[]) => [...groupBy(periods, decadeOf)].sort(([a], [b]) => a - b);

function periodRuns(periods: readonly DecomposedPeriod[]): PeriodRun[] {
  const runs: DecomposedPeriod[][] = [];
  for (const [, inDecade] of byDecade(periods)) {
    const last = runs.at(-1);
    if (last && are3D(last) === are3D(inDecade)) runs[runs.length - 1] = last.concat(inDecade);
    else runs.push(inDecade);
  }
  return runs.map((run) => {
    const [shortestS, longestS] = extent(run.map(({ frequency }) => 1 / frequency));
    return { shortestS, longestS, nTensors: run.length, failingShare: failingShareOf(run) };
  });
}

function bandMisfits(periods: readonly DecomposedPeriod[]): BandMisfit[] {
  return byDecade(periods).map(([decade, inDecade]) => ({
    fromPeriodS: powerOfTen(decade),
    toPeriodS: powerOfTen(decade + 1),
    nTensors: inDecade.length,
    medianRms: medianRmsOf(inDecade),
    failingShare: failingShareOf(inDecade),
  }));
}

/** There must be at least one station. */
export function verdictOn(stations: readonly DecomposedStation[]): Verdict {
  const fitted = stations.flatMap(inBand);
  const failingShare = failingShareOf(fitted);
  const runs = periodRuns(fitted);
  const runs3D = runs.filter((run) => run.failingShare >= MIN_SHARE_3D);
  const usable = runs.filter((run) => !runs3D.includes(run) && run.nTensors >= MIN_TENSORS * stations.length);
  const outside = stations.flatMap(({ periods }) => periods.filter(({ isInBand }) => !isInBand));
  const isNoisy = (station: DecomposedStation) =>
    !isStation3D(station) && medianRmsOf(inBand(station)) > MAX_MEDIAN_RMS;
  return {
    rms: overallRms(fitted, TWIST_AND_SHEAR.length * stations.length),
    failingShare,
    is3D: failingShare >= MIN_SHARE_3D,
    stations3D: namesOf(stations.filter(isStation3D)),
    noisyStations: namesOf(stations.filter(isNoisy)),
    bands: bandMisfits(fitted),
    runs3D,
    bestRun2D: greatest(usable, ({ nTensors }) => nTensors) ?? null,
    failsOutsideBand: outside.length > 0 && are3D(outside),
  };
}

/** Null where a wrong strike may have caused the misfit, or large errors may have hidden one. */
export function isShown3D({ axesAreRuledOut, isTooNoisyToTest }: Decomposition, { is3D }: Verdict): boolean | null {
  const isOpen = is3D ? axesAreRuledOut : isTooNoisyToTest;
  return isOpen ? null : is3D;
}
