import { groupBy } from '../../mt/numerics/arrays';
import { COMPONENTS, isTipper, type Component, type Station } from '../../mt/survey/station';
import { FormatError } from '../format-error';
import { checkFrequencyCount, checkSurveySize } from '../limits';
import { readSitePosition } from '../stations/site-position';
import { unfoldYxPhase } from '../stations/sign-convention';
import {
  fromResistivity,
  stationFromNamedRows,
  type Reading,
  type Sample,
  type ValueAndError,
} from '../stations/station-draft';
import { quoteShort } from '../text/messages';
import type { TextFile } from '../text/text';
import { coordinateOf, frequencyOf } from './reading/columns';
import { converted, type StatedUnit } from './reading/headings';
import {
  componentNamed,
  groupsWithValues,
  SOUNDING_COLUMNS,
  type ColumnGroup,
  type Quantity,
  type SoundingColumn,
} from './sounding-columns';
import { readTable, type LineCheck, type Row, type Table } from './reading/table';

type SoundingTable = Table<SoundingColumn>;
type SoundingRow = Row<SoundingColumn>;

/** An empty cell, a repeated heading, a unit and a few totals are no data. The counts that follow are exact. */
const OTHER_TEXTS_IN_A_COLUMN = 10;

/** One row's cells in one group of columns. */
interface GroupCells {
  number(quantity: Quantity): number | null;
  written(quantity: Quantity): number | null;
  unit(quantity: Quantity): StatedUnit;
}

function cellsOf(table: SoundingTable, row: SoundingRow, group: ColumnGroup): GroupCells {
  return {
    number: (quantity) => row.number(`${group}.${quantity}`),
    written: (quantity) => row.written(`${group}.${quantity}`),
    unit: (quantity) => table.unit(`${group}.${quantity}`),
  };
}

/** Null unless the row has both parts. A column without a unit has that of the parts, and a tipper has none. */
function fromComplexCells(cells: GroupCells, component: Component): ValueAndError | null {
  const sharedFactor = () => (cells.unit('re').unit ?? cells.unit('im').unit)?.factor ?? 1;
  function inFieldUnits(quantity: Quantity, power = 1): number | null {
    const written = cells.written(quantity);
    if (written === null || isTipper(component)) return written;
    return cells.unit(quantity).unit ? cells.number(quantity) : written * sharedFactor() ** power;
  }
  const re = inFieldUnits('re');
  const im = inFieldUnits('im');
  if (re === null || im === null) return null;
  const isRelative = cells.written('error') !== null && cells.unit('error').unit?.isRelative;
  const error = isRelative ? cells.number('error')! * Math.hypot(re, im) : inFieldUnits('error');
  return { value: [re, im], error: error ?? Math.sqrt(inFieldUnits('variance', 2) ?? NaN) };
}

/** In ohm·m. The error of a logarithm is a fraction of the resistivity. */
function resistivityError(cells: GroupCells, resistivity: number): number | null {
  const written = cells.written('rhoError');
  if (written === null) return null;
  const { unit, logBase } = cells.unit('rhoError');
  if (logBase !== undefined) return written * Math.log(logBase) * resistivity;
  return cells.number('rhoError')! * (unit?.isRelative ? resistivity : 1);
}

/** A phase error whose heading has no unit is in the phase's. */
function phaseErrorDeg(cells: GroupCells): number | null {
  const written = cells.written('phaseError');
  if (written === null) return null;
  return cells.unit('phaseError').unit ? cells.number('phaseError') : converted(written, cells.unit('phase'));
}

function fromResistivityCells(cells: GroupCells, frequency: number): ValueAndError {
  const resistivity = cells.number('rho');
  const errors = { resistivity: resistivityError(cells, resistivity ?? 0), phaseDeg: phaseErrorDeg(cells) };
  return fromResistivity(frequency, resistivity, cells.number('phase'), errors);
}

/** Beside the logarithm of a resistivity, an error with no unit could be the logarithm's or the resistivity's. */
function checkErrorUnit(table: SoundingTable, group: ColumnGroup, file: string): void {
  if (table.has(`${group}.re`) || !table.has(`${group}.rhoError`)) return;
  const { unit, logBase } = table.unit(`${group}.rhoError`);
  if (unit || logBase || !table.unit(`${group}.rho`).logBase) return;
  const problem = `column ${quoteShort(table.heading(`${group}.rhoError`))} has no unit, beside a logarithm.`;
  throw new FormatError(file, null, problem, 'Add (log10), (ohm m) or (%) to its heading.');
}

