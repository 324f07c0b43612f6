/** The TEM soundings of a folder, with the positions that its tables give them. */
import { DataError } from '../../mt/data-error';
import { doubt, listed, note, type Finding } from '../../mt/finding';
import { namesOf } from '../../mt/survey/station';
import type { TemSounding } from '../../mt/tem/sounding';
import { FormatError } from '../format-error';
import { checkSurveySize } from '../limits';
import { readTextFile, type SourceFile } from '../source-file';
import { looseName, naturalOrder, stemOf } from '../stations/station-names';
import { isTableOfPositions, readPositions, type Position } from '../tables/positions';
import type { TextFile } from '../text/text';
import { readTemTable } from './table';
import { isUsf, readUsf } from './usf';
import { isZongeTem, readZongeTem } from './zonge';

const READ_ENDING = /\.(usf|avg|csv|tsv|txt|dat|stn)$/i;

/** A file with one of these endings is meant as a sounding. */
const DATA_ENDING = /\.(usf|avg)$/i;

const KINDS = "USF, Zonge's TEM AVG, or a table with the columns time and voltage";

/** Null for a file that holds none. */
function soundingsIn(source: TextFile): TemSounding[] | null {
  if (isUsf(source.text)) return readUsf(source);
  if (isZongeTem(source.text)) return readZongeTem(source);
  const inTable = readTemTable(source);
  if (inTable || !DATA_ENDING.test(source.name)) return inTable;
  throw new FormatError(source.name, null, 'it is no TEM sounding.', `Give ${KINDS}.`);
}

type PositionTable = { file: string; positions: Position[]; findings: Finding[] };

/** Zonge numbers the stations of each line alike, so a station file serves only the data file of its own name. */
function placed(sounding: TemSounding, tables: readonly PositionTable[]): TemSounding {
  const serves = ({ file }: PositionTable) =>
    !/\.stn$/i.test(file) || stemOf(file).toLowerCase() === stemOf(sounding.file).toLowerCase();
  const rows = tables.filter(serves).flatMap(({ positions }) => positions);
  const row = rows.find(({ name }) => looseName(name) === looseName(sounding.name));
  return row ? { ...sounding, latitude: row.latitude, longitude: row.longitude, grid: row.grid } : sounding;
}

/** A bad file is skipped with its cause; it is an error if no sounding is left. */
export async function readTemSoundings(
  files: readonly SourceFile[],
): Promise<{ soundings: TemSounding[]; findings: Finding[] }> {
  const soundings: TemSounding[] = [];
  const tables: PositionTable[] = [];
  const faults: FormatError[] = [];
  const unread: string[] = [];
  for (const file of files.toSorted((a, b) => naturalOrder(a.name, b.name))) {
    try {
      const source = file.named || READ_ENDING.test(file.name) ? await readTextFile(file) : null;
      const found = source && soundingsIn(source);
      if (found) soundings.push(...found);
      else if (source && isTableOfPositions(source))
        tables.push({ file: file.name, ...readPositions(source, undefined) });
      else unread.push(file.name);
    } catch (error) {
      if (!(error instanceof FormatError)) throw error;
      faults.push(error);
    }
    checkSurveySize(soundings.length);
  }
  if (soundings.length === 0)
    throw (
      faults[0] ?? new DataError(`None of the files is a TEM sounding: ${listed(namesOf(files))}.`, `Give ${KINDS}.`)
    );
  const findings = [
    ...faults.map(({ message, hint }) =>
      doubt('file_skipped', 'Skipped {error}', { error: message, hint, fix: '{hint}' }),
    ),
    // Eastings with no zone are on the survey's grid.
    ...tables.flatMap((table) => table.findings).filter(({ code }) => code !== 'no_utm_zone'),
    note('files_not_read', 'Not TEM soundings, and so not read: {stations}.', { stations: unread }),
  ];
  return { soundings: soundings.map((sounding) => placed(sounding, tables)), findings };
}
