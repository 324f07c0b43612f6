/** Measured static shifts as a section needs them: along strike and across it. */
import { DEG } from '../numerics/angles';
import type { ShiftFactors } from './static-shift';

/** A shift that is this near to one of the factors' axes does not depend on the other's factor. */
const NEGLIGIBLE_SHARE = Math.sin(10 * DEG) ** 2;

/**
 * The factor on the resistivity of an electric field along an azimuth: the squared length that the two gains give it.
 * They turn it too, but that is twist and shear. Null if it depends on a factor that is not given.
 */
export function factorAlong({ xy, yx, axes }: Pick<ShiftFactors, 'xy' | 'yx' | 'axes'>, azimuthDeg: number) {
  const shareOfY = Math.sin((azimuthDeg - axes) * DEG) ** 2;
  if (xy !== null && yx !== null) return (1 - shareOfY) * xy + shareOfY * yx;
  if (shareOfY <= NEGLIGIBLE_SHARE) return xy;
  return 1 - shareOfY <= NEGLIGIBLE_SHARE ? yx : null;
}