/** Refuses a real part without an imaginary one, or a resistivity without a phase, and the other way round. */
function checkPartners(table: SoundingTable, group: ColumnGroup, file: string): void {
  function checkPair(first: SoundingColumn, second: SoundingColumn): void {
    if (table.has(first) === table.has(second)) return;
    throw new FormatError(
      file,
      null,
      `column ${quoteShort(table.heading(first) || table.heading(second))} has no partner.`,
      'Give real with imaginary parts (zxy_re, zxy_im), or resistivity with phase (rho_xy, phase_xy).',
    );
  }
  checkPair(`${group}.re`, `${group}.im`);
  // Beside the impedance itself, a lone resistivity or phase is only there for people to read.
  if (!table.has(`${group}.re`)) checkPair(`${group}.rho`, `${group}.phase`);
}

function componentOfRow(table: SoundingTable, row: SoundingRow, file: string): Component {
  if (!table.has('component')) return 'xy';
  const label = row.text('component');
  const component = componentNamed(label);
  if (component) return component;
  const problem = `the component ${quoteShort(label)} is not known.`;
  throw new FormatError(file, row.line, problem, `Use ${COMPONENTS.join(', ')}.`);
}

/** Merged cells save a station's name on its first row only, so a row without a name belongs to the one above. */
function rowsByStation(rows: readonly SoundingRow[]): Map<string, SoundingRow[]> {
  const names: string[] = [];
  for (const row of rows) names.push(row.text('station') || (names.at(-1) ?? ''));
  return groupBy(rows, (_, i) => names[i]!);
}

function stationFromRows(
  table: SoundingTable,
  groups: readonly ColumnGroup[],
  rows: readonly SoundingRow[],
  { file, id }: { file: string; id: string },
): Station {
  const frequencies = rows.map((row) => frequencyOf(table, row) ?? NaN);
  const samples: Sample[] = [];
  for (const [i, row] of rows.entries()) {
    const frequency = frequencies[i]!;
    for (const group of groups) {
      const component = group === 'any' ? componentOfRow(table, row, file) : group;
      const cells = cellsOf(table, row, group);
      const { value, error } = fromComplexCells(cells, component) ?? fromResistivityCells(cells, frequency);
      samples.push({ line: row.line, frequency, component, value, error });
    }
  }
  const station = stationFromNamedRows(file, id, samples);
  const yxIsFromPhase = !table.has('yx.re') && !table.has('any.re');
  if (yxIsFromPhase) unfoldYxPhase(station);

  const first = rows[0]!;
  const placed = rows.find((row) => row.text('latitude') !== '') ?? first;
  const rotationAt = new Map(rows.map((row, i) => [frequencies[i], row.number('rotation')]));
  return {
    ...station,
    rotation: station.frequencies.map((frequency) => rotationAt.get(frequency) ?? first.number('rotation') ?? 0),
    ...readSitePosition({
      latitude: () => coordinateOf(table, placed, 'latitude', file),
      longitude: () => coordinateOf(table, placed, 'longitude', file),
      elevation: () => placed.number('elevation'),
    }),
  };
}

/** Refuses a table that is past a limit before the rest of it is parsed. */
function limitCheck(file: string): LineCheck<SoundingColumn> {
  const frequenciesByName = new Map<string, Set<string>>();
  let name = '';
  return (cellIn) => {
    name = cellIn('station') || name;
    const frequencies = frequenciesByName.get(name) ?? new Set();
    frequenciesByName.set(name, frequencies.add(cellIn('frequency') || cellIn('period')));
    checkSurveySize(frequenciesByName.size - OTHER_TEXTS_IN_A_COLUMN);
    checkFrequencyCount(frequencies.size - OTHER_TEXTS_IN_A_COLUMN, file);
  };
}

/** Reads a table with one row a frequency, or one a frequency and component. Null if the file is no such table. */
export function readSoundingTable(source: TextFile): Reading | null {
  const file = source.name;
  const table = readTable(
    source,
    SOUNDING_COLUMNS,
    (has) => (has('frequency') || has('period')) && groupsWithValues(has).length > 0,
    limitCheck(file),
  );
  if (!table) return null;
  const groups = groupsWithValues((column) => table.has(column));
  for (const group of groups) {
    checkPartners(table, group, file);
    checkErrorUnit(table, group, file);
  }

  const stations = [...rowsByStation(table.rows)].map(([id, rows]) =>
    stationFromRows(table, groups, rows, { file, id }),
  );
  const namesNoComponent = groups.includes('any') && !table.has('component');
  return { stations, warnings: namesNoComponent ? ['its columns name no component, so they are read as xy.'] : [] };
}
