/** Tables of boreholes and of horizons, to lay over a section. */
import { pairs } from 'd3-array';
import { listed } from '../../mt/finding';
import type { Borehole, Horizon, Interval, Level, Site } from '../../mt/views/overlays';
import { FormatError } from '../format-error';
import { quoteShort } from '../text/messages';
import type { TextFile } from '../text/text';
import { COORDINATE_COLUMNS, coordinateOf, LIKE_ELEVATION } from './reading/columns';
import { findHeader } from './reading/header';
import { AZIMUTH, DEPTH, DIP, ELEVATION, LENGTH, RESISTIVITY } from './reading/measures';
import { readTable, type Row, type Table } from './reading/table';

const SITE_COLUMNS = {
  ...COORDINATE_COLUMNS,
  easting: { name: /^(?:utm|grid|collar)?(?:e|east|easting|x)$/, measure: LENGTH },
  northing: { name: /^(?:utm|grid|collar)?(?:n|north|northing|y)$/, measure: LENGTH },
  // Not a chainage: that counts from a line's start, and the section's axis from its middle.
  distance: { name: /^distance$/, measure: LENGTH },
  station: { name: /^(?:station|site|stn)(?:name|id)?$/ },
  elevation: {
    name: /^(?:collar)?(?:elev|elevation|alt|altitude|rl|z)$/,
    measure: ELEVATION,
    resembles: LIKE_ELEVATION,
  },
};

const BOREHOLE_COLUMNS = {
  ...SITE_COLUMNS,
  name: { name: /^(?:(?:borehole|drillhole|hole|well|bh)(?:name|id|no)?|name|id)$/ },
  from: {
    name: /^(?:depth)?(?:from|top)(?:depth)?$/,
    measure: DEPTH,
    resembles: { pattern: /from|^top(?!o)|(?:start|upper)depth|depthstart/, callIt: 'from' },
  },
  to: { name: /^(?:depth)?(?:to|bottom|base)(?:depth)?$/, measure: DEPTH },
  // These stand in for a base. Beside one, they are the whole hole's depth or the interval's length.
  depth: { name: /^(?:(?:total|max)?depth|length)$/, measure: DEPTH },
  unit: { name: /^(?:unit|lith|lithology|rock|rocktype|formation|geology|label)$/ },
  resistivity: {
    name: /^(?:resistivity|res|rho)$/,
    measure: RESISTIVITY,
    resembles: { pattern: /resistiv|^rho(?!b)|ohm|conductiv/, callIt: 'resistivity' },
  },
  azimuth: { name: /^(?:hole|collar)?(?:azimuth|azim|azi|az|bearing|trend)$/, measure: AZIMUTH },
  dip: {
    name: /^(?:hole|collar)?(?:dip|plunge)(?:angle)?$/,
    measure: DIP,
    resembles: { pattern: /dip|plunge|inclin.|tilt|angle|deviation|zenith/, callIt: 'dip' },
  },
  inclination: { name: /^(?:inclination|incl?)$/, measure: DIP },
};

const HORIZON_COLUMNS = {
  ...SITE_COLUMNS,
  name: { name: /^(?:(?:horizon|surface|contact)(?:name|id)?|name)$/ },
  depth: { name: /^depth$/, measure: DEPTH, resembles: { pattern: /depth|^tvd/, callIt: 'depth' } },
};

type SiteColumn = keyof typeof SITE_COLUMNS;
type BoreholeColumn = keyof typeof BOREHOLE_COLUMNS;

const PLACES = 'latitude and longitude, easting and northing, distance, or station';

function hasSite(has: (column: SiteColumn) => boolean): boolean {
  return (
    (has('latitude') && has('longitude')) || (has('easting') && has('northing')) || has('distance') || has('station')
  );
}

/** A table of stations may have a name, a place and a depth too, so these go by the headings that only they have. */
const OWN_COLUMNS = {
  hole: { name: /^(?:borehole|drillhole|hole|well|bh)(?:name|id|no)?$/ },
  horizon: { name: /^(?:horizon|surface|contact)(?:name|id)?$/ },
};

export function isTableOfBoreholes(text: TextFile): boolean {
  const header = findHeader(text, { ...BOREHOLE_COLUMNS, hole: OWN_COLUMNS.hole }, (has) => {
    return hasSite(has) && (has('hole') ? has('to') || has('depth') : has('name') && has('from') && has('to'));
  });
  return header !== null;
}

