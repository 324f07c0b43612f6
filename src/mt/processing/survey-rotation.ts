import { abs2 } from '../numerics/complex';
import { medianOrNull } from '../numerics/statistics';
import type { StationPair } from '../quality/station-pairs';
import { editableCopy, hasData, hasImpedance, IMPEDANCE, type Station, type Survey } from '../survey/station';
import { rotateTo } from '../tensor/rotation';

export interface RotatedStation extends StationPair {
  /** False where the station stays in its own axes, because rotation would have left it nothing. */
  rotated: boolean;
}

/** How the history says so. */
export const DECLINATION_NOTE = 'Added a declination';

/** Counts a station's axes from true north, where its file did from magnetic north. This replaces any added before. */
export function withDeclination(station: Station, declinationDeg: number): Station {
  const earlierDeg = station.declinationDeg ?? 0;
  if (declinationDeg === 0 || declinationDeg === earlierDeg) return station;
  const rotation = station.rotation.map((angleDeg) => angleDeg - earlierDeg + declinationDeg);
  const inPlaceOf = earlierDeg === 0 ? '' : `, in place of ${earlierDeg}`;
  const note = `${DECLINATION_NOTE} of ${declinationDeg} degrees${inPlaceOf}.`;
  return { ...editableCopy(station, note), rotation, declinationDeg };
}

export function rotateSurvey(survey: Survey, azimuthDeg: number, declinationDeg: number): RotatedStation[] {
  return survey.map((before) => {
    const inOwnAxes = withDeclination(before, declinationDeg);
    const turned = rotateTo(inOwnAxes, azimuthDeg, `Rotated to ${azimuthDeg} degrees east of north.`);
    const rotated = hasImpedance(before) ? hasImpedance(turned) : hasData(turned);
    return { before, after: rotated ? turned : inOwnAxes, rotated };
  });
}

function diagonalRatioAt({ values }: Station, index: number): number | null {
  const [xx, xy, yx, yy] = IMPEDANCE.map((component) => values[component][index]);
  if (!xx || !xy || !yx || !yy) return null;
  return Math.sqrt((abs2(xx) + abs2(yy)) / (abs2(xy) + abs2(yx)));
}

/** The median size of the diagonal over the off-diagonal elements. In the strike axes of a 2-D earth it is 0. */
export function diagonalRatio(survey: Survey): number | null {
  return medianOrNull(survey.flatMap((station) => station.frequencies.map((_, i) => diagonalRatioAt(station, i))));
}
