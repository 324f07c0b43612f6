/** Coordinate systems by the names that people and files give them, each tied to WGS84 where a survey lies. */
import { least } from 'd3-array';
import type { StatedSystem, VerticalAxis } from '../../formats/gis/elevation/raster';
import { quoteShort } from '../../formats/text/messages';
import { DataError } from '../../mt/data-error';
import type { CoordinateSystem } from '../../mt/geometry/coordinate-system';
import type { Geographic } from '../../mt/geometry/projection';
import { epsgOfZone, zoneFromName } from '../../mt/geometry/utm';
import { DEG, wrapAngle } from '../../mt/numerics/angles';
import { openProj, type Area, type Axis, type Operation, type Proj, type ProjJson } from './proj';

export interface TiedSystem extends CoordinateSystem {
  /** Its datum is reached by a published shift, good to some metres. Any other is WGS84 to about 2 m. */
  isShifted: boolean;
  /** Null if the system has no heights. */
  vertical: VerticalAxis | null;
}

export interface RegisteredSystem extends TiedSystem {
  epsg: number;
  /** Well-known text, as a .prj file holds it. */
  wkt: string;
  /** Whether it is meant to be used at the survey. */
  isInArea: boolean;
}

/** Places are often mapped a little outside the area that their system, or its shift, was made for. */
const AREA_MARGIN_DEG = 1;

/** Datums from satellites agree to about this. */
const MODERN_SHIFT_M = 2;

/** Of GRS80 and WGS84, which those datums use. */
const MODERN_RADIUS_M = 6378137;

/** The equidistant cylindrical one on an ellipsoid, which older versions of PROJ compute as if on a sphere. */
const DISPUTED_PROJECTION = /\+proj=eqc .*\+ellps=/;

const WGS84 = 'EPSG:4326';

const OTHER_SYSTEM_HINT = "Use the survey's UTM zone on WGS84. GDAL converts files from and to it.";

export const placeInWords = ({ latitude, longitude }: Geographic): string =>
  `latitude ${latitude.toFixed(2)}, longitude ${longitude.toFixed(2)}`;

const widthDeg = ({ west, east }: Area): number => (east > west ? east - west : east - west + 360);

function degreesOutside(area: Area | null, { latitude, longitude }: Geographic): number {
  if (!area) return 0;
  const halfWidthDeg = widthDeg(area) / 2;
  const besideDeg = Math.abs(wrapAngle(longitude - area.west - halfWidthDeg)) - halfWidthDeg;
  return Math.max(0, besideDeg, area.south - latitude, latitude - area.north);
}

/** Whether a pipeline moves the earth's centre, or adds offsets to the angles. */
function shiftsDatum({ pipeline }: Operation): boolean {
  const shiftsM = [...pipeline.matchAll(/\+[xyz]=(\S+)/g)].map(([, value]) => Math.abs(Number(value)));
  return shiftsM.some((shiftM) => shiftM > MODERN_SHIFT_M) || pipeline.includes('+proj=geogoffset');
}

/** As PROJ chooses: of those that cover the place, the most accurate that is not for the sea. Failing any, the nearest. */
function bestAt(shifts: readonly Operation[], place: Geographic): Operation | undefined {
  const [first, ...others] = shifts.filter(({ area }) => degreesOutside(area, place) === 0);
  if (!first) return least(shifts, ({ area }) => degreesOutside(area, place));
  const onLand = others.filter(({ area }) => !area?.name.includes('- offshore'));
  return least([first, ...onLand], ({ accuracyM }) => accuracyM);
}

/** One shift serves the whole survey, so that nothing jumps at a border. Undefined if none can be trusted there. */
function shiftAt(proj: Proj, geographic: ProjJson, place: Geographic): Operation | undefined {
  const shifts = proj.operations(WGS84, JSON.stringify(geographic));
  const published = shifts.filter(({ isBallpark }) => !isBallpark);
  const best = bestAt(published, place);
  if (best && degreesOutside(best.area, place) <= AREA_MARGIN_DEG) return best;

  const { datum, datum_ensemble } = unbound(geographic);
  const hasModernEllipsoid = (datum ?? datum_ensemble)?.ellipsoid?.semi_major_axis === MODERN_RADIUS_M;
  return hasModernEllipsoid && !published.some(shiftsDatum) ? (best ?? shifts[0]) : undefined;
}

const unbound = (system: ProjJson): ProjJson => system.source_crs ?? system;

const partsOf = (system: ProjJson): ProjJson[] => unbound(system).components ?? [system];

const axesOf = (system: ProjJson): Axis[] => unbound(system).coordinate_system?.axis ?? [];

/** In metres, or in radians. */
function sizeOfUnit({ unit }: Axis): number {
  if (typeof unit !== 'string') return unit.conversion_factor;
  return unit === 'degree' ? DEG : 1;
}

function verticalAxisIn(system: ProjJson): VerticalAxis | null {
  const axes = partsOf(system).flatMap(axesOf);
  const axis = axes.find(({ direction }) => direction === 'up' || direction === 'down');
  return axis ? { metresPerUnit: sizeOfUnit(axis), isDepth: axis.direction === 'down' } : null;
}

/** Null if the system has no heights or depths. */
export async function verticalAxisOf(stated: StatedSystem): Promise<VerticalAxis | null> {
  const system = (await openProj()).describe('epsg' in stated ? `EPSG:${stated.epsg}` : stated.definition);
  return system && verticalAxisIn(system);
}

