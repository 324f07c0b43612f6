/** The columns that several kinds of table have. */
import { listed } from '../../../mt/finding';
import { namesOf, type Station, type Survey } from '../../../mt/survey/station';
import { FormatError } from '../../format-error';
import { stationFinder } from '../../stations/station-names';
import { parseCoordinate, type Axis } from '../../text/angles';
import { quoteShort } from '../../text/messages';
import { escapeFormula } from '../formulas';
import { normalHeading, type Column } from './headings';
import { ELEVATION, FREQUENCY, LATITUDE, LONGITUDE, PERIOD } from './measures';
import type { Row, Table } from './table';

export const STATION: Column = {
  name: /^(?:(?:stations?|sites?|stn|sta|point)(?:name|id|no|number|code)?|name|id|dot|code)$/,
};

export const FREQUENCY_COLUMNS = {
  frequency: { name: /^(?:f|freq|frequency|hz)$/, measure: FREQUENCY },
  period: { name: /^(?:t|per|period)$/, measure: PERIOD },
} satisfies Record<string, Column>;

/** A hemisphere may be in the cell, in the heading, or in a column of its own. */
export const COORDINATE_COLUMNS = {
  latitude: {
    name: /^lat(?:itude)?$/,
    measure: LATITUDE,
    resembles: { pattern: /latitud|^lat(?!e)/, callIt: 'latitude' },
  },
  longitude: {
    name: /^(?:lon|long|longitude|lng)$/,
    measure: LONGITUDE,
    resembles: { pattern: /longitud/, callIt: 'longitude' },
  },
  latitudeSide: { name: /^(?:ns|hemi|hemisphere|lat(?:itude)?(?:ns|hem[a-z]*|dir[a-z]*|ref))$/ },
  longitudeSide: { name: /^(?:ew|lon(?:g|gitude)?(?:ew|hem[a-z]*|dir[a-z]*|ref))$/ },
  datum: { name: /^(?:(?:horizontal|horiz|map|geodetic|gps)?datum|crs|srs|projection|coord(?:inate)?system)$/ },
} satisfies Record<string, Column>;
type CoordinateColumn = keyof typeof COORDINATE_COLUMNS;

export const LIKE_ELEVATION = {
  pattern: /elev|altitud|height|waterdepth|bathym|^(?:alt(?!er)|rl|collar(?:rl|z))/,
  callIt: 'elevation',
};

export const STATION_ELEVATION: Column = {
  name: /^(?:elev|elevation|alt|altitude|height|rl|h|z)$/,
  measure: ELEVATION,
  resembles: LIKE_ELEVATION,
};

/** A row's frequency in Hz, from a frequency or a period column. */
export function frequencyOf(table: Table<'frequency' | 'period'>, row: Row<'frequency' | 'period'>): number | null {
  if (table.has('frequency')) return row.number('frequency');
  const periodS = row.number('period');
  // A period of zero is passed on as a frequency of zero, which the callers refuse.
  return periodS && 1 / periodS;
}

const SIGNS_OF_SIDES: Record<Axis, Record<string, number | undefined>> = {
  latitude: { n: 1, north: 1, s: -1, south: -1 },
  longitude: { e: 1, east: 1, w: -1, west: -1 },
};

/** −1 where the heading or a column of its own says south or west; undefined where neither names a side. */
function statedSign(table: Table<CoordinateColumn>, row: Row<CoordinateColumn>, axis: Axis, file: string) {
  const side = row.text(`${axis}Side`);
  const inHeading = table.unit(axis).unit?.factor;
  if (side === '') return inHeading;
  const sign = SIGNS_OF_SIDES[axis][side.toLowerCase()];
  if (sign !== undefined && sign === (inHeading ?? sign)) return sign;
  const problem = `${quoteShort(side)} is not the hemisphere of the column ${quoteShort(table.heading(axis))}.`;
  throw new FormatError(file, row.line, problem, 'Write N or S for a latitude, and E or W for a longitude.');
}

/** Common datums from before satellites. Each is tens or hundreds of metres from WGS84. */
const OLD_DATUM =
  /(?<![a-z])(?:(?:nad|agd|ed|sad|psad|nzgd|arc|sk)[ _-]?(?:19)?(?:27|42|49|50|56|60|66|69|84)(?!\d)|osgb|dhdn|pulkovo|tokyo|beijing|xian)/i;

