/** What the readers of elevation grids share. */
import type { ElevationGrid } from '../../../mt/volume/terrain/elevation-grid';
import { FormatError } from '../../format-error';

/** An EPSG code, or a definition in PROJ's words or as well-known text. */
export type StatedSystem = { epsg: number } | { definition: string };

export interface ElevationFile {
  grid: ElevationGrid;
  /** Null if the file does not say. */
  system: StatedSystem | null;
}

/** 400 MB in memory. */
const MAX_CELLS = 100e6;

/** No ground is this far from sea level. */
const MAX_ELEVATION_M = 12_000;

/** Files mark gaps with this whether they say so or not. */
const USUAL_NO_DATA = -9999;

export function checkCellCount(file: string, nColumns: number, nRows: number): void {
  if (nColumns * nRows <= MAX_CELLS) return;
  throw new FormatError(
    file,
    null,
    `it has ${nColumns} × ${nRows} cells; the limit is ${MAX_CELLS / 1e6} million.`,
    'Crop it to the survey and its surroundings, or make it coarser.',
  );
}

/** Whether a stored value stands for a gap. Single precision may have rounded the marker. */
export function isNoData(value: number, marker: number | null): boolean {
  return value === USUAL_NO_DATA || (marker !== null && Math.fround(value) === Math.fround(marker));
}

export const elevationOrNaN = (valueM: number): number => (Math.abs(valueM) < MAX_ELEVATION_M ? valueM : NaN);
