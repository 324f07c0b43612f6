/**
 * A station's depth of investigation: changing all the ground below it by a factor of two would just show in the
 * data of the stations around it (after Christiansen and Auken 2012, Geophysics 77, WB171).
 */
import { DataMisfit } from '../../inversion/data-misfit';
import { range } from '../../numerics/arrays';
import { significant } from '../../numerics/rounding';
import { sum } from '../../numerics/statistics';
import { indexerOf } from '../data/line-data';
import { depthsOf, modelShapeOf } from '../mesh/section-mesh';
import type { SectionProblem } from './problem';

const CHANGE_LOG10 = Math.log10(2);

/** The rise in χ² that counts as showing: three standard deviations. */
const MIN_CHI_SQUARED = 9;

/** The ground under a station is seen by at least this many more on each side. */
const N_NEIGHBOURS = 2;

/** Deep ground is seen by every station over a body that is as wide as it is deep. */
function withNeighbours(byStation: Float64Array, offsetsM: readonly number[], depthM: number): Float64Array {
  const areAround = (i: number, k: number) =>
    Math.abs(k - i) <= N_NEIGHBOURS || Math.abs(offsetsM[k]! - offsetsM[i]!) <= depthM / 2;
  return byStation.map((_, i) => sum(byStation.filter((_, k) => areAround(i, k))));
}

/** From the sensitivities of the last evaluation. Errors have their allowances, and are scaled up by the `rms` to those, since what is not fitted is noise too. */
export async function depthsBySensitivityM(
  { simulation, data, trust }: DataMisfit,
  { lineData, mesh, start }: SectionProblem,
  rms: number,
): Promise<number[]> {
  const { nLayers, nCells } = modelShapeOf(mesh);
  const depthsM = depthsOf(mesh);
  const offsetsM = mesh.stationColumns.map((column) => mesh.yM[column]!);
  const indices = data.map(indexerOf(lineData));
  const errors = data.map(({ error }, i) => (Math.max(1, rms) * error) / trust[i]!);
  const chiSquares: Float64Array[] = [];
  for (const top of range(nLayers)) {
    const change = start.map((_, cell) => (cell < nCells && cell % nLayers >= top ? CHANGE_LOG10 : 0));
    const responses = await simulation.times(change);
    const byStation = new Float64Array(mesh.stationColumns.length);
    for (const [i, { station }] of indices.entries()) byStation[station]! += (responses[i]! / errors[i]!) ** 2;
    chiSquares.push(withNeighbours(byStation, offsetsM, depthsM[top]!));
  }

  return mesh.stationColumns.map((_, station) => {
    const layer = chiSquares.findLastIndex((byStation) => byStation[station]! >= MIN_CHI_SQUARED);
    if (layer < 0) return 0;
    const above = chiSquares[layer]![station]!;
    const below = chiSquares[layer + 1]?.[station] ?? 0;
    const share = Math.log(above / MIN_CHI_SQUARED) / Math.log(above / below);
    return significant(depthsM[layer]! + share * (depthsM[layer + 1]! - depthsM[layer]!), 3);
  });
}
