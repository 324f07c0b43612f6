import type { GeoTIFFImage } from 'geotiff';
import type { GeoKeys as SystemKeys } from 'geotiff-geokeys-to-proj4';
import type { Coordinates } from '../../../mt/geometry/coordinate-system';
import type { ElevationGrid } from '../../../mt/volume/terrain/elevation-grid';
import { FormatError } from '../../format-error';
import { checkCellCount, elevationOrNaN, isNoData, type ElevationFile, type StatedSystem } from './raster';

type GeoKeys = SystemKeys & { GTModelTypeGeoKey?: number; GTRasterTypeGeoKey?: number };

const USER_DEFINED = 32767;
const PROJECTED_MODEL = 1;
const PIXEL_IS_POINT = 2;

/** By the EPSG code of the unit. */
const METRES_PER_VERTICAL_UNIT: Record<number, number> = { 9002: 0.3048, 9003: 1200 / 3937 };

async function systemIn(keys: GeoKeys): Promise<StatedSystem | null> {
  const isProjected = keys.GTModelTypeGeoKey === PROJECTED_MODEL || keys.ProjectedCSTypeGeoKey !== undefined;
  const epsg = isProjected ? keys.ProjectedCSTypeGeoKey : keys.GeographicTypeGeoKey;
  if (epsg === undefined) return null;
  if (epsg !== USER_DEFINED) return { epsg };
  const { toProj4 } = await import('../tiff-libraries');
  const { proj4, conversionParameters, errors } = toProj4(keys);
  // A projection of the file's own always names the geographic system that it starts from.
  if (Object.keys(errors).some((error) => error !== 'bothGCSAndPCSAreSet')) return null;
  const hasOwnUnit = isProjected && conversionParameters.x !== 1;
  const definition = proj4.replace(/\+axis=\S+/, '');
  return { definition: hasOwnUnit ? `${definition} +to_meter=${conversionParameters.x}` : definition };
}

function stepsIn(file: string, image: GeoTIFFImage): Pick<ElevationGrid, 'corner' | 'columnStep' | 'rowStep'> {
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

async function elevationsIn(image: GeoTIFFImage, keys: GeoKeys): Promise<Float32Array> {
  const band = await image.getGDALMetadata(0);
  const unit = METRES_PER_VERTICAL_UNIT[keys.VerticalUnitsGeoKey ?? 0] ?? 1;
  const scale = Number(band?.SCALE ?? 1);
  const offset = Number(band?.OFFSET ?? 0);
  const marker = image.getGDALNoData();
  const stored = await image.readRasters({ samples: [0], interleave: true });
  const elevationsM = new Float32Array(stored.length);
  for (let i = 0; i < stored.length; i++) {
    elevationsM[i] = isNoData(stored[i]!, marker) ? NaN : elevationOrNaN(unit * (stored[i]! * scale + offset));
  }
  return elevationsM;
}

async function readImage(file: string, image: GeoTIFFImage): Promise<ElevationFile> {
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
  const elevationsM = await elevationsIn(image, keys);
  return {
    grid: { nColumns, nRows, elevationsM, corner: outerCorner, columnStep, rowStep },
    system: await systemIn(keys),
  };
}

export async function readGeoTiff(file: string, bytes: Uint8Array): Promise<ElevationFile> {
  const { fromArrayBuffer } = await import('../tiff-libraries');
  try {
    const tiff = await fromArrayBuffer(new Uint8Array(bytes).buffer);
    return await readImage(file, await tiff.getImage());
  } catch (error) {
    if (error instanceof FormatError) throw error;
    throw new FormatError(
      file,
      null,
      `it cannot be read as a GeoTIFF (${error instanceof Error ? error.message : String(error)}).`,
      'The file may be damaged or cut short. Export it again.',
    );
  }
}
