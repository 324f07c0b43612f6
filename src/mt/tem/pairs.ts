/** Which TEM sounding belongs to each station, and whether the two agree. */
import { least } from 'd3-array';
import { DataError } from '../data-error';
import type { ShiftFactors } from '../distortion/static-shift';
import { listed } from '../finding';
import { layoutOf, type Layout } from '../geometry/layout';
import { frameOfLayout } from '../geometry/map-frame';
import { distanceM, type MapPoint } from '../geometry/map-points';
import { significant } from '../numerics/rounding';
import { maximum } from '../numerics/statistics';
import type { Mode, Station, Survey } from '../survey/station';
import { fitJointly, type JointFit, type Refusal } from './joint';
import type { TemSounding } from './sounding';

export interface Pair {
  station: Station;
  sounding: TemSounding;
  /** Null where the two were paired by their names. */
  distanceM: number | null;
}

export interface FittedPair extends Pair {
  fit: JointFit | null;
  verdict: 'used' | 'no_layered_fit' | Refusal;
}

/** A sounding speaks for the ground this far from its middle, or a side of its loop if that is more. */
export const PAIRING_DISTANCE_M = 150;

/** Eastings and northings are taken to be in the system of the survey's maps. */
function placeIn(layout: Layout, { latitude, longitude, grid }: TemSounding): MapPoint | undefined {
  if (layout.placed.length === 0) return undefined;
  const frame = frameOfLayout(layout);
  if (latitude !== null && longitude !== null) return frame.fromGeographic?.({ latitude, longitude });
  return grid && frame.fromMap({ eastM: grid.eastingM, northM: grid.northingM });
}

/** Each station takes its nearest sounding. Where either has no position, `namesake` gives the station of a sounding's name. */
export function pairsOf(
  survey: Survey,
  soundings: readonly TemSounding[],
  namesake: (name: string) => Station | undefined,
): Pair[] {
  const layout = layoutOf(survey);
  const placeOf = new Map(layout.placed.map((point) => [point.station, point]));
  const placed = soundings.map((sounding) => ({ sounding, at: placeIn(layout, sounding) }));
  return survey.flatMap((station) => {
    const own = placeOf.get(station);
    const candidates = placed.flatMap(({ sounding, at }): Pair | [] => {
      if (!own || !at) return namesake(sounding.name) === station ? { station, sounding, distanceM: null } : [];
      const gapM = distanceM(own, at);
      return gapM <= maximum([PAIRING_DISTANCE_M, ...sounding.loop.sidesM])
        ? { station, sounding, distanceM: gapM }
        : [];
    });
    const namesakes = candidates.filter((pair) => pair.distanceM === null).map(({ sounding }) => sounding.file);
    if (namesakes.length > 1) {
      throw new DataError(
        `Several TEM soundings have the name of station ${station.name}, and no position: in ${listed(namesakes)}.`,
        "Give their positions, or name only the file of this station's line.",
      );
    }
    return least(candidates, (pair) => pair.distanceM ?? 0) ?? [];
  });
}

/** Of the TEM or of the MT. */
const MAX_PAIR_RMS = 2;

/** A shift that is less sure than this was not measured: the two see different depths. */
const MAX_ERROR_LOG10 = 0.1;

/** The station is in the axes that the shifts are wanted in. */
export async function fittedPair(pair: Pair): Promise<FittedPair> {
  const fit = await fitJointly(pair.station, pair.sounding);
  if (typeof fit === 'string') return { ...pair, fit: null, verdict: fit };
  if (Math.max(fit.temRms, fit.mtRms) > MAX_PAIR_RMS) return { ...pair, fit, verdict: 'no_layered_fit' };
  const isSure = Object.values(fit.modes).every(({ errorLog10 }) => errorLog10 <= MAX_ERROR_LOG10);
  return { ...pair, fit, verdict: isSure ? 'used' : 'no_overlap' };
}

export function factorsOf({ station, fit }: FittedPair): ShiftFactors {
  const valueOf = (mode: Mode, key: 'factor' | 'errorLog10', digits: number) =>
    fit?.modes[mode] ? significant(fit.modes[mode][key], digits) : null;
  return {
    station: station.name,
    xy: valueOf('xy', 'factor', 6),
    yx: valueOf('yx', 'factor', 6),
    axes: station.rotation[0]!,
    xyLog10Error: valueOf('xy', 'errorLog10', 3),
    yxLog10Error: valueOf('yx', 'errorLog10', 3),
  };
}
