import { gridShape, groundCells, valueAt } from '../model/grid';
import type { Inversion } from '../model/inversion';
import { gridOf } from '../model/model';

/**
 * The sum of squared differences of log10 ρ between neighbouring cells (Constable, Parker and Constable 1987, their R₁).
 * Each solver has a roughness of its own, which changes with its smoothing weights; this one is of the model alone.
 */
export function roughnessOf({ model }: Pick<Inversion, 'model'>): number {
  const grid = gridOf(model);
  const { nx, ny, nz } = gridShape(grid);
  // Layered models that only stand side by side are no neighbours.
  const hasSideNeighbours = model.kind !== 'layered';
  let total = 0;
  for (const { ix, iy, iz, log10Rho } of groundCells(grid)) {
    const neighbours = [
      iz + 1 < nz ? valueAt(grid, ix, iy, iz + 1) : null,
      iy + 1 < ny && hasSideNeighbours ? valueAt(grid, ix, iy + 1, iz) : null,
      ix + 1 < nx ? valueAt(grid, ix + 1, iy, iz) : null,
    ];
    for (const neighbour of neighbours) {
      if (neighbour !== null) total += (neighbour - log10Rho) ** 2;
    }
  }
  return total;
}
