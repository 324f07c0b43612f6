/** From the unknowns to the data, and the derivative of that. Data are in the simulator's order. */
import type { Simulation } from '../../forward/section/simulator';
import { wrapAngle } from '../../numerics/angles';
import type { Datum } from '../data/profile';
import { trustIn } from '../misfit';
import { bounded, type Bounds } from './bounds';
import type { Operator } from './krylov';
import { shiftIndexOf, type Shifts } from './shifts';

/** How the unknowns make a model. The first are each cell's departure from the reference, and the rest each shift's. */
export interface Parameters {
  /** Before the bounds are applied. */
  reference: Float64Array;
  /** log10 ρ of the cells that are held, by cell. */
  fixed: ReadonlyMap<number, number>;
  bounds: Bounds;
  shifts: Shifts;
}

export interface Evaluation {
  unknowns: Float64Array;
  predicted: Float64Array;
  /** Observed less predicted, over the error. */
  residuals: Float64Array;
}

export function modelOf({ reference, fixed, bounds }: Parameters, unknowns: ArrayLike<number>): Float64Array {
  return reference.map((value, cell) => fixed.get(cell) ?? bounded(value + unknowns[cell]!, bounds).value);
}

const NO_SHIFT = -1;

/** Phases of 179° and −179° are 2° apart. */
function nearestTo({ type, value }: Datum, predicted: number): number {
  return type.endsWith('_phase') ? value + wrapAngle(predicted - value) : predicted;
}

export class DataFit {
  /** For each datum, the unknown that is its shift. */
  private readonly shiftUnknowns: Int32Array;
  /** For each datum, the shift that it has when that unknown is 0. */
  private readonly referenceShifts: Float64Array;
  /** For each datum, what its allowance multiplies its residual by. */
  readonly trust: Float64Array;
  private last?: Evaluation;

  constructor(
    private readonly simulator: Simulation,
    readonly data: readonly Datum[],
    readonly parameters: Parameters,
  ) {
    const { reference, shifts } = parameters;
    const indices = data.map(shiftIndexOf);
    this.shiftUnknowns = Int32Array.from(indices, (index) =>
      index !== null && shifts.solved.has(index) ? reference.length + index : NO_SHIFT,
    );
    this.referenceShifts = Float64Array.from(indices, (index) => (index === null ? 0 : shifts.reference[index]!));
    this.trust = Float64Array.from(data, trustIn);
  }

  /** Afterwards the simulator holds the sensitivities of this model. */
  async evaluate(unknowns: Float64Array): Promise<Evaluation> {
    if (this.last?.unknowns.every((value, i) => value === unknowns[i])) return this.last;
    const response = await this.simulator.simulate(modelOf(this.parameters, unknowns));
    const predicted = response.map((value, i) =>
      nearestTo(this.data[i]!, value + this.referenceShifts[i]! + this.shiftIn(unknowns, i)),
    );
    const residuals = predicted.map((value, i) => (this.data[i]!.value - value) / this.data[i]!.error);
    this.last = { unknowns, predicted, residuals };
    return this.last;
  }

  /** The derivative of the predicted data by the unknowns at the last evaluation, each row times its weight over its error. */
  derivative(weights: Float64Array): Operator {
    const { reference, fixed, bounds } = this.parameters;
    const { unknowns } = this.last!;
    const slopes = reference.map((value, cell) =>
      fixed.has(cell) ? 0 : bounded(value + unknowns[cell]!, bounds).slope,
    );
    return this.operatorOf(weights, slopes);
  }

  /** The same by log10 ρ itself. The data sense a cell no less for its being fixed, or at a bound. */
  sensitivity(weights: Float64Array): Operator {
    return this.operatorOf(
      weights,
      this.parameters.reference.map(() => 1),
    );
  }

  /** Null for a datum that no solved shift moves. */
  shiftUnknownOf(datum: number): number | null {
    return this.shiftUnknowns[datum] === NO_SHIFT ? null : this.shiftUnknowns[datum]!;
  }

  private operatorOf(weights: Float64Array, slopes: Float64Array): Operator {
    const factors = weights.map((weight, i) => weight / this.data[i]!.error);
    const gains = factors.map((factor) => factor ** 2);

    return async (change, offset) => {
      const vector = new Float32Array(slopes.length);
      for (let cell = 0; cell < slopes.length; cell++) vector[cell] = slopes[cell]! * change[cell]!;
      const start = new Float64Array(factors.length);
      for (let i = 0; i < start.length; i++) start[i] = gains[i]! * this.shiftIn(change, i) + factors[i]! * offset[i]!;
      const { values, total } = await this.simulator.multiply({ vector, gains, values: start });

      const back = new Float64Array(change.length);
      for (let cell = 0; cell < slopes.length; cell++) back[cell] = slopes[cell]! * total[cell]!;
      for (let i = 0; i < values.length; i++) {
        if (this.shiftUnknowns[i] !== NO_SHIFT) back[this.shiftUnknowns[i]!]! += values[i]!;
        values[i]! /= factors[i]!;
      }
      return { u: values, back };
    };
  }

  private shiftIn(unknowns: Float64Array, datum: number): number {
    const unknown = this.shiftUnknowns[datum]!;
    return unknown === NO_SHIFT ? 0 : unknowns[unknown]!;
  }
}
