/** How far a station's data are from any that a 2-D earth with a given strike could make. */
import { DEG } from '../../numerics/angles';
import { windowAround } from '../../numerics/arrays';
import { abs2 } from '../../numerics/complex';
import { median } from '../../numerics/statistics';
import type { Station } from '../../survey/station';
import { phaseTensors, type PhaseTensor } from '../../tensor/phase-tensor';

export interface Departure {
  frequency: number;
  size: number;
}

/** Two numbers that are zero over a 2-D earth: the sum of their squares, and the variance of each. */
interface Remainder {
  frequency: number;
  squared: number;
  variance: number;
}

/** A median over five periods ignores two wild ones. */
const HALF_WINDOW = 2;

/** The median of five values of χ² with two degrees of freedom passes this once in fifty times. */
const CHANCE_CHI_SQUARED = 4;

function beyondNoise(remainders: readonly Remainder[]): Departure[] {
  const excesses = remainders.map(({ squared, variance }) => squared - CHANCE_CHI_SQUARED * variance);
  return remainders.map(({ frequency }, i) => {
    const lasting = median(windowAround(excesses, i, HALF_WINDOW));
    return { frequency, size: Math.sqrt(Math.max(0, lasting)) };
  });
}

/** The symmetric and the skew part of the elements that lie off the diagonal in strike axes, as angles. */
function offDiagonalOf(tensor: PhaseTensor, strikeDeg: number): Remainder {
  const { frequency, phiMinDeg, phiMaxDeg, skewDeg, azimuthDeg, errors, noise } = tensor;
  const fromStrike = (azimuthDeg + skewDeg - strikeDeg) * DEG;
  const symmetric = (((phiMaxDeg - phiMinDeg) * DEG) / 2) * Math.sin(2 * fromStrike);
  // A small change in tan φ, as a share of it, changes φ by this many times as much.
  const anglePerShare = Math.sin((phiMaxDeg + phiMinDeg) * DEG) / 2;
  const skew = anglePerShare * Math.sin(2 * skewDeg * DEG);
  const variance = errors ? (errors.phiDeg * DEG) ** 2 / 2 : (anglePerShare * noise) ** 2;
  return { frequency, squared: symmetric ** 2 + skew ** 2, variance };
}

/**
 * In radians of phase. The phase tensor is free of galvanic distortion, so a departure shows at the periods that sense
 * its cause. The misfit of a decomposition does not: its one twist and shear spread it over the whole curve.
 */
export function impedanceDepartures(station: Station, strikeDeg: number): Departure[] {
  return beyondNoise(phaseTensors(station).map((tensor) => offDiagonalOf(tensor, strikeDeg)));
}

/** The tipper along strike, of a station in strike axes. */
export function tipperDepartures({ frequencies, values, errors }: Station, assumedError: number): Departure[] {
  const remainders = frequencies.flatMap((frequency, i) => {
    const along = values.tx[i];
    return along ? [{ frequency, squared: abs2(along), variance: (errors.tx[i] ?? assumedError) ** 2 }] : [];
  });
  return beyondNoise(remainders);
}
