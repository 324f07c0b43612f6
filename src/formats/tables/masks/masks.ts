/** A user's table of values to mask or to keep. docs/reference/formats.md lists its columns. */
import picomatch from 'picomatch';
import { listed } from '../../../mt/finding';
import { indicesOf, type Band, type MaskRule } from '../../../mt/quality/user-masks';
import { COMPONENTS, namesOf, type Component, type Station, type Survey } from '../../../mt/survey/station';
import { FormatError } from '../../format-error';
import { quoteShort } from '../../text/messages';
import type { TextFile } from '../../text/text';
import { finderFor, STATION, type OnAbsent } from '../reading/columns';
import { BAND_COLUMNS, maskedBand, type BandColumn } from './mask-bands';
import { checkUnreadCells } from './mask-unread-cells';
import { readTable, type Row } from '../reading/table';

const COLUMNS = {
  station: STATION,
  component: { name: /^(?:comp|component)s?$/ },
  action: { name: /^action$/ },
  keep: { name: /^keep$/ },
  reason: { name: /^reason$/ },
  ...BAND_COLUMNS,
};
type Column = 'station' | 'component' | 'action' | 'keep' | 'reason' | BandColumn;

type Action = MaskRule['action'];

/** What the words of the two columns that give a row's action mean. */
const ACTION_WORDS: Record<'action' | 'keep', Record<Action, readonly string[]>> = {
  action: { keep: ['keep'], mask: ['mask', 'drop', 'remove', 'exclude'] },
  keep: { keep: ['yes', 'true', '1', 'keep'], mask: ['no', 'false', '0'] },
};

/** Null for all components. */
function componentOf(row: Row<Column>, file: string): Component | null {
  const label = row.text('component').toLowerCase().replace(/^z/, '');
  if (label === '') return null;
  const component = COMPONENTS.find((name) => name === label);
  if (component) return component;
  throw new FormatError(
    file,
    row.line,
    `the component ${quoteShort(label)} is not known.`,
    `Use ${COMPONENTS.join(', ')}, or leave it empty for all.`,
  );
}

function actionOf(row: Row<Column>, file: string): Action {
  for (const column of ['action', 'keep'] as const) {
    const word = row.text(column).toLowerCase();
    const { keep, mask } = ACTION_WORDS[column];
    if (word === '') continue;
    if (keep.includes(word)) return 'keep';
    if (mask.includes(word)) return 'mask';
    const problem = `${quoteShort(row.text(column))} in column '${column}' is not known.`;
    throw new FormatError(file, row.line, problem, `Write ${keep[0]} or ${mask[0]}. An empty cell masks.`);
  }
  // In a copy of flags.csv, the reason is the natural cell to write over.
  return row.text('reason').toLowerCase() === 'keep' ? 'keep' : 'mask';
}

/** Gives the stations that a row names. A name comes before a glob, since names may hold brackets. */
function stationMatcher(survey: Survey, file: string, onAbsent?: OnAbsent): (row: Row<Column>) => Survey {
  const find = finderFor(survey, onAbsent);
  function matching(text: string): Survey {
    const named = find(text);
    if (named) return [named];
    if (!picomatch.scan(text).isGlob) return [];
    // Names are not paths, so a star also matches slashes and a leading dot.
    const matches = picomatch(text, { nocase: true, dot: true, bash: true });
    return survey.filter(({ name }) => matches(name));
  }
  return (row) => {
    const stations = matching(row.text('station'));
    if (stations.length > 0) return stations;
    if (onAbsent) {
      onAbsent(row.text('station'));
      return [];
    }
    const problem = `there is no station ${quoteShort(row.text('station'))}.`;
    throw new FormatError(file, row.line, problem, `The survey has ${listed(namesOf(survey))}.`);
  };
}

function checkMeasured(stations: Survey, band: Band | null, file: string, line: number): void {
  if (stations.some((station) => indicesOf(station, band).length > 0)) return;
  throw new FormatError(
    file,
    line,
    'no measured frequency lies there.',
    'Give a frequency in Hz or a period in seconds to within 1 %, or a band with frequency_min and frequency_max.',
  );
}

/** Each station's rules, in the table's order. */
export function readMasks(source: TextFile, survey: Survey, onAbsent?: OnAbsent): Map<Station, MaskRule[]> {
  const file = source.name;
  const table = readTable<Column>(source, COLUMNS, (has) => has('station'));
  if (!table) {
    const hint = 'Name the columns station, frequency and component.';
    throw new FormatError(file, null, 'no header row has a station column.', hint);
  }
  const stationsOf = stationMatcher(survey, file, onAbsent);
  const rules = new Map<Station, MaskRule[]>(survey.map((station) => [station, []]));

  for (const row of table.rows) {
    const rule = {
      action: actionOf(row, file),
      component: componentOf(row, file),
      band: maskedBand(table, row, file),
      origin: `line ${row.line} of the masks`,
    };
    checkUnreadCells(row, rule, file);
    const stations = stationsOf(row);
    if (stations.length === 0) continue;
    checkMeasured(stations, rule.band, file, row.line);
    for (const station of stations) rules.get(station)!.push(rule);
  }
  return rules;
}
