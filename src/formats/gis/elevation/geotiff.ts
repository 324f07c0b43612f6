import type { GeoTIFF, GeoTIFFImage } from 'geotiff';
import type { Coordinates } from '../../../mt/geometry/coordinate-system';
import { FormatError } from '../../format-error';
import { georeferenceIn, type GeoKeys } from './geo-keys';
import { checkCellCount, metresPerUnitNamed, type ElevationFile, type Raster } from './raster';
import { readFirstBand } from './tiff-band';

const PIXEL_IS_POINT = 2;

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
  const unitName = typeof band?.UNITTYPE === 'string' ? band.UNITTYPE.trim() : '';
  const values = await readFirstBand(tiff, (stored) => stored * scale + offset);
  return {
    raster: { nColumns, nRows, values, corner: outerCorner, columnStep, rowStep },
    ...georeferenceIn(keys),
    ...(unitName && { metresPerUnit: metresPerUnitNamed(unitName) }),
  };
}

export async function readGeoTiff(file: string, bytes: Uint8Array): Promise<ElevationFile> {
  const { fromArrayBuffer } = await import('../tiff-libraries');
  try {
    const tiff = await fromArrayBuffer(new Uint8Array(bytes).buffer);
    // A tag that the library leaves until it is needed is read as little-endian, whatever the file is.
    tiff.parser.eager = true;
    return await readImage(file, tiff);
  } catch (error) {
    if (error instanceof FormatError) throw error;
    throw new FormatError(
      file,
      null,
      `it cannot be read as a GeoTIFF (${error instanceof Error ? error.message : String(error)}).`,
      'The file may be damaged, cut short, or packed in a rare way. Export it again, as with gdal_translate -co COMPRESS=DEFLATE.',
    );
  }
}
