import { DataError } from '../../mt/data-error';
import { note, listed, type Finding } from '../../mt/finding';
import type { MapPoint } from '../../mt/geometry/map-points';
import { utmName, fromUtm, parseUtmZone, type UtmZone } from '../../mt/geometry/utm';
import { isPresent } from '../../mt/numerics/arrays';
import { maximum } from '../../mt/numerics/statistics';
import type { Station } from '../../mt/survey/station';
import { FormatError } from '../format-error';
import { checkPositionRows } from '../limits';
import { quoteShort } from '../text/messages';
import type { TextFile } from '../text/text';
import { checkDatum, COORDINATE_COLUMNS, coordinateOf, STATION, STATION_ELEVATION } from './reading/columns';
import { findHeader, type HeaderTest } from './reading/header';
import { LENGTH } from './reading/measures';
import { readTable, type Row, type Table } from './reading/table';

type Place = Pick<Station, 'latitude' | 'longitude' | 'grid'>;

/** One row of a table of positions. */
export interface Position extends Place {
  name: string;
  line: number;
  elevation: number | null;
}

const COLUMNS = {
  station: STATION,
  ...COORDINATE_COLUMNS,
  elevation: STATION_ELEVATION,
  easting: { name: /^(?:utm|grid)?(?:e|east|easting|x)$/, measure: LENGTH },
  northing: { name: /^(?:utm|grid)?(?:n|north|northing|y)$/, measure: LENGTH },
  zone: { name: /^(?:utm)?zone$|^epsg(?:code)?$/ },
};
type Column = keyof typeof COLUMNS;

/** A UTM zone, with room for a survey that runs over its edge. */
const MIN_EASTING_M = 100_000;
const MAX_EASTING_M = 900_000;
const MAX_NORTHING_M = 10_000_000;

const NOWHERE: Place = { latitude: null, longitude: null };

const isEasting = (metres: number): boolean => metres > MIN_EASTING_M && metres < MAX_EASTING_M;

function placeFromDegrees(table: Table<Column>, row: Row<Column>, file: string): Place {
  const latitude = coordinateOf(table, row, 'latitude', file);
  const longitude = coordinateOf(table, row, 'longitude', file);
  if (latitude === null || longitude === null) return NOWHERE;
  // 0°, 0° is what a blank form saves.
  if (latitude === 0 && longitude === 0) return NOWHERE;
  return { latitude, longitude };
}

function checkUtm({ eastM, northM }: MapPoint, file: string, line: number): void {
  if (isEasting(eastM) && northM >= 0 && northM <= MAX_NORTHING_M) return;
  const hint = isEasting(northM)
    ? 'Easting and northing look swapped: swap their headings.'
    : 'Give UTM metres without a zone prefix, or latitude and longitude.';
  throw new FormatError(file, line, `easting ${eastM}, northing ${northM} is no UTM position.`, hint);
}

/** A row's own zone. A bad one is the file's fault, so the error gets the file and line. */
function zoneOfRow(row: Row<Column>, file: string): UtmZone {
  try {
    return parseUtmZone(row.text('zone'));
  } catch (error) {
    if (error instanceof DataError) throw new FormatError(file, row.line, error.message, error.hint);
    throw error;
  }
}

/** Of the latitude band S, from 32 to 40° north. In the south they lie from 50 to 58°, which is nearly all sea. */
const BAND_S_NORTHINGS_M = [3_540_000, 4_440_000] as const;

/** A GPS in California writes 11S for the band, and a surveyor in Chile 19S for the south. */
function checkNotBandS(zoneText: string, northM: number, file: string, line: number): void {
  const [, number] = /^(\d+)\s*s$/i.exec(zoneText.trim()) ?? [];
  if (!number || northM < BAND_S_NORTHINGS_M[0] || northM > BAND_S_NORTHINGS_M[1]) return;
  const problem = `at this northing, ${number}S could be the south, or the latitude band S in the north.`;
  const hint = `Write ${number}N for the north, or EPSG:327${number.padStart(2, '0')} for the south.`;
  throw new FormatError(file, line, problem, hint);
}

function checkEpsgOfHeading(heading: string, zone: UtmZone, file: string, line: number): void {
  const [code] = /epsg\W*\d+/i.exec(heading) ?? [];
  if (!code || utmName(parseUtmZone(code.replace(/\D/g, ''))) === utmName(zone)) return;
  const problem = `the column ${quoteShort(heading)} is not in ${utmName(zone)}, as its zone says.`;
  throw new FormatError(file, line, problem, 'Correct the heading or the zone.');
}

