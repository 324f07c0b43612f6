/** The simulation of a volume: the tasks' values, distorted, and picked out as the data. */
import type { Simulation } from '../../inversion/simulation';
import { curveOf, rowOf, type Place } from './distortion';
import { VALUES_PER_ROW } from './sensitivities/tasks';

/** The values of all tasks, one after another, and their sensitivities to the cells. */
export interface VolumeSimulator {
  simulate(log10Rho: Float64Array): Promise<Float64Array>;
  times(change: Float32Array): Promise<Float64Array>;
  transposeTimes(values: Float32Array): Promise<Float64Array>;
}

/** `firstValue` is that of the datum's reading. */
export type ValuePlace = Place & { firstValue: number };

/** Of a product with J and then with its transpose, which are in single precision. */
export const PRODUCT_PRECISION = 1e-9;

const LN_GAIN_PER_SHIFT = Math.LN10 / 2;

/** A datum is own × one value + other × another. */
interface Term {
  ownAt: number;
  otherAt: number;
  own: number;
  other: number;
  /** The indices of its distortion in the model, and its derivatives by them. A tipper has none. */
  unknowns: number[];
  slopes: number[];
}

export class VolumeSimulation implements Simulation {
  /** Of the last model, without distortion. */
  values: Float64Array = new Float64Array(0);
  private terms: Term[] = [];
  private nUnknowns = 0;

  constructor(
    private readonly simulator: VolumeSimulator,
    private readonly places: readonly ValuePlace[],
    private readonly nCells: number,
  ) {}

  async predict(model: Float64Array): Promise<Float64Array> {
    const values = await this.simulator.simulate(model.slice(0, this.nCells));
    this.values = values;
    this.nUnknowns = model.length;
    this.terms = this.places.map((place) => this.termOf(place, model.subarray(this.nCells)));
    return Float64Array.from(
      this.terms,
      ({ own, ownAt, other, otherAt }) => own * values[ownAt]! + other * values[otherAt]!,
    );
  }

  async times(change: Float64Array): Promise<Float64Array> {
    const values = await this.simulator.times(new Float32Array(change.subarray(0, this.nCells)));
    const data = new Float64Array(this.terms.length);
    for (let i = 0; i < data.length; i++) {
      const { own, ownAt, other, otherAt, unknowns, slopes } = this.terms[i]!;
      data[i] = own * values[ownAt]! + other * values[otherAt]!;
      for (let n = 0; n < unknowns.length; n++) data[i]! += slopes[n]! * change[unknowns[n]!]!;
    }
    return data;
  }

  async transposeTimes(data: Float64Array): Promise<Float64Array> {
    const values = new Float32Array(this.values.length);
    const back = new Float64Array(this.nUnknowns);
    for (let i = 0; i < data.length; i++) {
      const { own, ownAt, other, otherAt, unknowns, slopes } = this.terms[i]!;
      values[ownAt]! += own * data[i]!;
      values[otherAt]! += other * data[i]!;
      for (let n = 0; n < unknowns.length; n++) back[unknowns[n]!]! += slopes[n]! * data[i]!;
    }
    back.set(await this.simulator.transposeTimes(values));
    return back;
  }

  /** The derivatives of all data by their gains, and by their mixtures. */
  distortionSlopes(): Float64Array[] {
    return [0, 1].map((unknown) => Float64Array.from(this.terms, ({ slopes }) => slopes[unknown] ?? 0));
  }

  private termOf(place: ValuePlace, distortion: Float64Array): Term {
    const { firstValue, row, part } = place;
    const ownAt = firstValue + VALUES_PER_ROW * row + part;
    const curve = curveOf(place);
    if (curve === null) return { ownAt, otherAt: ownAt, own: 1, other: 0, unknowns: [], slopes: [] };
    const otherAt = firstValue + VALUES_PER_ROW * (1 - row) + part;
    const { gain, mixture } = rowOf(distortion, curve);
    const byMixture = gain * this.values[otherAt]!;
    const datum = gain * this.values[ownAt]! + mixture * byMixture;
    const unknowns = [this.nCells + curve, this.nCells + distortion.length / 2 + curve];
    return {
      ownAt,
      otherAt,
      own: gain,
      other: gain * mixture,
      unknowns,
      slopes: [LN_GAIN_PER_SHIFT * datum, byMixture],
    };
  }
}
