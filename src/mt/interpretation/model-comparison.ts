import { groundAtM, groundCells, groundDepthM, sampleAt, type Grid, type GroundCell } from '../model/grid';
import type { Inversion } from '../model/inversion';
import { gridOf } from '../model/model';
import { cellAt } from '../numerics/cells';
import { correlation, rms } from '../numerics/statistics';
import { seenCells, sightOf } from './coverage';
import { alignModels, type ModelAlignment } from './model-alignment';

export interface ModelComparison {
  alignment: Omit<ModelAlignment, 'toSecond'>;
  /** The second model less the first, on the first's cells. */
  difference: Grid;
  /** These two are over the cells that the data of both see. With none, the first is NaN. */
  rmsLog10: number;
  correlation: number | null;
}

export function compareModels(first: Inversion, second: Inversion): ModelComparison {
  const { toSecond, ...alignment } = alignModels(first, second);
  const [grid, secondGrid] = [gridOf(first.model), gridOf(second.model)];
  // A mesh's top is its highest ground, which a flat model and one with hills do not share.
  const depthOf = (cell: GroundCell) => cell.zM - groundDepthM(grid, cell.ix, cell.iy);
  function secondAt(cell: GroundCell): number | null {
    const { xM, yM } = toSecond(cell);
    return sampleAt(secondGrid, xM, yM, groundAtM(secondGrid, xM, yM) + depthOf(cell));
  }

  const difference = grid.values.map(() => NaN);
  for (const cell of groundCells(grid)) difference[cell.index] = (secondAt(cell) ?? NaN) - cell.log10Rho;
  const secondSight = second.stations.length > 0 ? sightOf(second) : undefined;
  function isSeenInSecond(cell: GroundCell): boolean {
    const { xM, yM } = toSecond(cell);
    const seen = secondSight?.({ xM, yM, iy: cellAt(secondGrid.yEdgesM, yM) });
    return depthOf(cell) <= (seen?.toDepthM ?? Infinity);
  }
  const compared = seenCells(first).filter((cell) => !Number.isNaN(difference[cell.index]) && isSeenInSecond(cell));
  const firstValues = compared.map((cell) => cell.log10Rho);
  const secondValues = compared.map((cell) => secondAt(cell)!);
  return {
    alignment,
    difference: { ...grid, values: difference },
    rmsLog10: rms(compared.map(({ index }) => difference[index]!)),
    correlation: correlation(firstValues, secondValues),
  };
}
