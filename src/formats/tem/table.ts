/** TEM soundings as a plain table, with a row for each gate. */
import { groupBy } from '../../mt/numerics/arrays';
import type { Gate, TemSounding } from '../../mt/tem/sounding';
import { FormatError } from '../format-error';
import { stemOf } from '../stations/station-names';
import { COORDINATE_COLUMNS, coordinateOf } from '../tables/reading/columns';
import { findHeader, type HeaderTest } from '../tables/reading/header';
import { FREQUENCY, LENGTH, TIME, VOLTAGE, VOLTAGE_ERROR } from '../tables/reading/measures';
import { readTable, type Row, type Table } from '../tables/reading/table';
import { quoteShort } from '../text/messages';
import type { TextFile } from '../text/text';

const COLUMNS = {
  sounding: { name: /^(?:(?:sounding|station|site|stn)(?:name|id|no|number)?|name|id)$/ },
  time: { name: /^(?:gate)?time$|^t$/, measure: TIME },
  voltage: { name: /^(?:voltage|dbz?dt|emf|response)$/, measure: VOLTAGE },
  error: { name: /^(?:error|err|errorbar|std|stdev|sigma)$/, measure: VOLTAGE_ERROR },
  loop: { name: /^loop(?:side|size|x|length)?$/, measure: LENGTH },
  loopY: { name: /^loop(?:y|width)$/, measure: LENGTH, resembles: { pattern: /loop|side/, callIt: 'loop y' } },
  turns: { name: /^(?:tx|loop|n)?turns$/, resembles: { pattern: /turns/, callIt: 'turns' } },
  ramp: { name: /^(?:ramp|turnoff)(?:time)?$/, measure: TIME, resembles: { pattern: /ramp|off/, callIt: 'ramp' } },
  repetition: { name: /^(?:repetition|frequency|freq)$/, measure: FREQUENCY },
  array: { name: /^(?:array|configuration)$/ },
  easting: { name: /^(?:east|easting)$/, measure: LENGTH },
  northing: { name: /^(?:north|northing)$/, measure: LENGTH },
  ...COORDINATE_COLUMNS,
};
type Column = keyof typeof COLUMNS;

const hasDecay: HeaderTest<Column> = (has) => has('time') && has('voltage');

export const isTemTable = (source: TextFile): boolean => findHeader(source, COLUMNS, hasDecay) !== null;

/** A sounding's first row has its name, its place, its loop and its waveform, and later rows need not repeat them. */
function soundingOf(table: Table<Column>, rows: readonly Row<Column>[], file: string): TemSounding {
  const first = rows[0]!;
  const sideM = first.number('loop');
  if (!sideM || sideM < 0)
    throw new FormatError(
      file,
      first.line,
      'the sounding has no loop.',
      'Give the side of its square in a column loop (m).',
    );
  const array = first.text('array');
  if (!/^(?:|central.*|in.?loop|coincident.*)$/i.test(array))
    throw new FormatError(
      file,
      first.line,
      `the array ${quoteShort(array)} is not read.`,
      'Write central or coincident.',
    );

  const nTurns = first.number('turns') ?? 1;

  function gateOf(row: Row<Column>): Gate | [] {
    const [timeS, voltage] = [row.number('time'), row.number('voltage')];
    if (timeS === null || voltage === null) return [];
    const error = (row.number('error') ?? 0) * (table.unit('error').unit?.isRelative ? Math.abs(voltage) : 1);
    const ofWaveform = (column: Column) => row.number(column) ?? first.number(column);
    return {
      timeS,
      rampS: ofWaveform('ramp') ?? 0,
      repetitionHz: ofWaveform('repetition') ?? undefined,
      voltage: voltage / nTurns,
      error: error / nTurns || null,
    };
  }
  const [eastingM, northingM] = [first.number('easting'), first.number('northing')];
  return {
    name: first.text('sounding') || stemOf(file),
    file,
    latitude: coordinateOf(table, first, 'latitude', file),
    longitude: coordinateOf(table, first, 'longitude', file),
    ...(eastingM !== null && northingM !== null && { grid: { eastingM, northingM } }),
    loop: {
      sidesM: [sideM, first.number('loopY') ?? sideM],
      receiver: /^coincident/i.test(array) ? 'coincident' : [0, 0],
    },
    gates: rows.flatMap(gateOf),
  };
}

/** Null if it has no columns of time and voltage. */
export function readTemTable(source: TextFile): TemSounding[] | null {
  const file = source.name;
  const table = readTable(source, COLUMNS, hasDecay);
  if (!table) return null;
  // Every instrument has units of its own, and a wrong guess would pass for a static shift.
  for (const column of ['time', 'voltage', 'error', 'ramp'] as const) {
    if (!table.has(column) || table.unit(column).unit) continue;
    throw new FormatError(
      file,
      null,
      `the heading ${quoteShort(table.heading(column))} has no unit.`,
      COLUMNS[column].measure.hint,
    );
  }
  let name = '';
  const nameOf = (row: Row<Column>) => (name = row.text('sounding') || name);
  return [...groupBy(table.rows, nameOf).values()].map((rows) => soundingOf(table, rows, file));
}
