/**
 * The transient of a rectangular loop on a layered earth (Nabighian and Macnae 1991, Electromagnetic Methods in Applied
 * Geophysics 2, 427): a Hankel transform to the field at each frequency, and a sine transform of that to each time.
 */
import type { LayeredEarth } from '../layered/impedance';
import { range } from '../numerics/arrays';
import { div, mul, scale, type Complex } from '../numerics/complex';
import { dot } from '../numerics/matrix';
import { extent } from '../numerics/statistics';
import { MU0 } from '../tensor/impedance';
import { besselWeights, filterGrid, gaussPoints, sineWeights, type FilterGrid, type Term } from './hankel';
import { WavenumberEarth } from './wavenumber-earth';

export interface Loop {
  sidesM: readonly [number, number];
  /** Where the coil lies from the middle, along those sides. `coincident` is a receiver that is the loop itself. */
  receiver: readonly [number, number] | 'coincident';
}

export interface GateTime {
  /** From the end of the ramp. */
  timeS: number;
  /** The current falls evenly over this time. */
  rampS: number;
  /** Of a current that is on for half the time, with signs in turn. Absent for a single pulse. */
  repetitionHz?: number;
}

/** The least wavenumber is in 1/m, and the greatest per distance to the wire. */
const WAVENUMBERS = { least: 3e-7, greatestPerDistance: 500, perDecade: 10 };

/** The sine filter reaches from and to these products of angular frequency and time. */
const FREQUENCIES = { least: 0.01, greatest: 1500, perDecade: 6 };

const PANELS_PER_SIDE = 6;

/** Earlier ones add under a thousandth. */
const N_PULSES = 4;

/** Each side adds ∫ (d/r) ∫ r_TE λ J₁(λr) dλ ds, where d is the coil's distance inside it. */
function coilWeights(grid: FilterGrid, sidesM: Loop['sidesM'], coilM: readonly [number, number]): Float64Array {
  const terms = [0, 1].flatMap((across) => {
    const along = 1 - across;
    const pieces = gaussPoints(-sidesM[along]! / 2, sidesM[along]! / 2, PANELS_PER_SIDE);
    return [-1, 1].flatMap((side) => {
      const insideM = sidesM[across]! / 2 + side * coilM[across]!;
      return pieces.map(({ at, weight }): Term => {
        const radius = Math.hypot(insideM, at - coilM[along]!);
        return { radius, coefficient: (weight * insideM) / radius };
      });
    });
  });
  return besselWeights(grid, 1, terms).map((weight, n) => weight * grid.points[n]!);
}

/** Neumann's double integral of ∫ r_TE J₀(λr) dλ, over the area. Only parallel sides count: each with itself, and against its opposite. */
function coincidentWeights(grid: FilterGrid, sidesM: Loop['sidesM']): Float64Array {
  const terms = [0, 1].flatMap((along) => {
    const lengthM = sidesM[along]!;
    return gaussPoints(0, lengthM, PANELS_PER_SIDE).flatMap(({ at, weight }): Term[] => {
      const coefficient = (4 * weight * (lengthM - at)) / (sidesM[0] * sidesM[1]);
      return [
        { radius: at, coefficient },
        { radius: Math.hypot(at, sidesM[1 - along]!), coefficient: -coefficient },
      ];
    });
  });
  return besselWeights(grid, 0, terms);
}

/** The nearest piece of wire is taken to lie this share of a side from the receiver. */
const NEAREST_SHARE = 0.02;

/** The ground's vertical field, in T/A, is the sum of its reflection coefficients with these weights. */
function fieldWeights({ sidesM, receiver }: Loop) {
  const greatest = WAVENUMBERS.greatestPerDistance / (NEAREST_SHARE * Math.min(...sidesM));
  const grid = filterGrid(WAVENUMBERS.least, greatest, WAVENUMBERS.perDecade);
  const weights = receiver === 'coincident' ? coincidentWeights(grid, sidesM) : coilWeights(grid, sidesM, receiver);
  return { wavenumbers: grid.points, weights: weights.map((weight) => (weight * MU0) / (4 * Math.PI)) };
}

/** A gate's voltage, as a sum of the responses to sudden switchings at these times before it. */
function switchings({ timeS, rampS, repetitionHz }: GateTime): Term[] {
  const logSpan = Math.log1p(rampS / timeS);
  const inRamp = gaussPoints(0, logSpan, Math.ceil(logSpan)).map(({ at, weight }) => {
    const radius = timeS * Math.exp(at);
    return { radius, coefficient: (weight * radius) / rampS };
  });
  const last = rampS > 0 ? inRamp : [{ radius: timeS, coefficient: 1 }];
  if (!repetitionHz) return last;
  // Going back by quarters of the period: on, the opposite pulse off, that on, and so on.
  const earlier = range(1, 2 * N_PULSES).map((quarter) => ({
    radius: timeS + rampS / 2 + quarter / (4 * repetitionHz),
    coefficient: quarter % 4 === 1 || quarter % 4 === 2 ? -1 : 1,
  }));
  return [...last, ...earlier];
}

/** Gives −dB/dt in V/(A·m²) at each gate. `slopes`, if given, receives each gate's derivatives by ln ρ of the layers. */
export type Transient = (earth: LayeredEarth, slopes?: Float64Array[]) => number[];

export function loopTransient(loop: Loop, gates: readonly GateTime[]): Transient {
  const { wavenumbers, weights } = fieldWeights(loop);
  const termsByGate = gates.map(switchings);
  const [firstS, lastS] = extent(termsByGate.flat().map(({ radius }) => radius));
  const grid = filterGrid(FREQUENCIES.least / lastS, FREQUENCIES.greatest / firstS, FREQUENCIES.perDecade);
  const gateWeights = termsByGate.map((terms) => sineWeights(grid, terms).map((weight) => (-2 * weight) / Math.PI));

  /** The imaginary part of the field. */
  function fieldAt(ground: WavenumberEarth, omega: number, sums?: Float64Array): number {
    let field = 0;
    for (let n = 0; n < wavenumbers.length; n++) {
      const wavenumber = wavenumbers[n]!;
      ground.tune(wavenumber, omega);
      const u = ground.surfaceValue('te');
      const sum: Complex = [wavenumber + u[0], u[1]];
      // r_TE = 2λ / (λ + u) − 1
      const kernel = div([2 * wavenumber * weights[n]!, 0], sum);
      field += kernel[1];
      if (sums) ground.addSlopes(scale(mul(kernel, div(u, sum)), -1), sums);
    }
    return field;
  }

  return (earth, slopes) => {
    const nLayers = earth.resistivities.length;
    const ground = new WavenumberEarth(earth);
    const sums = slopes && Array.from(grid.points, () => new Float64Array(2 * nLayers));
    const fields = grid.points.map((omega, k) => fieldAt(ground, omega, sums?.[k]));
    if (sums) {
      const byLayer = range(nLayers).map((layer) => Float64Array.from(sums, (pairs) => pairs[2 * layer + 1]!));
      for (const [gate, own] of gateWeights.entries()) slopes[gate] = Float64Array.from(byLayer, (of) => dot(own, of));
    }
    return gateWeights.map((own) => dot(own, fields));
  };
}
