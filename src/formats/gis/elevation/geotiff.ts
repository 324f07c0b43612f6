import type { GeoTIFF, GeoTIFFImage } from 'geotiff';
import type { GeoKeys as SystemKeys } from 'geotiff-geokeys-to-proj4';
import type { Coordinates } from '../../../mt/geometry/coordinate-system';
import { FormatError } from '../../format-error';
import {
  checkCellCount,
  METRES_PER_UNIT,
  metresPerUnitNamed,
  type ElevationFile,
  type Raster,
  type StatedSystem,
} from './raster';
import { readFirstBand } from './tiff-band';

type GeoKeys = SystemKeys & { GTModelTypeGeoKey?: number; GTRasterTypeGeoKey?: number; PCSCitationGeoKey?: string };

const USER_DEFINED = 32767;
const PROJECTED_MODEL = 1;
const PIXEL_IS_POINT = 2;

/** By the EPSG code of the unit. */
const UNITS: Record<number, keyof typeof METRES_PER_UNIT> = {
  1025: 'mm',
  1033: 'cm',
  9001: 'm',
  9002: 'ft',
  9003: 'us-ft',
  9014: 'fathom',
};

/** EPSG numbers the datums from 6001 to 6904 after their geographic systems. */
const DATUM_CODES = { first: 6001, last: 6904, aboveSystem: 2000 };

/** ArcGIS, and GDAL for what the keys cannot hold, cite the whole system. */
const CITED_SYSTEM = /ESRI PE String = (.*\])/s;

const codeIn = (key: number | undefined): number | undefined => (key && key !== USER_DEFINED ? key : undefined);

function geographicCode(keys: GeoKeys): number | undefined {
  const datum = keys.GeogGeodeticDatumGeoKey ?? 0;
  const isNumberedAfterSystem = datum >= DATUM_CODES.first && datum <= DATUM_CODES.last;
  return codeIn(keys.GeographicTypeGeoKey) ?? (isNumberedAfterSystem ? datum - DATUM_CODES.aboveSystem : undefined);
}

async function systemIn(keys: GeoKeys): Promise<StatedSystem | null> {
  const isProjected = keys.GTModelTypeGeoKey === PROJECTED_MODEL || keys.ProjectedCSTypeGeoKey !== undefined;
  const code = isProjected ? keys.ProjectedCSTypeGeoKey : keys.GeographicTypeGeoKey;
  const [, cited] = CITED_SYSTEM.exec(keys.PCSCitationGeoKey ?? '') ?? [];
  if (cited && !(isProjected && codeIn(code))) return { definition: cited };
  if (code === undefined) return null;
  if (code !== USER_DEFINED) return { epsg: code };
  const { toProj4 } = await import('../tiff-libraries');
  const { proj4, conversionParameters, errors } = toProj4(keys);
  // A projection of the file's own always names the geographic system that it starts from.
  if (Object.keys(errors).some((error) => error !== 'bothGCSAndPCSAreSet')) return null;
  const unit = isProjected && conversionParameters.x !== 1 ? `+to_meter=${conversionParameters.x}` : '';
  const definition = `${proj4.replace(/\+axis=\S+/, '')} ${unit} +type=crs`;
  return { definition, geographicEpsg: keys.GeogTOWGS84GeoKey ? undefined : geographicCode(keys) };
}

/** NaN for a unit that is not known. */
function metresPerUnitIn(keys: GeoKeys, unitName: unknown): number | undefined {
  if (typeof unitName === 'string' && unitName.trim()) return metresPerUnitNamed(unitName);
  if (!keys.VerticalUnitsGeoKey) return undefined;
  const unit = UNITS[keys.VerticalUnitsGeoKey];
  return unit ? METRES_PER_UNIT[unit] : NaN;
}

function stepsIn(file: string, image: GeoTIFFImage): Pick<Raster, 'corner' | 'columnStep' | 'rowStep'> {
  const matrix = image.fileDirectory.getValue('ModelTransformation');
  if (matrix) {
    const pair = (column: number): Coordinates => [matrix[column]!, matrix[4 + column]!];
    return { columnStep: pair(0), rowStep: pair(1), corner: pair(3) };
  }
  const tie = image.fileDirectory.getValue('ModelTiepoint');
  const scale = image.fileDirectory.getValue('ModelPixelScale');
  if (!tie || !scale) {
    throw new FormatError(file, null, 'it is a TIFF that does not say where it lies.', 'Export it as a GeoTIFF.');
  }
  const [column = 0, row = 0, , x = 0, y = 0] = tie;
  const [width = 0, height = 0] = scale;
  return { corner: [x - column * width, y + row * height], columnStep: [width, 0], rowStep: [0, -height] };
}

async function readImage(file: string, tiff: GeoTIFF): Promise<ElevationFile> {
  const image = await tiff.getImage();
  if (image.getSamplesPerPixel() > 2) {
    throw new FormatError(
      file,
      null,
      `it has ${image.getSamplesPerPixel()} bands, as a coloured picture does.`,
      'Give a file whose one band holds the elevations.',
    );
  }
  const nColumns = image.getWidth();
  const nRows = image.getHeight();
  checkCellCount(file, nColumns, nRows);
  const keys = (image.getGeoKeys() ?? {}) as GeoKeys;
  const { corner, columnStep, rowStep } = stepsIn(file, image);
  const halfCells = keys.GTRasterTypeGeoKey === PIXEL_IS_POINT ? 0.5 : 0;
  const outerCorner = corner.map((at, axis) => at - halfCells * (columnStep[axis]! + rowStep[axis]!)) as Coordinates;
  const band = await image.getGDALMetadata(0);
  const scale = Number(band?.SCALE ?? 1);
  const offset = Number(band?.OFFSET ?? 0);
  const values = await readFirstBand(tiff, (stored) => stored * scale + offset);
  return {
    raster: { nColumns, nRows, values, corner: outerCorner, columnStep, rowStep },
    system: await systemIn(keys),
    verticalEpsg: codeIn(keys.VerticalCSTypeGeoKey),
    metresPerUnit: metresPerUnitIn(keys, band?.UNITTYPE),
  };
}

export async function readGeoTiff(file: string, bytes: Uint8Array): Promise<ElevationFile> {
  const { fromArrayBuffer } = await import('../tiff-libraries');
  try {
    const tiff = await fromArrayBuffer(new Uint8Array(bytes).buffer);
    return await readImage(file, tiff);
  } catch (error) {
    if (error instanceof FormatError) throw error;
    throw new FormatError(
      file,
      null,
      `it cannot be read as a GeoTIFF (${error instanceof Error ? error.message : String(error)}).`,
      'The file may be damaged, cut short, or compressed in a rare way. Export it again, with DEFLATE or no compression.',
    );
  }
}
