/**
 * Each station's galvanic distortion, Z → C Z. A row of C is a gain times that row of the identity, with some of the other
 * mixed in. The unknowns are log10 of each row's squared gain, which is its static shift, and then each row's mixture.
 */
import type { Distortion } from '../../inversion/parameters';
import { withMeasured } from '../../inversion/priors/shift-prior';
import { multiply, transpose, type Matrix } from '../../numerics/matrix';
import { rotationMatrix } from '../../tensor/rotation';

/** Where a datum is, among the stations and among a reading's values. */
export interface Place {
  station: number;
  row: number;
  /** Within the row. */
  part: number;
}

export const TIPPER_ROW = 2;

/** The index of the datum's gain. Its mixture is as many further on as there are gains. */
export const curveOf = ({ station, row }: Place): number | null => (row === TIPPER_ROW ? null : 2 * station + row);

export const isDiagonal = ({ row, part }: Place): boolean => Math.floor(part / 2) === row;

/** `given` has log10 of each row's measured shift, or null. A mixture shows in the diagonal, so without that it is not solved for. */
export function volumeDistortion(
  given: readonly (number | null)[],
  places: readonly Place[],
  isFree: boolean,
): Distortion {
  const curvesAt = (own: readonly Place[]) => [...new Set(own.flatMap((place) => curveOf(place) ?? []))];
  const { reference, measured, solved } = withMeasured(given, curvesAt(places), isFree);
  const mixtures = isFree ? curvesAt(places.filter(isDiagonal)).map((curve) => given.length + curve) : [];
  return {
    reference: Float64Array.from([...reference, ...given.map(() => 0)]),
    measured,
    solved: new Set([...solved, ...mixtures]),
  };
}

/** Whether the other row is mixed into a datum's. */
export function isMixed(place: Place, { reference, solved }: Distortion): boolean {
  const curve = curveOf(place);
  return curve !== null && solved.has(reference.length / 2 + curve);
}

export function rowOf(unknowns: Float64Array, curve: number): { gain: number; mixture: number } {
  return { gain: 10 ** (unknowns[curve]! / 2), mixture: unknowns[unknowns.length / 2 + curve]! };
}

/** In the mesh's axes. */
export function matrixOf(unknowns: Float64Array, station: number): Matrix {
  const x = rowOf(unknowns, 2 * station);
  const y = rowOf(unknowns, 2 * station + 1);
  return [x.gain, x.gain * x.mixture, y.gain * y.mixture, y.gain];
}

/** The inverse of `matrixOf`. */
export function setMatrix(unknowns: Float64Array, station: number, [xx, xy, yx, yy]: Matrix): void {
  unknowns.set([2 * Math.log10(xx), 2 * Math.log10(yy)], 2 * station);
  unknowns.set([xy / xx, yx / yy], unknowns.length / 2 + 2 * station);
}

/** In axes that are turned clockwise by an angle. */
export function inAxes(matrix: Matrix, angleDeg: number): Matrix {
  const rotation = rotationMatrix(angleDeg);
  return multiply(multiply(rotation, matrix), transpose(rotation));
}

/** The static shift of each electric field, as a factor on resistivity, in the axes that the matrix is in. */
export function shiftsOf([xx, xy, yx, yy]: Matrix): { x: number; y: number } {
  return { x: xx ** 2 + yx ** 2, y: xy ** 2 + yy ** 2 };
}
