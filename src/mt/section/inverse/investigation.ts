/**
 * A station's depth of investigation: changing all the ground below it by a factor of two would just show in the
 * data of the stations around it (after Christiansen and Auken 2012, Geophysics 77, WB171).
 */
import type { DataFit } from '../../inversion/data-misfit';
import { range } from '../../numerics/arrays';
import { significant } from '../../numerics/rounding';
import { sum } from '../../numerics/statistics';
import { depthsOf, modelShapeOf, type SectionMesh } from '../mesh/section-mesh';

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

/** From the sensitivities of the last evaluation. Errors have their allowances, and are scaled up by the `misfit` to those, since what is not fitted is noise too. */
export async function investigationDepthsM(fit: DataFit, mesh: SectionMesh, misfit: number): Promise<number[]> {
  const { nLayers, nCells } = modelShapeOf(mesh);
  const depthsM = depthsOf(mesh);
  const offsetsM = mesh.stationColumns.map((column) => mesh.yM[column]!);
  const nData = fit.data.length;
  const derivative = fit.sensitivity(fit.trust.map((trust) => trust / Math.max(1, misfit)));
  const chiSquares: Float64Array[] = [];
  for (const top of range(nLayers)) {
    const change = new Float64Array(nCells + fit.parameters.shifts.reference.length);
    for (let cell = 0; cell < nCells; cell++) change[cell] = cell % nLayers >= top ? CHANGE_LOG10 : 0;
    const { u } = await derivative(change, new Float64Array(nData));
    const byStation = new Float64Array(mesh.stationColumns.length);
    for (const [i, { station }] of fit.data.entries()) byStation[station]! += u[i]! ** 2;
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
