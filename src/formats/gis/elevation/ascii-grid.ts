/** The ESRI ASCII grid: a few lines of keys and values, then the rows from north to south. */
import type { ElevationGrid } from '../../../mt/volume/terrain/elevation-grid';
import { damagedFile, FormatError } from '../../format-error';
import { quoteShort } from '../../text/messages';
import { parseScalar } from '../../text/numbers';
import { linesOf, type Line, type TextFile } from '../../text/text';
import { checkCellCount, elevationOrNaN, isNoData, type StatedSystem } from './raster';

const HEADER_LINE = /^(ncols|nrows|[xy]ll(?:corner|center)|cellsize|dx|dy|nodata_value)\s+(\S+)$/i;

/** The southern hemisphere's false northing. */
const SOUTHERN_SHIFT = /^yshift\s+10000000/im;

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

function layoutIn(file: string, header: ReadonlyMap<string, number | null>): Omit<ElevationGrid, 'elevationsM'> {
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

export function readAsciiGrid({ name, text }: TextFile): ElevationGrid {
  const lines = linesOf(text);
  const { header, nLines } = readHeader(name, lines);
  const layout = layoutIn(name, header);
  const marker = header.get('nodata_value') ?? null;
  const elevationsM = new Float32Array(layout.nColumns * layout.nRows);
  let nValues = 0;
  for (const line of lines.slice(nLines)) {
    for (const word of line.text.split(/\s+/)) {
      const value = numberIn(word, name, line);
      elevationsM[nValues++] = value === null || isNoData(value, marker) ? NaN : elevationOrNaN(value);
    }
  }
  if (nValues !== elevationsM.length) {
    throw damagedFile(name, null, `it holds ${nValues} values, but ncols × nrows is ${elevationsM.length}.`);
  }
  return { ...layout, elevationsM };
}

/** A .prj file: well-known text, or the lines of keys that ArcGIS writes beside a grid. */
export function readProjectionFile({ name, text }: TextFile): StatedSystem {
  const valueOf = (key: string) => new RegExp(`^${key}\\s+(\\S+)`, 'im').exec(text)?.[1]?.toUpperCase();
  const projection = valueOf('Projection');
  if (!projection) return { definition: text.trim() };

  const isModern = ['WGS84', 'GRS80', 'GRS1980'].includes(valueOf('Spheroid') ?? valueOf('Datum') ?? '');
  if (isModern && projection === 'GEOGRAPHIC') return { definition: '+proj=longlat +datum=WGS84' };
  if (isModern && projection === 'UTM' && valueOf('Units') === 'METERS') {
    const zone = Number(valueOf('Zone'));
    const hemisphere = zone < 0 || SOUTHERN_SHIFT.test(text) ? ' +south' : '';
    return { definition: `+proj=utm +zone=${Math.abs(zone)}${hemisphere} +datum=WGS84` };
  }
  throw new FormatError(
    name,
    null,
    'of this old form mtflow reads only geographic and UTM coordinates on WGS84 or GRS80.',
    'Give the EPSG code as topographyCrs.',
  );
}