export function isTableOfHorizons(text: TextFile): boolean {
  const header = findHeader(text, { ...HORIZON_COLUMNS, horizon: OWN_COLUMNS.horizon }, (has) => {
    return hasSite(has) && has('horizon') && (has('depth') || has('elevation'));
  });
  return header !== null;
}

interface Source<K extends string> {
  file: string;
  table: Table<K>;
  /** The names of the model's stations. */
  stations: readonly string[];
  /** With this, what is placed by another station is left out, and is no error. */
  onAbsent?: (station: string) => void;
}

const isPlaced = (site: Site, stations: readonly string[]): boolean =>
  !('station' in site) || stations.includes(site.station);

/** Null for a row that gives no place. */
function siteOf({ file, table, stations, onAbsent }: Source<SiteColumn>, row: Row<SiteColumn>): Site | null {
  const latitude = coordinateOf(table, row, 'latitude', file);
  const longitude = coordinateOf(table, row, 'longitude', file);
  if (latitude !== null && longitude !== null) return { geographic: { latitude, longitude } };
  const eastM = row.number('easting');
  const northM = row.number('northing');
  if (eastM !== null && northM !== null) return { coordinates: { eastM, northM } };
  const yM = row.number('distance');
  if (yM !== null) return { yM };
  const name = row.text('station');
  if (name === '') return null;
  const station = stations.includes(name) ? name : stations.find((own) => own.toLowerCase() === name.toLowerCase());
  if (station) return { station };
  if (onAbsent) {
    onAbsent(name);
    return { station: name };
  }
  throw new FormatError(
    file,
    row.line,
    `there is no station ${quoteShort(name)}.`,
    `The model has ${listed(stations)}.`,
  );
}

/** The rows of each name, in whatever case. A row with no name goes on from the one above, as in a log with merged cells. */
function rowsByName<K extends string>({ file, table }: Source<K | 'name'>): [string, Row<K | 'name'>[]][] {
  if (table.rows.length === 0)
    throw new FormatError(file, null, 'the table has no rows.', 'Fill it in, or leave it out.');
  const byName = new Map<string, Row<K | 'name'>[]>();
  let name = '';
  for (const row of table.rows) {
    name = row.text('name') || name;
    if (name === '') throw new FormatError(file, row.line, 'this row has no name.', 'Fill in its name.');
    const key = name.normalize('NFKC').toLowerCase();
    if (!byName.has(key)) byName.set(key, []);
    byName.get(key)!.push(row);
  }
  return [...byName.values()].map((rows) => [rows[0]!.text('name'), rows]);
}

/** An interval with no top starts where the one before it ended. */
function intervalsOf({ file, table }: Source<BoreholeColumn>, rows: readonly Row<BoreholeColumn>[]): Interval[] {
  const intervals: Interval[] = [];
  for (const row of rows) {
    const fromM = row.number('from') ?? intervals.at(-1)?.toM ?? 0;
    const toM = row.number(table.has('to') ? 'to' : 'depth');
    if (toM === null || fromM < 0 || toM <= fromM) {
      const hint = 'Give both as positive depths along the hole, with the base the greater.';
      throw new FormatError(file, row.line, "this interval's base is not below its top.", hint);
    }
    const resistivity = row.number('resistivity');
    if (resistivity !== null && resistivity <= 0) {
      throw new FormatError(
        file,
        row.line,
        'a resistivity must be above zero.',
        'Give it in ohm·m, or leave it empty.',
      );
    }
    intervals.push({ fromM, toM, unit: row.text('unit') || null, resistivity });
  }
  return intervals;
}

/** Depths in a log are rounded to about this. */
const DEPTH_TOLERANCE_M = 0.1;

function checkNoOverlap(file: string, rows: readonly Row<BoreholeColumn>[], intervals: readonly Interval[]): void {
  const downwards = intervals.map((interval, i) => ({ ...interval, line: rows[i]!.line }));
  downwards.sort((a, b) => a.fromM - b.fromM);
  for (const [above, below] of pairs(downwards)) {
    if (below.fromM >= above.toM - DEPTH_TOLERANCE_M) continue;
    const hint = 'Give each depth of a hole once, with its unit and its resistivity on one row.';
    throw new FormatError(file, below.line, `this interval overlaps that on line ${above.line}.`, hint);
  }
}