/** In ESRI's text a datum on the meridian of Paris, say, gets the code of its twin on Greenwich's. Its name is right. */
function withDatumByName(geographic: ProjJson): ProjJson {
  const { datum } = geographic;
  return datum?.prime_meridian ? { ...geographic, datum: { ...datum, id: undefined } } : geographic;
}

function tiedSystem(proj: Proj, name: string, system: ProjJson, place: Geographic): TiedSystem {
  const withShift = partsOf(system)[0]!;
  const horizontal = unbound(withShift);
  const isGeographic = horizontal.type === 'GeographicCRS';
  if (!isGeographic && horizontal.type !== 'ProjectedCRS') {
    throw new DataError(`${name} is no map or geographic coordinate system.`, 'Give the EPSG code of one.');
  }
  const unitSize = sizeOfUnit(axesOf(horizontal)[0]!);
  if (isGeographic && Math.fround(unitSize) !== Math.fround(DEG)) {
    throw new DataError(`The angles of ${name} are not in degrees.`, OTHER_SYSTEM_HINT);
  }
  const geographic = withDatumByName(horizontal.base_crs ?? horizontal);
  const projected = isGeographic ? geographic : { ...horizontal, base_crs: geographic };
  const [projection] = proj.operations(JSON.stringify(geographic), JSON.stringify(projected));
  if (!projection) throw new DataError(`mtflow cannot compute the projection of ${name}.`, OTHER_SYSTEM_HINT);
  if (DISPUTED_PROJECTION.test(projection.pipeline)) {
    throw new DataError(`Programs differ by kilometres on the projection of ${name}.`, OTHER_SYSTEM_HINT);
  }
  const shift = shiftAt(proj, withShift.source_crs ? { ...withShift, source_crs: geographic } : geographic, place);
  if (!shift) {
    throw new DataError(
      `mtflow knows no shift from WGS84 to the datum of ${name} at ${placeInWords(place)}, so places could be hundreds of metres off.`,
      `Check that it is the right system. ${OTHER_SYSTEM_HINT}`,
    );
  }
  return {
    name,
    isGeographic,
    metresPerUnit: isGeographic ? 1 : unitSize,
    isShifted: shiftsDatum(shift),
    vertical: verticalAxisIn(system),
    project({ latitude, longitude }) {
      return proj.forward(projection.pipeline, proj.forward(shift.pipeline, [longitude, latitude]));
    },
    unproject(coordinates) {
      const [longitude, latitude] = proj.inverse(shift.pipeline, proj.inverse(projection.pipeline, coordinates));
      return { latitude, longitude };
    },
  };
}

export async function registeredSystem(epsg: number, place: Geographic): Promise<RegisteredSystem> {
  const proj = await openProj();
  const code = `EPSG:${epsg}`;
  const system = proj.describe(code);
  if (!system) {
    throw new DataError(
      `${code} is no map or geographic coordinate system that mtflow knows.`,
      'Check the code; a UTM zone needs its hemisphere, as in 54S.',
    );
  }
  const replacements = proj.replacements(code);
  if (replacements) {
    throw new DataError(
      `EPSG has withdrawn ${code}, ${system.name}, and programs differ on what it means.`,
      replacements.length > 0 ? `It is replaced by ${replacements.join(' or ')}.` : OTHER_SYSTEM_HINT,
    );
  }
  return {
    ...tiedSystem(proj, `${system.name} (${code})`, system, place),
    epsg,
    wkt: proj.wkt(code),
    isInArea: degreesOutside(proj.areaOfUse(code), place) <= AREA_MARGIN_DEG,
  };
}

/** `geographic` in place of the system's own. PROJ may keep its string among the remarks, and would go by that. */
const onDatum = (system: ProjJson, geographic: ProjJson): ProjJson =>
  system.base_crs ? { ...system, base_crs: geographic, remarks: undefined } : geographic;

/** The system that `file` states. */
export async function statedSystem(file: string, stated: StatedSystem, place: Geographic): Promise<TiedSystem> {
  if ('epsg' in stated) return registeredSystem(stated.epsg, place);
  const proj = await openProj();
  const system = proj.describe(stated.definition);
  if (!system) {
    throw new DataError(
      `${file} holds no coordinate system that mtflow can read.`,
      "Give the grid's EPSG code as topographyCrs.",
    );
  }
  const geographic = stated.geographicEpsg && proj.describe(`EPSG:${stated.geographicEpsg}`);
  return tiedSystem(proj, `the system in ${file}`, geographic ? onDatum(system, geographic) : system, place);
}

/** Reads `32633`, `EPSG:32633` or `33N`; null for anything else. */
function epsgIn(given: string | number): number | null {
  const text = String(given).trim();
  const [, digits] = /^(?:epsg\W*)?(\d{1,9})$/i.exec(text) ?? [];
  if (digits) return Number(digits);
  const zone = zoneFromName(text.replace(/^utm\s*/i, ''));
  return zone && epsgOfZone(zone);
}

/** The system of an EPSG code or a UTM zone. `key` is the input that gave it. */
export async function systemNamed(given: string | number, key: string, place: Geographic): Promise<RegisteredSystem> {
  const epsg = epsgIn(given);
  if (epsg !== null) return registeredSystem(epsg, place);
  throw new DataError(
    `${key} is ${quoteShort(String(given))}, which names no coordinate system.`,
    'Give an EPSG code, such as 32633 or EPSG:4326, or a UTM zone on WGS84, such as 33N.',
  );
}
