import { gridShape, groundCells, valueAt } from '../model/grid';
import type { Inversion } from '../model/inversion';
import { isStitched } from '../model/model-survey';

/**
 * The sum of squared differences of log10 ρ between neighbouring cells (Constable, Parker and Constable 1987, their R₁).
 * Each solver has a roughness of its own, which changes with its smoothing weights; this one is of the model alone.
 */
export function roughnessOf(inversion: Pick<Inversion, 'model' | 'solver'>): number {
  const { model } = inversion;
  const { nx, ny, nz } = gridShape(model);
  // Layered models that only stand side by side are no neighbours.
  const hasSideNeighbours = !isStitched(inversion);
  let total = 0;
  for (const { ix, iy, iz, log10Rho } of groundCells(model)) {
    const neighbours = [
      iz + 1 < nz ? valueAt(model, ix, iy, iz + 1) : null,
      iy + 1 < ny && hasSideNeighbours ? valueAt(model, ix, iy + 1, iz) : null,
      ix + 1 < nx ? valueAt(model, ix + 1, iy, iz) : null,
    ];
    for (const neighbour of neighbours) {
      if (neighbour !== null) total += (neighbour - log10Rho) ** 2;
    }
  }
  return total;
}
