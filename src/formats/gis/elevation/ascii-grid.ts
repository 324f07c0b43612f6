/** The ESRI ASCII grid: a few lines of keys and values, then the rows from north to south. */
import { damagedFile, FormatError } from '../../format-error';
import { quoteShort } from '../../text/messages';
import { parseScalar } from '../../text/numbers';
import { linesOf, type Line, type TextFile } from '../../text/text';
import {
  checkCellCount,
  isNoData,
  metresPerUnitNamed,
  type Georeference,
  type Raster,
  type StatedSystem,
} from './raster';

const HEADER_LINE = /^(ncols|nrows|[xy]ll(?:corner|center)|cellsize|dx|dy|nodata_value)\s+(\S+)$/i;

/** The southern hemisphere's false northing. */
const SOUTHERN_SHIFT = /^yshift\s+10000000/im;

/** Those that are WGS84 to about 2 m. Their ellipsoid alone does not tell: the Greek datum has it too. */
const MODERN_DATUM = /^(D_)?(WGS_?(19)?84|NAD_?(19)?83|ETRS_?(19)?89|GDA_?(94|1994|2020))/;
const MODERN_SPHEROID = /^(WGS84|GRS(19)?80)$/;

/** A comma can only be a decimal mark here, as ArcGIS writes it in much of the world. Null is a gap. */
function numberIn(word: string, file: string, line: Line): number | null {
  const value = parseScalar(word);
  if (value === undefined) throw damagedFile(file, line.number, `${quoteShort(word)} is not a number.`);
  return value;
}

function readHeader(file: string, lines: readonly Line[]): { header: Map<string, number | null>; nLines: number } {
  const header = new Map<string, number | null>();
  let nLines = 0;
  for (const line of lines) {
    const [, key, value] = HEADER_LINE.exec(line.text) ?? [];
    if (!key) break;
    header.set(key.toLowerCase(), numberIn(value!, file, line));
    nLines++;
  }
  if (nLines > 0) return { header, nLines };
  throw new FormatError(
    file,
    null,
    'it is neither a GeoTIFF nor an ESRI ASCII grid, which starts with ncols.',
    'Convert it, for example with gdal_translate -of GTiff.',
  );
}

function layoutIn(file: string, header: ReadonlyMap<string, number | null>): Omit<Raster, 'values'> {
  function required(...keys: string[]): number {
    const value = keys.map((key) => header.get(key)).find((one) => typeof one === 'number');
    if (value === undefined) throw damagedFile(file, null, `the header has no ${keys.join(' or ')}.`);
    return value;
  }
  const nColumns = required('ncols');
  const nRows = required('nrows');
  const width = required('cellsize', 'dx');
  const height = required('cellsize', 'dy');
  if (![nColumns, nRows].every((count) => Number.isInteger(count) && count > 0) || width <= 0 || height <= 0) {
    throw damagedFile(file, null, 'ncols and nrows must be counts, and cellsize must be above 0.');
  }
  checkCellCount(file, nColumns, nRows);
  const west = required('xllcorner', 'xllcenter') - (header.has('xllcorner') ? 0 : width / 2);
  const south = required('yllcorner', 'yllcenter') - (header.has('yllcorner') ? 0 : height / 2);
  return { nColumns, nRows, corner: [west, south + nRows * height], columnStep: [width, 0], rowStep: [0, -height] };
}

export function readAsciiGrid({ name, text }: TextFile): Raster {
  const lines = linesOf(text);
  const { header, nLines } = readHeader(name, lines);
  const layout = layoutIn(name, header);
  const marker = header.get('nodata_value') ?? null;
  const values = new Float32Array(layout.nColumns * layout.nRows);
  let nValues = 0;
  for (const line of lines.slice(nLines)) {
    for (const word of line.text.split(/\s+/)) {
      const value = numberIn(word, name, line);
      values[nValues++] = value === null || isNoData(value, marker) ? NaN : value;
    }
  }
  if (nValues !== values.length) {
    throw damagedFile(name, null, `it holds ${nValues} values, but ncols × nrows is ${values.length}.`);
  }
  return { ...layout, values };
}

/** The word after a key, in the lines of keys that ArcGIS writes beside a grid. */
const valueIn = (text: string, key: string) => new RegExp(`^${key}[ \\t]+(\\S+)`, 'im').exec(text)?.[1]?.toUpperCase();

function keyedSystem({ name, text }: TextFile): StatedSystem {
  const projection = valueIn(text, 'Projection');
  const datum = valueIn(text, 'Datum');
  const isModern = datum ? MODERN_DATUM.test(datum) : MODERN_SPHEROID.test(valueIn(text, 'Spheroid') ?? '');
  const units = valueIn(text, 'Units');
  if (isModern && projection === 'GEOGRAPHIC' && (units ?? 'DD') === 'DD') return { epsg: 4326 };
  if (isModern && projection === 'UTM' && units === 'METERS') {
    const zone = Number(valueIn(text, 'Zone'));
    const hemisphere = zone < 0 || SOUTHERN_SHIFT.test(text) ? ' +south' : '';
    return { definition: `+proj=utm +zone=${Math.abs(zone)}${hemisphere} +datum=WGS84 +type=crs` };
  }
  throw new FormatError(
    name,
    null,
    'of this old form mtflow reads only degrees and UTM metres, on WGS84, NAD83, ETRS89 or GDA.',
    'Give the EPSG code as topographyCrs.',
  );
}

/** Zunits is NO, a unit's name, or the number of units in a metre. */
function keyedUnit(text: string): number | undefined {
  const unit = valueIn(text, 'Zunits') ?? 'NO';
  if (unit === 'NO') return undefined;
  return Number(unit) > 0 ? 1 / Number(unit) : metresPerUnitNamed(unit);
}

/** A .prj file: well-known text, a PROJ string, or ArcGIS's lines of keys. `wantsSystem` is false if only the unit matters. */
export function readProjectionFile(file: TextFile, wantsSystem = true): Georeference {
  const text = file.text.trim();
  if (valueIn(text, 'Projection'))
    return { system: wantsSystem ? keyedSystem(file) : null, metresPerUnit: keyedUnit(text) };
  return { system: { definition: text.startsWith('+') ? `${text} +type=crs` : text } };
}
