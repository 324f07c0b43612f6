import type { Coordinates, CoordinateSystem } from '../../geometry/coordinate-system';
import type { Geographic } from '../../geometry/projection';
import { clamp } from '../../numerics/rounding';

/** A raster of elevations in metres, row by row. A cell with no data holds NaN. */
export interface ElevationGrid {
  nColumns: number;
  nRows: number;
  elevationsM: Float32Array;
  /** The outer corner of the first cell, and the steps to the next column and to the next row. */
  corner: Coordinates;
  columnStep: Coordinates;
  rowStep: Coordinates;
}

/** An elevation grid as a mesh uses it. */
export interface ElevationSource {
  /** The file's name. */
  name: string;
  /** What it covers, in words. */
  coverage: string;
  /** Null outside the grid, and where it has no data. */
  elevationAt(position: Geographic): number | null;
}

/** Bilinear between the centres of the cells that have data. `column` and `row` count from the grid's corner. */
function interpolated({ nColumns, nRows, elevationsM }: ElevationGrid, column: number, row: number): number | null {
  const isInside = column >= 0 && column <= nColumns && row >= 0 && row <= nRows;
  const valueAt = (i: number, j: number) => elevationsM[clamp(j, 0, nRows - 1) * nColumns + clamp(i, 0, nColumns - 1)]!;
  if (!isInside || Number.isNaN(valueAt(Math.floor(column), Math.floor(row)))) return null;

  const firstColumn = Math.floor(column - 0.5);
  const firstRow = Math.floor(row - 0.5);
  let weighted = 0;
  let totalWeight = 0;
  for (const i of [firstColumn, firstColumn + 1]) {
    for (const j of [firstRow, firstRow + 1]) {
      if (Number.isNaN(valueAt(i, j))) continue;
      const weight = (1 - Math.abs(column - 0.5 - i)) * (1 - Math.abs(row - 0.5 - j));
      weighted += weight * valueAt(i, j);
      totalWeight += weight;
    }
  }
  return weighted / totalWeight;
}

export function elevationSource(name: string, grid: ElevationGrid, system: CoordinateSystem): ElevationSource {
  const { corner, columnStep, rowStep, nColumns, nRows } = grid;
  const farCorner = corner.map((start, axis) => start + nColumns * columnStep[axis]! + nRows * rowStep[axis]!);
  const westmost = Math.min(corner[0], farCorner[0]!);
  const cellArea = columnStep[0] * rowStep[1] - columnStep[1] * rowStep[0];
  const inWords = (point: readonly number[]) => `(${point.map((value) => Number(value.toPrecision(7))).join(', ')})`;
  return {
    name,
    coverage: `${inWords(corner)} to ${inWords(farCorner)} in ${system.name}`,
    elevationAt(position) {
      const [projectedX, y] = system.project(position);
      // A grid's longitudes may run to 360°, or across the date line.
      const x = system.isGeographic ? projectedX + 360 * Math.ceil((westmost - projectedX) / 360) : projectedX;
      const column = ((x - corner[0]) * rowStep[1] - (y - corner[1]) * rowStep[0]) / cellArea;
      const row = ((y - corner[1]) * columnStep[0] - (x - corner[0]) * columnStep[1]) / cellArea;
      return interpolated(grid, column, row);
    },
  };
}
