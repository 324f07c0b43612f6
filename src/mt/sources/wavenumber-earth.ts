/**
 * A layered earth as a field of one horizontal wavenumber λ meets it (Ward and Hohmann 1988, Electromagnetic Methods in
 * Applied Geophysics 1, 131), with no displacement currents. This is the inner loop of every source's response, so the
 * complex arithmetic is written out.
 */
import type { LayeredEarth } from '../layered/impedance';
import type { Complex } from '../numerics/complex';
import { MU0 } from '../tensor/impedance';

/** With u² = λ² + iωμ/ρ, a layer's own value is u for TE, and its impedance uρ for TM. */
export type Polarisation = 'te' | 'tm';

/** What has passed through so many e-foldings, down and up again, is lost in rounding. */
const MAX_ATTENUATION = 25;

/** Each is a (real, imaginary) pair for each layer. */
const pairsFor = (nLayers: number) => new Float64Array(2 * nLayers);

export class WavenumberEarth {
  private readonly u: Float64Array;
  /** exp(−2uh) */
  private readonly e: Float64Array;
  /** The reflection coefficient at each layer's base, in the last `surfaceValue`. */
  private readonly r: Float64Array;
  /** The deepest layer that the field reaches, which stands for a half-space. */
  private last = 0;
  private omegaMu = 0;
  private polarisation: Polarisation = 'te';

  constructor(private readonly earth: LayeredEarth) {
    const nLayers = earth.resistivities.length;
    this.u = pairsFor(nLayers);
    this.e = pairsFor(nLayers);
    this.r = pairsFor(nLayers);
  }

  tune(wavenumber: number, angularFrequency: number): void {
    const { u, e } = this;
    const { resistivities, thicknessesM } = this.earth;
    const squared = wavenumber * wavenumber;
    this.omegaMu = angularFrequency * MU0;
    let attenuation = 0;
    for (let j = 0; ; j++) {
      const induction = this.omegaMu / resistivities[j]!;
      const uRe = Math.sqrt((Math.sqrt(squared * squared + induction * induction) + squared) / 2);
      const uIm = induction / (2 * uRe);
      u[2 * j] = uRe;
      u[2 * j + 1] = uIm;
      this.last = j;
      if (j === resistivities.length - 1) return;
      const twiceM = 2 * thicknessesM[j]!;
      attenuation += twiceM * uRe;
      if (attenuation > MAX_ATTENUATION) return;
      const decay = Math.exp(-twiceM * uRe);
      e[2 * j] = decay * Math.cos(twiceM * uIm);
      e[2 * j + 1] = -decay * Math.sin(twiceM * uIm);
    }
  }

  /** By the recursion Y = y (1 − r e) / (1 + r e), where y is the layer's own value and r = (y − Y₊) / (y + Y₊). */
  surfaceValue(polarisation: Polarisation): Complex {
    const { u, e, r, last } = this;
    const { resistivities } = this.earth;
    const isTm = polarisation === 'tm';
    this.polarisation = polarisation;
    let belowRe = u[2 * last]! * (isTm ? resistivities[last]! : 1);
    let belowIm = u[2 * last + 1]! * (isTm ? resistivities[last]! : 1);
    for (let j = last - 1; j >= 0; j--) {
      const factor = isTm ? resistivities[j]! : 1;
      const ownRe = factor * u[2 * j]!;
      const ownIm = factor * u[2 * j + 1]!;
      const sumRe = ownRe + belowRe;
      const sumIm = ownIm + belowIm;
      const perSum = 1 / (sumRe * sumRe + sumIm * sumIm);
      const rRe = ((ownRe - belowRe) * sumRe + (ownIm - belowIm) * sumIm) * perSum;
      const rIm = ((ownIm - belowIm) * sumRe - (ownRe - belowRe) * sumIm) * perSum;
      r[2 * j] = rRe;
      r[2 * j + 1] = rIm;

      // q = r e
      const qRe = rRe * e[2 * j]! - rIm * e[2 * j + 1]!;
      const qIm = rRe * e[2 * j + 1]! + rIm * e[2 * j]!;
      const perNorm = 1 / ((1 + qRe) * (1 + qRe) + qIm * qIm);
      const ratioRe = (1 - qRe * qRe - qIm * qIm) * perNorm;
      const ratioIm = -2 * qIm * perNorm;
      belowRe = ownRe * ratioRe - ownIm * ratioIm;
      belowIm = ownRe * ratioIm + ownIm * ratioRe;
    }
    return [belowRe, belowIm];
  }

  /** Adds `factor` × ∂ln Y / ∂ln ρ of the last `surfaceValue` to `sums`, which has a pair for each layer. */
  addSlopes(factor: Complex, sums: Float64Array): void {
    const { u, e, r, last } = this;
    const { resistivities, thicknessesM } = this.earth;
    const ofResistivity = this.polarisation === 'tm' ? 1 : 0;
    let [aboveRe, aboveIm] = factor;
    for (let j = 0; j <= last; j++) {
      const uRe = u[2 * j]!;
      const uIm = u[2 * j + 1]!;
      // a = ∂ln u / ∂ln ρ = −iωμ / (2ρu²)
      const perU = this.omegaMu / resistivities[j]! / (2 * (uRe * uRe + uIm * uIm) ** 2);
      const aRe = -2 * uRe * uIm * perU;
      const aIm = -(uRe * uRe - uIm * uIm) * perU;

      // c = ∂ln Y / ∂ln Y₊ = g e (1 − r²), and p = ∂ln Y / ∂ln uh = 4uh g q, with g = 1 / (1 − q²). A half-space has neither.
      let cRe = 0;
      let cIm = 0;
      let pRe = 0;
      let pIm = 0;
      if (j < last) {
        const rRe = r[2 * j]!;
        const rIm = r[2 * j + 1]!;
        const qRe = rRe * e[2 * j]! - rIm * e[2 * j + 1]!;
        const qIm = rRe * e[2 * j + 1]! + rIm * e[2 * j]!;
        const dRe = 1 - qRe * qRe + qIm * qIm;
        const dIm = -2 * qRe * qIm;
        const perD = 1 / (dRe * dRe + dIm * dIm);
        const geRe = (e[2 * j]! * dRe + e[2 * j + 1]! * dIm) * perD;
        const geIm = (e[2 * j + 1]! * dRe - e[2 * j]! * dIm) * perD;
        const gqRe = geRe * rRe - geIm * rIm;
        const gqIm = geRe * rIm + geIm * rRe;
        cRe = geRe - (gqRe * rRe - gqIm * rIm);
        cIm = geIm - (gqRe * rIm + gqIm * rRe);
        pRe = 4 * thicknessesM[j]! * (uRe * gqRe - uIm * gqIm);
        pIm = 4 * thicknessesM[j]! * (uRe * gqIm + uIm * gqRe);
      }
      // The layer's own slope is a (1 − c + p), and for TM 1 − c more.
      const ownRe = aRe * (1 - cRe + pRe) - aIm * (pIm - cIm) + ofResistivity * (1 - cRe);
      const ownIm = aRe * (pIm - cIm) + aIm * (1 - cRe + pRe) - ofResistivity * cIm;
      sums[2 * j]! += aboveRe * ownRe - aboveIm * ownIm;
      sums[2 * j + 1]! += aboveRe * ownIm + aboveIm * ownRe;

      const nextRe = aboveRe * cRe - aboveIm * cIm;
      aboveIm = aboveRe * cIm + aboveIm * cRe;
      aboveRe = nextRe;
    }
  }
}
