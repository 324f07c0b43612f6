/** Rough distances that hold anywhere on the Earth, for positions that no one map projection can take. */
import { DEG } from '../numerics/angles';
import type { Geographic } from './projection';

export const EARTH_RADIUS_M = 6_371_000;

/** Cartesian, in metres. */
export type SpacePoint = readonly [number, number, number];

export function onSphere({ latitude, longitude }: Geographic): SpacePoint {
  const fromAxisM = EARTH_RADIUS_M * Math.cos(latitude * DEG);
  return [
    fromAxisM * Math.cos(longitude * DEG),
    fromAxisM * Math.sin(longitude * DEG),
    EARTH_RADIUS_M * Math.sin(latitude * DEG),
  ];
}

/** The length of the straight line, which is within 1 % of that along the ground up to 3,000 km. */
export const chordM = (a: SpacePoint, b: SpacePoint): number => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
