import { groundAtM, groundCells, groundDepthM, sampleAt, type GridModel, type GroundCell } from '../model/grid';
import type { Inversion } from '../model/inversion';
import { repeated } from '../numerics/arrays';
import { correlation, rms } from '../numerics/statistics';
import { alignModels, type ModelAlignment } from './model-alignment';
import { resolvedCells } from './resolved-region';

export interface ModelComparison {
  alignment: Omit<ModelAlignment, 'toSecond'>;
  /** The second model less the first, on the first's cells. */
  difference: GridModel;
  /** These two are over the cells that the data see. */
  rmsLog10: number;
  correlation: number | null;
}

export function compareModels(first: Inversion, second: Inversion): ModelComparison {
  const { toSecond, ...alignment } = alignModels(first, second);
  function secondAt(cell: GroundCell): number | null {
    const { xM, yM } = toSecond(cell);
    // A mesh's top is its highest ground, which a flat model and one with hills do not share.
    const depthM = cell.zM - groundDepthM(first.model, cell.ix, cell.iy);
    return sampleAt(second.model, xM, yM, groundAtM(second.model, xM, yM) + depthM);
  }

  const difference = repeated<number | null>(null, first.model.log10Rho.length);
  for (const cell of groundCells(first.model)) {
    const other = secondAt(cell);
    if (other !== null) difference[cell.index] = other - cell.log10Rho;
  }
  const compared = resolvedCells(first).filter(({ index }) => difference[index] !== null);
  const firstValues = compared.map((cell) => cell.log10Rho);
  const secondValues = compared.map((cell) => secondAt(cell)!);
  return {
    alignment,
    difference: { ...first.model, log10Rho: difference },
    rmsLog10: rms(compared.map(({ index }) => difference[index]!)),
    correlation: correlation(firstValues, secondValues),
  };
}
