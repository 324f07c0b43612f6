/** Several soundings' simulations as one, with static shifts. Soundings may share their layers, or each have its own. */
import type { Simulation } from '../inversion/simulation';
import { sum } from '../numerics/statistics';

export interface JoinedPart {
  simulation: Simulation;
  /** Where its layers begin in the model. */
  firstCell: number;
  /** For each of its data, where in the model the log10 shift is that adds to it, or null. */
  shifts: readonly (number | null)[];
}

/** Its data are the parts' in turn. `nUnknowns` counts all the layers and the shifts. */
export function joinedSimulation(parts: readonly JoinedPart[], nLayers: number, nUnknowns: number): Simulation {
  const nData = sum(parts, ({ shifts }) => shifts.length);

  async function forward(vector: Float64Array, product: 'predict' | 'times'): Promise<Float64Array> {
    const values = new Float64Array(nData);
    let first = 0;
    for (const { simulation, firstCell, shifts } of parts) {
      values.set(await simulation[product](vector.subarray(firstCell, firstCell + nLayers)), first);
      for (const [i, shift] of shifts.entries()) if (shift !== null) values[first + i]! += vector[shift]!;
      first += shifts.length;
    }
    return values;
  }

  return {
    predict: (model) => forward(model, 'predict'),
    times: (change) => forward(change, 'times'),
    async transposeTimes(values) {
      const back = new Float64Array(nUnknowns);
      let first = 0;
      for (const { simulation, firstCell, shifts } of parts) {
        const own = values.subarray(first, first + shifts.length);
        for (const [layer, value] of (await simulation.transposeTimes(own)).entries())
          back[firstCell + layer]! += value;
        for (const [i, shift] of shifts.entries()) if (shift !== null) back[shift]! += own[i]!;
        first += shifts.length;
      }
      return back;
    },
  };
}