/** Refuses a place whose heading, or whose row, names such a datum. */
export function checkDatum<K extends string>(
  table: Table<K | 'datum'>,
  row: Row<K | 'datum'>,
  column: K,
  file: string,
): void {
  const [datum] = OLD_DATUM.exec(`${table.heading(column)} ${row.text('datum')}`) ?? [];
  if (!datum) return;
  const problem = `this place is on the datum ${datum.toUpperCase()}, and read as WGS84 it could be hundreds of metres off.`;
  throw new FormatError(file, row.line, problem, 'Convert the table to WGS84, for example in QGIS or with ogr2ogr.');
}

const MINUTES_HEADING = /^(?:lat|latitude|lon|long|longitude)?(?:m|mm|mins?|minutes?)\d?$/;

/** Whole degrees beside a column of minutes are only a part of the angle. */
function checkNoMinutes(row: Row<CoordinateColumn>, file: string): void {
  const minutes = row
    .otherCells()
    .find(({ heading, text }) => text !== '' && MINUTES_HEADING.test(normalHeading(heading)));
  if (!minutes) return;
  const problem = `the minutes in column ${quoteShort(minutes.heading)} would be ignored.`;
  throw new FormatError(file, row.line, problem, 'Give each angle in one cell, as in 30:12:30 or 30.20833.');
}

/** In degrees north or east. */
export function coordinateOf(
  table: Table<CoordinateColumn>,
  row: Row<CoordinateColumn>,
  axis: Axis,
  file: string,
): number | null {
  const text = row.text(axis);
  const degrees = parseCoordinate(text, axis, file, row.line);
  if (degrees === null) return null;
  checkDatum(table, row, axis, file);
  if (Number.isInteger(degrees)) checkNoMinutes(row, file);
  const place = `${quoteShort(text)} in column ${quoteShort(table.heading(axis))}`;
  if (table.heading(axis).includes('dms') && /^[-+]?\d+[.,]\d+$/.test(text)) {
    const hint = 'Part degrees, minutes and seconds with colons, or give decimal degrees and say so in the heading.';
    throw new FormatError(
      file,
      row.line,
      `${place} could be decimal degrees, or minutes and seconds run together.`,
      hint,
    );
  }
  const hint = 'Give the hemisphere once: by a sign, or by name.';
  const sign = statedSign(table, row, axis, file);
  const hasLetter = /^[nsew]|[nsew]$/i.test(text);
  if (hasLetter && row.text(`${axis}Side`) !== '' && sign! * degrees < 0) {
    throw new FormatError(file, row.line, `${place} is not in the hemisphere that its row names.`, hint);
  }
  if (sign !== -1 || hasLetter) return degrees;
  if (!text.startsWith('-')) return -degrees;
  throw new FormatError(
    file,
    row.line,
    `${place} is negative and also counted south or west, so it could be either.`,
    hint,
  );
}

/**
 * For a table that was made for more stations than the survey has: it is told the name in each row that is passed over.
 * Names must then be exact, or the row of a station that is absent could pass for that of one with a similar name.
 */
export type OnAbsent = (name: string) => void;

export function finderFor(survey: Survey, onAbsent?: OnAbsent): (name: string) => Station | undefined {
  if (!onAbsent) return stationFinder(survey);
  const byName = new Map(survey.map((station) => [station.name, station]));
  // As our own tables write a name such as -100.
  const byWrittenName = new Map(survey.map((station) => [escapeFormula(station.name), station]));
  return (name) => byName.get(name) ?? byWrittenName.get(name);
}

/** Gives the station that a row names. A row that names none is refused, or with `onAbsent` gives null. */
export function stationLookup(survey: Survey, file: string, onAbsent?: OnAbsent) {
  const find = finderFor(survey, onAbsent);
  return (row: Row<'station'>): Station | null => {
    const station = find(row.text('station'));
    if (station) return station;
    if (onAbsent) {
      onAbsent(row.text('station'));
      return null;
    }
    throw new FormatError(
      file,
      row.line,
      `there is no station ${quoteShort(row.text('station'))}.`,
      `The survey has ${listed(namesOf(survey))}.`,
    );
  };
}
