/** An elevation grid's files, read as heights in metres at places on WGS84. */
import * as z from 'zod';
import { FormatError } from '../../formats/format-error';
import { readAsciiGrid, readProjectionFile } from '../../formats/gis/elevation/ascii-grid';
import { readGeoTiff } from '../../formats/gis/elevation/geotiff';
import {
  elevationGridOf,
  METRES_PER_UNIT,
  type ElevationFile,
  type Georeference,
  type VerticalAxis,
} from '../../formats/gis/elevation/raster';
import { readTextFile, type SourceFile } from '../../formats/source-file';
import { decodeText } from '../../formats/text/text';
import { DataError } from '../../mt/data-error';
import { layoutOf } from '../../mt/geometry/layout';
import type { Geographic } from '../../mt/geometry/projection';
import { elevationSource, type ElevationSource } from '../../mt/volume/terrain/elevation-grid';
import { isPresent } from '../../mt/numerics/arrays';
import { median } from '../../mt/numerics/statistics';
import type { Survey } from '../../mt/survey/station';
import { crs } from '../fields';
import type { AgentContext } from '../framework/context';
import { statedSystem, systemNamed, verticalAxisOf, type TiedSystem } from './coordinate-systems';

type Unit = keyof typeof METRES_PER_UNIT;

/** Each takes the place of what the grid's files say. */
export const gridFields = {
  topographyCrs: crs.describe(
    "The grid's coordinate system, in place of what its files say: an EPSG code or a UTM zone.",
  ),
  topographyUnit: z
    .enum(Object.keys(METRES_PER_UNIT) as [Unit, ...Unit[]])
    .optional()
    .describe("The unit of the grid's values, in place of what its files say."),
  topographyPositive: z
    .enum(['up', 'down'])
    .optional()
    .describe('down if the grid holds depths, and up if heights, in place of what its files say.'),
};

type GridOptions = z.output<z.ZodObject<typeof gridFields>>;

/** A TIFF starts with its byte order and then 42, or 43 if it is a BigTIFF. */
const TIFF_START = /^(II[*+]\0|MM\0[*+])/;

/** One reading of a grid is told from another if it misses the stations by over this, and that many times as much. */
const TELLING = { misfitM: 10, ratio: 4 };

async function readGridFile(file: SourceFile): Promise<ElevationFile> {
  const bytes = await file.read();
  if (TIFF_START.test(String.fromCharCode(...bytes.subarray(0, 4)))) return readGeoTiff(file.name, bytes);
  return { raster: readAsciiGrid({ name: file.name, text: decodeText(bytes) }), system: null };
}

function systemOf(file: string, { system }: Georeference, centre: Geographic): Promise<TiedSystem> {
  if (system) return statedSystem(file, system, centre);
  throw new FormatError(
    file,
    null,
    'nothing that mtflow can read says what coordinate system it is in.',
    'Give its EPSG code as topographyCrs (4326 for longitude and latitude), or put a .prj beside an .asc file.',
  );
}

/** What the options say of the grid's values, or else its files. */
async function statedAxis(
  stated: Georeference,
  system: TiedSystem,
  options: GridOptions,
): Promise<Partial<VerticalAxis>> {
  const { topographyUnit, topographyPositive } = options;
  const ofFile = stated.verticalEpsg ? { epsg: stated.verticalEpsg } : stated.system;
  const axis = (ofFile && (await verticalAxisOf(ofFile))) ?? system.vertical;
  return {
    metresPerUnit: topographyUnit ? METRES_PER_UNIT[topographyUnit] : (stated.metresPerUnit ?? axis?.metresPerUnit),
    isDepth: topographyPositive ? topographyPositive === 'down' : axis?.isDepth,
  };
}

/** How far the grid would typically be from the stations' own elevations, were it read along another axis. */
function misfitFinder(source: ElevationSource, asRead: VerticalAxis, survey: Survey): (axis: VerticalAxis) => number {
  const pairs = survey.flatMap(({ latitude, longitude, elevation }) => {
    const gridM = isPresent(latitude) && isPresent(longitude) ? source.elevationAt({ latitude, longitude }) : null;
    return isPresent(gridM) && isPresent(elevation) ? [{ gridM, elevation }] : [];
  });
  return ({ metresPerUnit, isDepth }) => {
    const factor = ((isDepth === asRead.isDepth ? 1 : -1) * metresPerUnit) / asRead.metresPerUnit;
    return pairs.length > 0 ? median(pairs.map(({ gridM, elevation }) => Math.abs(factor * gridM - elevation))) : NaN;
  };
}

