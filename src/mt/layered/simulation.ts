import { isPhase, type Datum } from '../inversion/data';
import type { Simulation } from '../inversion/simulation';
import { DEG } from '../numerics/angles';
import { groupBy, range } from '../numerics/arrays';
import { argDeg } from '../numerics/complex';
import { dot } from '../numerics/matrix';
import { apparentResistivity, LOG10_RHO_PER_LN_Z } from '../tensor/impedance';
import { layeredImpedance, type LayeredEarth, type LayeredImpedance } from './impedance';

/** The resistivities and phases of one sounding, over layers of these thicknesses and a half-space. */
export function layeredSimulation(
  data: readonly Datum[],
  thicknessesM: readonly number[],
  impedance: LayeredImpedance = layeredImpedance,
): Simulation {
  const nLayers = thicknessesM.length + 1;
  const indicesByFrequency = groupBy(range(data.length), (i) => data[i]!.frequency);
  const arePhases = data.map(isPhase);
  let earth: LayeredEarth;
  // Most models are trials whose sensitivities are never asked for.
  let rows: Float64Array[] | null = null;

  function sensitivities(): Float64Array[] {
    if (rows) return rows;
    rows = [];
    const ofLnZ = new Float64Array(2 * nLayers);
    for (const [frequency, indices] of indicesByFrequency) {
      impedance(earth, frequency, ofLnZ);
      for (const i of indices) {
        // The real part of ln Z gives the resistivity, and the imaginary part the phase.
        const [part, unit] = arePhases[i] ? [1, 1 / DEG] : [0, LOG10_RHO_PER_LN_Z];
        rows[i] = new Float64Array(nLayers).map((_, layer) => unit * Math.LN10 * ofLnZ[2 * layer + part]!);
      }
    }
    return rows;
  }

  return {
    predict(model) {
      earth = { resistivities: model.map((log10Rho) => 10 ** log10Rho), thicknessesM };
      rows = null;
      const predicted = new Float64Array(data.length);
      for (const [frequency, indices] of indicesByFrequency) {
        const z = impedance(earth, frequency);
        for (const i of indices)
          predicted[i] = arePhases[i] ? argDeg(z) : Math.log10(apparentResistivity(z, frequency));
      }
      return Promise.resolve(predicted);
    },

    times(change) {
      const values = new Float64Array(data.length);
      const byDatum = sensitivities();
      for (let i = 0; i < values.length; i++) values[i] = dot(byDatum[i]!, change);
      return Promise.resolve(values);
    },

    transposeTimes(values) {
      const back = new Float64Array(nLayers);
      const byDatum = sensitivities();
      for (let i = 0; i < values.length; i++) {
        const row = byDatum[i]!;
        for (let layer = 0; layer < nLayers; layer++) back[layer]! += values[i]! * row[layer]!;
      }
      return Promise.resolve(back);
    },
  };
}
