import { DataError } from '../data-error';
import type { Station, Survey } from '../survey/station';
import { averageCurve, inFirstQuadrant, soundingCurve, type SoundingPoint } from '../tensor/impedance';
import { suitsSource } from '../tensor/quadrant';
import { inAxes } from '../tensor/rotation';

/** te and tm are in strike axes, xy and yx in the station's own. */
export type CurveMode = 'det' | 'te' | 'tm' | 'xy' | 'yx';

export interface StationCurve {
  station: Station;
  curve: readonly SoundingPoint[];
}

/** With fewer frequencies than this a curve has no shape to invert. */
export const MIN_FREQUENCIES = 3;

/** `det` falls to the one mode of a station that has no other. */
export function curveInMode(station: Station, mode: CurveMode, strikeDeg?: number): SoundingPoint[] {
  if (mode === 'det') return averageCurve(station).curve;
  if (mode === 'xy' || mode === 'yx') return soundingCurve(station, mode);
  if (strikeDeg === undefined) {
    throw new DataError(`Mode ${mode} needs a strike, and there is none.`, 'Set strike, or use mode det, xy or yx.');
  }
  return soundingCurve(inAxes(station, strikeDeg), mode === 'te' ? 'xy' : 'yx');
}

/** The curves that a 1-D inversion can take, and the names of the stations that have too few values for one. */
export function invertibleCurves(
  survey: Survey,
  mode: CurveMode,
  strikeDeg?: number,
): { curves: StationCurve[]; leftOut: string[] } {
  const curves: StationCurve[] = [];
  const leftOut: string[] = [];
  for (const station of survey) {
    // No layered earth gives a plane wave a phase outside the quadrant.
    const curve = curveInMode(station, mode, strikeDeg).filter(station.transmitter ? suitsSource : inFirstQuadrant);
    if (curve.length >= MIN_FREQUENCIES) curves.push({ station, curve });
    else leftOut.push(station.name);
  }
  if (curves.length === 0) {
    throw new DataError(
      `No station has ${MIN_FREQUENCIES} usable ${mode} values.`,
      'Check the mode, the period range, and what QC masked.',
    );
  }
  return { curves, leftOut };
}