const isClearlyWorse = (misfitM: number, otherM: number) => misfitM > Math.max(TELLING.misfitM, TELLING.ratio * otherM);

function inWords({ metresPerUnit, isDepth }: VerticalAxis): string {
  const [unit] =
    Object.entries(METRES_PER_UNIT).find(([, metres]) => Math.fround(metres) === Math.fround(metresPerUnit)) ?? [];
  return `${isDepth ? 'depths' : 'heights'} in ${unit ?? `units of ${metresPerUnit} m`}`;
}

/** The grid or the stations may be the one at fault, so a better reading is named and not taken. */
function checkAgainstStations(
  file: string,
  asRead: VerticalAxis,
  misfitM: (axis: VerticalAxis) => number,
  options: GridOptions,
) {
  const units = options.topographyUnit ? [asRead.metresPerUnit] : [METRES_PER_UNIT.m, METRES_PER_UNIT.ft];
  const directions = options.topographyPositive ? [asRead.isDepth] : [false, true];
  const readings = units.flatMap((metresPerUnit) => directions.map((isDepth) => ({ metresPerUnit, isDepth })));
  const best = readings.toSorted((one, other) => misfitM(one) - misfitM(other))[0]!;
  if (!isClearlyWorse(misfitM(asRead), misfitM(best))) return;
  throw new DataError(
    `${file} seems to hold ${inWords(best)}: so read, it is typically ${misfitM(best).toFixed(0)} m from the stations' elevations, and as ${inWords(asRead)} ${misfitM(asRead).toFixed(0)} m.`,
    "Say what it holds with topographyUnit (m or ft) and topographyPositive (up or down). If it is the stations' elevations that are wrong, correct them with load.coordinates.",
  );
}

function unknownUnit(file: string, problem: string): FormatError {
  const units = Object.keys(METRES_PER_UNIT).join(', ');
  return new FormatError(file, null, problem, `Give the unit of its values as topographyUnit: one of ${units}.`);
}

/** The elevation grid that the input `topography` names. */
export async function readElevations(
  context: AgentContext,
  survey: Survey,
  options: GridOptions,
): Promise<ElevationSource> {
  const files = context.inputFiles('topography');
  const file = files.find(({ named }) => named)!;
  const { centre } = layoutOf(survey);
  if (!centre) {
    throw new DataError(
      `The stations have no latitudes and longitudes, so they cannot be found on ${file.name}.`,
      'Give positions with load.coordinates, or the zone of a grid with load.utmZone.',
    );
  }
  const { topographyCrs } = options;
  const { raster, ...own } = await readGridFile(file);
  const prj = own.system ? undefined : files.find(({ named }) => !named);
  const stated = prj ? { ...own, ...readProjectionFile(await readTextFile(prj), topographyCrs === undefined) } : own;
  const system = await (topographyCrs === undefined
    ? systemOf((prj ?? file).name, stated, centre)
    : systemNamed(topographyCrs, 'topographyCrs', centre));

  const { metresPerUnit, isDepth = false } = await statedAxis(stated, system, options);
  if (Number.isNaN(metresPerUnit)) throw unknownUnit(file.name, 'its values are in a unit that mtflow does not know.');
  const axis = { metresPerUnit: metresPerUnit ?? 1, isDepth };
  const source = elevationSource(file.name, elevationGridOf(raster, axis), system);
  const misfitM = misfitFinder(source, axis, survey);
  checkAgainstStations(file.name, axis, misfitM, options);

  const mayBeInMapUnit = metresPerUnit === undefined && system.metresPerUnit !== 1;
  if (mayBeInMapUnit && !isClearlyWorse(misfitM({ ...axis, metresPerUnit: system.metresPerUnit }), misfitM(axis))) {
    throw unknownUnit(file.name, 'its coordinates are not in metres, and nothing says whether its values are.');
  }
  context.cite(`The ground is from ${file.name}, read as ${inWords(axis)} in ${system.name}.`);
  return source;
}