function placeFromMetres(
  table: Table<Column>,
  row: Row<Column>,
  file: string,
  utmZone: string | number | undefined,
): Place {
  const eastM = row.number('easting');
  const northM = row.number('northing');
  if (eastM === null || northM === null) return NOWHERE;
  const hasZone = (utmZone ?? row.text('zone')) !== '';
  if (!hasZone) return { ...NOWHERE, grid: { eastingM: eastM, northingM: northM } };
  checkUtm({ eastM, northM }, file, row.line);
  checkDatum(table, row, 'easting', file);
  const zone = utmZone === undefined ? zoneOfRow(row, file) : parseUtmZone(utmZone);
  checkNotBandS(String(utmZone ?? row.text('zone')), northM, file, row.line);
  checkEpsgOfHeading(table.heading('easting'), zone, file, row.line);
  return fromUtm({ eastM, northM }, zone);
}

function looksSwapped(row: Row<Column>): boolean {
  return Number(row.text('easting')) > MAX_EASTING_M && isEasting(Number(row.text('northing')));
}

/** A row that cannot be read costs its own position. Where half are like that, the fault is the whole table's. */
function readEachRow(
  rows: readonly Row<Column>[],
  read: (row: Row<Column>) => Omit<Position, 'name' | 'line'>,
): { positions: Position[]; findings: Finding[] } {
  const faults: FormatError[] = [];
  const positions = rows.map((row): Position => {
    const label = { name: row.text('station'), line: row.line };
    try {
      return { ...label, ...read(row) };
    } catch (error) {
      if (!(error instanceof FormatError)) throw error;
      faults.push(error);
      return { ...label, ...NOWHERE, elevation: null };
    }
  });
  const [first, ...others] = faults;
  if (!first) return { positions, findings: [] };
  if (faults.length >= rows.length / 2) throw first;
  const otherLines = others.length > 0 ? ` Nor are lines ${listed(others.map(({ line }) => String(line)))}.` : '';
  const particulars = { problem: first.message, otherLines, hint: first.hint, fix: '{hint}' };
  return { positions, findings: [note('rows_not_used', '{problem} That row is not used.{otherLines}', particulars)] };
}

/** A grid on which all the stations are within this of each other is not in metres. */
const MIN_GRID_EXTENT_M = 5;

/** A GIS calls longitude and latitude X and Y. */
function checkNotDegrees(positions: readonly Position[], file: string): void {
  const grids = positions.map(({ grid }) => grid).filter(isPresent);
  const [first] = grids;
  if (!first) return;
  const couldBeDegrees = grids.every(
    ({ eastingM, northingM }) => Math.abs(eastingM) <= 360 && Math.abs(northingM) <= 90,
  );
  const extentM = maximum(
    grids.map(({ eastingM, northingM }) => Math.hypot(eastingM - first.eastingM, northingM - first.northingM)),
  );
  if (!couldBeDegrees || extentM === 0 || extentM >= MIN_GRID_EXTENT_M) return;
  const problem = `read as metres, its positions all lie within ${MIN_GRID_EXTENT_M} m.`;
  const hint = 'If they are degrees, call the columns longitude and latitude; if kilometres, add (km) to the headings.';
  throw new FormatError(file, null, problem, hint);
}

const hasPlace: HeaderTest<Column> = (has) =>
  (has('latitude') && has('longitude')) || (has('easting') && has('northing'));

export const isTableOfPositions = (source: TextFile): boolean => findHeader(source, COLUMNS, hasPlace) !== null;

/** Station positions from a table. Degrees are used where it has them; UTM without a zone stays a grid position. */
export function readPositions(
  source: TextFile,
  utmZone: string | number | undefined,
): { positions: Position[]; findings: Finding[] } {
  const file = source.name;
  let nRows = 0;
  const table = readTable(source, COLUMNS, hasPlace, (cellIn) => {
    if (cellIn('latitude') || cellIn('easting')) checkPositionRows(++nRows, file);
  });
  if (!table) {
    throw new FormatError(
      file,
      null,
      'no header row names the columns of a position.',
      'Name the columns station, latitude, longitude and elevation; or station, easting, northing and zone.',
    );
  }
  const inDegrees = table.has('latitude') && table.has('longitude');
  const { positions, findings } = readEachRow(table.rows, (row) => {
    const elevation = row.number('elevation');
    const place = inDegrees ? placeFromDegrees(table, row, file) : placeFromMetres(table, row, file, utmZone);
    return { elevation, ...place };
  });

  checkNotDegrees(positions, file);
  const first = table.rows[0];
  if (first && looksSwapped(first)) {
    if (!inDegrees)
      throw new FormatError(file, first.line, 'easting and northing look swapped.', 'Swap their headings.');
    findings.push(
      note('columns_swapped', '{file}: easting and northing look swapped; its latitude and longitude are used.', {
        file,
      }),
    );
  }
  if (positions.some(({ grid }) => grid)) {
    findings.push(
      note('no_utm_zone', '{file} gives no UTM zone, so its stations have distances but no latitude or longitude.', {
        file,
        fix: 'Set utmZone, as in 49N.',
      }),
    );
  }
  return { positions, findings };
}