/** Null for a row with no dip. Some write a downward dip as negative, and some as positive. */
function directionOf(file: string, row: Row<BoreholeColumn>): Borehole['direction'] | 'upright' {
  if (row.number('dip') === null && row.number('inclination') !== null) {
    const hint = 'Call the column dip, and give degrees from the horizontal: 90 is upright.';
    throw new FormatError(file, row.line, 'an inclination could be from the vertical or the horizontal.', hint);
  }
  const dip = row.number('dip');
  if (dip === null) return null;
  const dipDeg = Math.abs(dip);
  if (dipDeg === 90) return 'upright';
  const azimuthDeg = row.number('azimuth');
  if (dipDeg > 0 && dipDeg < 90 && azimuthDeg !== null) return { azimuthDeg, dipDeg };
  const hint = 'Give the dip in degrees from the horizontal (90 is upright), and the azimuth east of true north.';
  throw new FormatError(file, row.line, 'an inclined hole needs a dip between 0 and 90, and an azimuth.', hint);
}

/** The one value that a hole's rows give; null if none gives any. */
function agreed<T>(
  file: string,
  rows: readonly Row<BoreholeColumn>[],
  what: string,
  valueOf: (row: Row<BoreholeColumn>) => T | null,
): T | null {
  let found: T | null = null;
  for (const row of rows) {
    const value = valueOf(row);
    if (value === null) continue;
    if (found !== null && JSON.stringify(value) !== JSON.stringify(found)) {
      const hint = 'A hole is straight and has one collar. Give each hole its own name.';
      throw new FormatError(file, row.line, `this row gives its hole a second ${what}.`, hint);
    }
    found = value;
  }
  return found;
}

/** A row is one interval of a hole. Its place, collar and direction need be on only one of its rows. */
export function readBoreholes(
  text: TextFile,
  stations: readonly string[],
  onAbsent?: (station: string) => void,
): Borehole[] {
  const file = text.name;
  const table = readTable(text, BOREHOLE_COLUMNS, (has) => has('name') && (has('to') || has('depth')) && hasSite(has));
  if (!table) {
    const hint = `Name the columns borehole, from and to, and give its place as ${PLACES}.`;
    throw new FormatError(file, null, 'no header row names boreholes, their places and their depths.', hint);
  }
  const source = { file, table, stations, onAbsent };
  const boreholes = rowsByName(source).map(([name, rows]): Borehole => {
    const site = agreed(file, rows, 'place', (row) => siteOf(source, row));
    if (!site) throw new FormatError(file, rows[0]!.line, `${quoteShort(name)} has no place.`, `Give its ${PLACES}.`);
    const direction = agreed(file, rows, 'direction', (row) => directionOf(file, row));
    const intervals = intervalsOf(source, rows);
    checkNoOverlap(file, rows, intervals);
    return {
      name,
      site,
      collarElevationM: agreed(file, rows, 'collar elevation', (row) => row.number('elevation')),
      direction: direction === 'upright' ? null : direction,
      intervals,
    };
  });
  return boreholes.filter(({ site }) => isPlaced(site, stations));
}

function levelOf({ file }: Source<'depth' | 'elevation'>, row: Row<'depth' | 'elevation'>): Level {
  // Beside a depth, an elevation is often the ground's.
  const depthM = row.number('depth');
  if (depthM !== null && depthM >= 0) return { depthM };
  const elevationM = row.number('elevation');
  if (depthM === null && elevationM !== null) return { elevationM };
  const hint = 'Give a positive depth below the ground, or else an elevation.';
  throw new FormatError(file, row.line, depthM === null ? 'this row has no depth.' : 'a depth is below zero.', hint);
}

/** A row is one point of a horizon. */
export function readHorizons(
  text: TextFile,
  stations: readonly string[],
  onAbsent?: (station: string) => void,
): Horizon[] {
  const file = text.name;
  const table = readTable(
    text,
    HORIZON_COLUMNS,
    (has) => has('name') && (has('depth') || has('elevation')) && hasSite(has),
  );
  if (!table) {
    const hint = `Name the columns horizon and depth or elevation, and give each point's place as ${PLACES}.`;
    throw new FormatError(file, null, 'no header row names horizons, their places and their depths.', hint);
  }
  const source = { file, table, stations, onAbsent };
  return rowsByName(source)
    .map(([name, rows]) => ({
      name,
      picks: rows.flatMap((row) => {
        const site = siteOf(source, row);
        if (!site) throw new FormatError(file, row.line, 'this row has no place.', `Give its ${PLACES}.`);
        return isPlaced(site, stations) ? { site, level: levelOf(source, row) } : [];
      }),
    }))
    .filter(({ picks }) => picks.length > 0);
}
