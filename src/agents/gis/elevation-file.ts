import { FormatError } from '../../formats/format-error';
import { readAsciiGrid, readProjectionFile } from '../../formats/gis/elevation/ascii-grid';
import { readGeoTiff } from '../../formats/gis/elevation/geotiff';
import type { ElevationFile, StatedSystem } from '../../formats/gis/elevation/raster';
import { readTextFile, type SourceFile } from '../../formats/source-file';
import { decodeText } from '../../formats/text/text';
import { coordinateSystem, type CoordinateSystem } from '../../mt/geometry/coordinate-system';
import { elevationSource, type ElevationSource } from '../../mt/volume/terrain/elevation-grid';
import type { AgentContext } from '../framework/context';
import { registeredSystem, systemNamed } from './coordinate-systems';

/** A TIFF starts with its byte order and then 42, or 43 if it is a BigTIFF. */
const TIFF_START = /^(II[*+]\0|MM\0[*+])/;

async function readGridFile(file: SourceFile): Promise<ElevationFile> {
  const bytes = await file.read();
  if (!TIFF_START.test(String.fromCharCode(...bytes.subarray(0, 4)))) {
    return { grid: readAsciiGrid({ name: file.name, text: decodeText(bytes) }), system: null };
  }
  return readGeoTiff(file.name, bytes);
}

/** What the grid's own file says, or else the .prj beside it. */
async function statedSystem(file: SourceFile, own: StatedSystem | null, prj?: SourceFile): Promise<CoordinateSystem> {
  const stated = own ?? (prj ? readProjectionFile(await readTextFile(prj)) : null);
  if (!stated) {
    throw new FormatError(
      file.name,
      null,
      'nothing that mtflow can read says what coordinate system it is in.',
      'Give its EPSG code as topographyCrs (4326 for longitude and latitude), or put a .prj beside an .asc file.',
    );
  }
  if ('epsg' in stated) return registeredSystem(stated.epsg);
  return coordinateSystem(`the system in ${own ? file.name : prj!.name}`, stated.definition);
}

/** The elevation grid that the input `topography` names. `crs` overrides whatever its files say. */
export async function readElevations(context: AgentContext, crs?: string | number): Promise<ElevationSource> {
  const files = context.inputFiles('topography');
  const file = files.find(({ named }) => named)!;
  const prj = files.find(({ named }) => !named);
  const { grid, system: own } = await readGridFile(file);
  const system = crs === undefined ? await statedSystem(file, own, prj) : systemNamed(crs, 'topographyCrs');
  if (system.datumTie === 'unknown') {
    context.warn(
      `The datum of ${system.name} has no known shift to WGS84, so the ground may be misplaced by some hundred metres. Give an EPSG code as topographyCrs, or reproject the grid.`,
    );
  }
  return elevationSource(file.name, grid, system);
}
