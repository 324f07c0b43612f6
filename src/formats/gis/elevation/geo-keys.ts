/** What a GeoTIFF's keys say of its coordinates and its values (OGC GeoTIFF 1.1). */
import { METRES_PER_UNIT, type Georeference, type StatedSystem } from './raster';

/** Each is one number, but for the citations and the shift to WGS84. */
export type GeoKeys = Record<string, number | undefined>;

const USER_DEFINED = 32767;
const PROJECTED_MODEL = 1;
const DEGREE_CODES = [9102, 9122];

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

/** The EPSG code of a UTM zone's projection: 160, or 161 in the south, and then the zone. */
const UTM_CODE = /^16([01])([0-5]\d|60)$/;

/** ArcGIS, and GDAL for what the keys cannot hold, cite the whole system. */
const CITED_SYSTEM = /ESRI PE String = (.*\])/s;

interface Parameters {
  latitude: number;
  /** The standard parallels. */
  first?: number;
  second?: number;
}

const withParallels = (name: string) => (at: Parameters) => `${name} +lat_1=${at.first} +lat_2=${at.second}`;

/** Away from the pole, the latitude is that of true scale. */
function polarStereographic({ latitude }: Parameters): string {
  return `stere +lat_0=${90 * Math.sign(latitude)} ${Math.abs(latitude) === 90 ? '' : `+lat_ts=${latitude}`}`;
}

/** PROJ's words for each method, by its number. Of two values for a parameter PROJ takes the first. */
const METHODS: Record<number, ((at: Parameters) => string) | undefined> = {
  1: () => 'tmerc',
  7: ({ first }) => (first === undefined ? 'merc' : `merc +lat_ts=${first}`),
  8: withParallels('lcc'),
  9: ({ latitude }) => `lcc +lat_1=${latitude}`,
  10: () => 'laea',
  11: withParallels('aea'),
  12: () => 'aeqd',
  13: withParallels('eqdc'),
  14: () => 'stere',
  15: polarStereographic,
  16: () => 'sterea',
  17: ({ first = 0 }) => `eqc +lat_ts=${first}`,
  18: () => 'cass',
  22: () => 'poly',
  24: () => 'sinu',
  26: () => 'nzmg',
  27: () => 'tmerc +axis=wsu',
  28: ({ first = 0 }) => `cea +lat_ts=${first}`,
};

const codeIn = (key: number | undefined): number | undefined => (key && key !== USER_DEFINED ? key : undefined);

/** NaN for a unit that is not known. */
const metresIn = (code: number): number => (UNITS[code] ? METRES_PER_UNIT[UNITS[code]] : NaN);

function geographicCode(keys: GeoKeys): number | undefined {
  const datum = keys.GeogGeodeticDatumGeoKey ?? 0;
  const isNumberedAfterSystem = datum >= DATUM_CODES.first && datum <= DATUM_CODES.last;
  return codeIn(keys.GeographicTypeGeoKey) ?? (isNumberedAfterSystem ? datum - DATUM_CODES.aboveSystem : undefined);
}

/** Writers differ on which of several keys holds a parameter. Null for a method or a unit that is not read. */
function projectionIn(keys: GeoKeys): string | null {
  const valueOf = (...names: string[]) =>
    names.map((name) => keys[`Proj${name}GeoKey`]).find((one) => one !== undefined);
  const unitM = valueOf('LinearUnitSize') ?? metresIn(valueOf('LinearUnits') ?? NaN);
  if (Number.isNaN(unitM)) return null;
  const [, hemisphere, zone] = UTM_CODE.exec(String(keys.ProjectionGeoKey)) ?? [];
  if (zone) return `+proj=utm +zone=${Number(zone)} ${hemisphere === '1' ? '+south' : ''} +to_meter=${unitM}`;

  const at = {
    latitude: valueOf('NatOriginLat', 'FalseOriginLat', 'CenterLat') ?? 0,
    first: valueOf('StdParallel1'),
    second: valueOf('StdParallel2'),
  };
  const method = METHODS[valueOf('CoordTrans') ?? NaN];
  if (!method) return null;
  const longitude = valueOf('StraightVertPoleLong', 'NatOriginLong', 'FalseOriginLong', 'CenterLong') ?? 0;
  const scale = valueOf('ScaleAtNatOrigin', 'ScaleAtCenter') ?? 1;
  const eastM = unitM * (valueOf('FalseEasting', 'FalseOriginEasting', 'CenterEasting') ?? 0);
  const northM = unitM * (valueOf('FalseNorthing', 'FalseOriginNorthing', 'CenterNorthing') ?? 0);
  return `+proj=${method(at)} +lat_0=${at.latitude} +lon_0=${longitude} +k=${scale} +x_0=${eastM} +y_0=${northM} +to_meter=${unitM}`;
}

/** Of a datum that has no code. Null if the keys do not give its ellipsoid. */
function ownDatumIn(keys: GeoKeys): string | null {
  const { GeogSemiMajorAxisGeoKey: majorM, GeogInvFlatteningGeoKey: inverseFlattening } = keys;
  if (!majorM) return null;
  const shape = inverseFlattening ? `+rf=${inverseFlattening}` : `+b=${keys.GeogSemiMinorAxisGeoKey ?? majorM}`;
  const shift = keys.GeogTOWGS84GeoKey ? `+towgs84=${String(keys.GeogTOWGS84GeoKey)}` : '';
  return `+a=${majorM} ${shape} ${shift}`;
}

/** A system that the file puts together from parts. */
function ownSystemIn(keys: GeoKeys, isProjected: boolean): StatedSystem | null {
  const isInDegrees = DEGREE_CODES.includes(keys.GeogAngularUnitsGeoKey ?? DEGREE_CODES[0]!);
  // Writers disagree on how to give another meridian than Greenwich's.
  if (!isInDegrees || keys.GeogPrimeMeridianLongGeoKey) return null;
  const projection = isProjected ? projectionIn(keys) : '+proj=longlat';
  const geographicEpsg = geographicCode(keys);
  const datum = geographicEpsg ? '+datum=WGS84' : ownDatumIn(keys);
  return projection && datum ? { definition: `${projection} ${datum} +type=crs`, geographicEpsg } : null;
}

function systemIn(keys: GeoKeys): StatedSystem | null {
  const isProjected = keys.GTModelTypeGeoKey === PROJECTED_MODEL || keys.ProjectedCSTypeGeoKey !== undefined;
  const epsg = codeIn(isProjected ? keys.ProjectedCSTypeGeoKey : keys.GeographicTypeGeoKey);
  if (epsg && isProjected) return { epsg };
  const [, cited] = CITED_SYSTEM.exec(String(keys.PCSCitationGeoKey)) ?? [];
  if (cited) return { definition: cited };
  return epsg ? { epsg } : ownSystemIn(keys, isProjected);
}

export function georeferenceIn(keys: GeoKeys): Georeference {
  return {
    system: systemIn(keys),
    verticalEpsg: codeIn(keys.VerticalCSTypeGeoKey),
    metresPerUnit: keys.VerticalUnitsGeoKey ? metresIn(keys.VerticalUnitsGeoKey) : undefined,
  };
}
