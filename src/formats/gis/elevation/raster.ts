/** What the readers of elevation grids share. */
import type { ElevationGrid } from '../../../mt/volume/terrain/elevation-grid';
import { FormatError } from '../../format-error';

/**
 * An EPSG code, or a definition in PROJ's words or as well-known text. `geographicEpsg` takes the place of its
 * datum, since PROJ's words can name few.
 */
export type StatedSystem = { epsg: number } | { definition: string; geographicEpsg?: number };

/** What a grid's values mean. */
export interface VerticalAxis {
  metresPerUnit: number;
  isDepth: boolean;
}

/** An elevation grid in its file's own unit and direction. A gap holds NaN. */
export interface Raster extends Omit<ElevationGrid, 'elevationsM'> {
  values: Float32Array;
}

/** What a file says of a grid. */
export interface Georeference {
  system: StatedSystem | null;
  /** The EPSG code of a vertical system. */
  verticalEpsg?: number;
  /** Of the values. It overrides that of any system. */
  metresPerUnit?: number;
}

export interface ElevationFile extends Georeference {
  raster: Raster;
}

export const METRES_PER_UNIT = { m: 1, cm: 0.01, mm: 0.001, ft: 0.3048, 'us-ft': 1200 / 3937, fathom: 1.8288 };

const UNIT_NAMES: [RegExp, keyof typeof METRES_PER_UNIT][] = [
  [/^(m|met(er|re)s?)$/, 'm'],
  [/^(cm|centimet(er|re)s?)$/, 'cm'],
  [/^(mm|millimet(er|re)s?)$/, 'mm'],
  [/^(international)?(ft|foot|feet)$/, 'ft'],
  [/^(us(survey)?(ft|foot|feet)|(ft|foot|feet)us)$/, 'us-ft'],
  [/^fathoms?$/, 'fathom'],
];

/** NaN for a name that is no length. */
export function metresPerUnitNamed(name: string): number {
  const letters = name.toLowerCase().replace(/[^a-z]/g, '');
  const [, unit] = UNIT_NAMES.find(([pattern]) => pattern.test(letters)) ?? [];
  return unit ? METRES_PER_UNIT[unit] : NaN;
}

/** 400 MB in memory. */
const MAX_CELLS = 100e6;

/** No ground is this far from sea level. */
const MAX_ELEVATION_M = 12_000;

/** Files mark gaps with these whether they say so or not. */
const USUAL_NO_DATA = new Set([-9999, -32767, -32768, 32767]);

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
  return USUAL_NO_DATA.has(value) || (marker !== null && Math.fround(value) === Math.fround(marker));
}

export function elevationGridOf(
  { values, ...layout }: Raster,
  { metresPerUnit, isDepth }: VerticalAxis,
): ElevationGrid {
  const upwardsM = isDepth ? -metresPerUnit : metresPerUnit;
  const elevationsM = values.map((value) => (Math.abs(value * upwardsM) < MAX_ELEVATION_M ? value * upwardsM : NaN));
  return { ...layout, elevationsM };
}
