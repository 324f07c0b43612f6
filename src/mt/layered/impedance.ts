import type { Complex } from '../numerics/complex';
import { FIELD_UNITS_PER_OHM, MU0 } from '../tensor/impedance';

/** The last resistivity is the half-space's, so there is one thickness fewer. */
export interface LayeredEarth {
  resistivities: ArrayLike<number>;
  thicknessesM: ArrayLike<number>;
}

/** That of a plane wave, or of a transmitter at one station. */
export type LayeredImpedance = (earth: LayeredEarth, frequency: number, sensitivity?: Float64Array) => Complex;

/**
 * Zxy in mV/km/nT over a layered earth, by the recursion of Wait (1954, Geophysics 19, 281) in its stable form
 * Z = ζ (1 − r e) / (1 + r e), with ζ = √(iωμρ), r = (ζ − Z₊) / (ζ + Z₊) and e = exp(−2kh). Z₊ is the impedance at
 * the top of the layer below.
 *
 * `sensitivity`, if given, receives ∂ln Z / ∂ln ρ for each layer as (real, imaginary) pairs. This is the inner loop of
 * the 1-D inversion, so the complex arithmetic is written out, with the letters of the formulas as names.
 */
export function layeredImpedance(earth: LayeredEarth, frequency: number, sensitivity?: Float64Array): Complex {
  const { resistivities, thicknessesM } = earth;
  const n = resistivities.length;
  const halfOmegaMu = Math.PI * frequency * MU0;
  // ∂ln Zⱼ / ∂ln Zⱼ₊₁, which carries a deeper layer's sensitivity up through layer j.
  const carry = sensitivity ? new Float64Array(2 * n) : undefined;

  // The half-space: Z = ζ, and so ∂ln Z / ∂ln ρ = 1/2.
  let zRe = Math.sqrt(halfOmegaMu * resistivities[n - 1]!);
  let zIm = zRe;
  sensitivity?.set([0.5, 0], 2 * (n - 1));

  for (let j = n - 2; j >= 0; j--) {
    // ζ = zeta (1 + i), and 2kh = u (1 + i).
    const zeta = Math.sqrt(halfOmegaMu * resistivities[j]!);
    const u = (2 * thicknessesM[j]! * zeta) / resistivities[j]!;

    // e = exp(−2kh)
    const decay = Math.exp(-u);
    const eRe = decay * Math.cos(u);
    const eIm = -decay * Math.sin(u);

    // r = (ζ − Z₊) / (ζ + Z₊)
    const sumRe = zeta + zRe;
    const sumIm = zeta + zIm;
    const sumNorm = sumRe * sumRe + sumIm * sumIm;
    const rRe = ((zeta - zRe) * sumRe + (zeta - zIm) * sumIm) / sumNorm;
    const rIm = ((zeta - zIm) * sumRe - (zeta - zRe) * sumIm) / sumNorm;

    // q = r e, and Z = ζ (1 − q) / (1 + q)
    const qRe = rRe * eRe - rIm * eIm;
    const qIm = rRe * eIm + rIm * eRe;
    const norm = (1 + qRe) ** 2 + qIm * qIm;
    const ratioRe = (1 - qRe * qRe - qIm * qIm) / norm;
    const ratioIm = (-2 * qIm) / norm;
    zRe = zeta * (ratioRe - ratioIm);
    zIm = zeta * (ratioRe + ratioIm);
    if (!sensitivity || !carry) continue;

    // d = 1 − q², and g = 1 / d
    const dRe = 1 - qRe * qRe + qIm * qIm;
    const dIm = -2 * qRe * qIm;
    const dNorm = dRe * dRe + dIm * dIm;
    const gRe = dRe / dNorm;
    const gIm = -dIm / dNorm;

    // t = 1 − r², and carry = g e t
    const tRe = 1 - rRe * rRe + rIm * rIm;
    const tIm = -2 * rRe * rIm;
    const etRe = eRe * tRe - eIm * tIm;
    const etIm = eRe * tIm + eIm * tRe;
    const carryRe = gRe * etRe - gIm * etIm;
    const carryIm = gRe * etIm + gIm * etRe;
    carry[2 * j] = carryRe;
    carry[2 * j + 1] = carryIm;

    // ∂ln Zⱼ / ∂ln ρⱼ = (1 − carry) / 2 − g q · 2kh
    const gqRe = gRe * qRe - gIm * qIm;
    const gqIm = gRe * qIm + gIm * qRe;
    sensitivity[2 * j] = (1 - carryRe) / 2 - u * (gqRe - gqIm);
    sensitivity[2 * j + 1] = -carryIm / 2 - u * (gqRe + gqIm);
  }
  if (sensitivity && carry) carryToSurface(sensitivity, carry);
  return [zRe * FIELD_UNITS_PER_OHM, zIm * FIELD_UNITS_PER_OHM];
}

/** The chain rule: multiplies each layer's own sensitivity by the product of `carry` over the layers above it. */
function carryToSurface(sensitivity: Float64Array, carry: Float64Array): void {
  let productRe = 1;
  let productIm = 0;
  for (let k = 0; k < carry.length; k += 2) {
    const ownRe = sensitivity[k]!;
    const ownIm = sensitivity[k + 1]!;
    sensitivity[k] = productRe * ownRe - productIm * ownIm;
    sensitivity[k + 1] = productRe * ownIm + productIm * ownRe;

    const nextRe = productRe * carry[k]! - productIm * carry[k + 1]!;
    const nextIm = productRe * carry[k + 1]! + productIm * carry[k]!;
    productRe = nextRe;
    productIm = nextIm;
  }
}
