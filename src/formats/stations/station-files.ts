/** Reads the stations of many files, and keeps account of the files that give none. */
import { DataError } from '../../mt/data-error';
import { groupBy } from '../../mt/numerics/arrays';
import { namesOf, type Station } from '../../mt/survey/station';
import { FormatError } from '../format-error';
import { checkSurveySize, SURVEY_LIMITS } from '../limits';
import { readTextFile, type SourceFile } from '../source-file';
import { listed } from '../text/messages';
import { findZongeStationFile, isZongeStationFile, placeZongeStations, type ZongeOptions } from './avg/station-file';
import type { Selection } from './selection';
import { applySignConvention } from './sign-convention';
import type { Reading, StationDraft } from './station-draft';
import { makeNamesUnique, naturalOrder, stemOf } from './station-names';
import { readTransferFunction, unrecognisedFile } from './transfer-function';

export interface SurveyOptions extends ZongeOptions {
  coordinates?: SourceFile;
  matchBy?: 'name' | 'order';
  /** The convention of files that do not show their own. */
  signConvention?: '+' | '-';
  selection?: Selection;
  onProgress?: (done: number, total: number) => void;
}

export interface Skipped {
  file: string;
  error: string;
  hint: string;
}

export interface StationsRead {
  stations: Station[];
  warnings: string[];
  /** Data files that could not be read. */
  skipped: Skipped[];
}

/** What the files have given so far. */
interface Tally {
  stations: Station[];
  skipped: Skipped[];
  fileWarnings: { file: string; text: string }[];
  /** Files that are no transfer function, and were not meant as one. */
  otherFiles: SourceFile[];
  /** Zonge station files that have given positions. */
  usedStationFiles: Set<SourceFile>;
}

/** A file with one of these endings is meant as data, so failing to recognise it is worth a review. */
const DATA_ENDING = /\.(edi|j|zmm|zss|zrr|avg)$/i;

/** A file with one of these endings may be data, or may be anything else. */
const POSSIBLE_DATA_ENDING = /\.(csv|xml)$/i;

const OWN_SIGN_WARNING = 'the sign convention is taken from the file, and not from signConvention.';

function isMeantAsData(file: SourceFile): boolean {
  return DATA_ENDING.test(file.name) || (file.named && !isZongeStationFile(file));
}

/** Null for a file that is no transfer function, and was not meant as one. */
async function readIfData(file: SourceFile): Promise<Reading | null> {
  const mayBeData = isMeantAsData(file) || POSSIBLE_DATA_ENDING.test(file.name);
  // A large file beside the data, such as a time series, is no error.
  if (!mayBeData && file.size > SURVEY_LIMITS.fileBytes) return null;
  const source = await readTextFile(file);
  const reading = readTransferFunction(source);
  if (!reading && isMeantAsData(file)) throw unrecognisedFile(source);
  return reading;
}

/** A lone station is named after its file, and each of several by its identifier. */
function withNames(stations: readonly StationDraft[], file: string): StationDraft[] {
  const stem = stemOf(file);
  return stations.map((station) => {
    const id = station.id || stem;
    return { ...station, id, name: stations.length > 1 ? id : stem };
  });
}

async function addFile(tally: Tally, file: SourceFile, allFiles: readonly SourceFile[], options: SurveyOptions) {
  let reading = await readIfData(file);
  if (!reading) {
    tally.otherFiles.push(file);
    return;
  }
  if (reading.zonge) {
    const stationFile = findZongeStationFile(file, allFiles);
    reading = await placeZongeStations(reading, stationFile, options);
    if (stationFile) tally.usedStationFiles.add(stationFile);
  }
  const named = withNames(reading.stations, file.name);
  const selected = named.filter(({ name, id }) => options.selection?.keeps(file.name, name, id) ?? true);
  if (selected.length === 0) return;
  for (const station of selected) tally.stations.push(applySignConvention(station, options.signConvention));
  if (options.signConvention === '-' && selected.some(({ isSignKnown }) => isSignKnown)) {
    tally.fileWarnings.push({ file: file.name, text: OWN_SIGN_WARNING });
  }
  for (const text of reading.warnings) tally.fileWarnings.push({ file: file.name, text });
}

async function readEachFile(files: readonly SourceFile[], options: SurveyOptions): Promise<Tally> {
  const { selection, onProgress } = options;
  const tally: Tally = { stations: [], skipped: [], fileWarnings: [], otherFiles: [], usedStationFiles: new Set() };
  for (const [done, file] of files.entries()) {
    onProgress?.(done, files.length);
    if (selection?.excludesFile(file.name)) continue;
    try {
      await addFile(tally, file, files, options);
    } catch (error) {
      if (!(error instanceof FormatError)) throw error;
      const isWanted = selection?.keeps(file.name) ?? true;
      if (isWanted) tally.skipped.push({ file: file.name, error: error.message, hint: error.hint });
    }
    checkSurveySize(tally.stations.length);
  }
  return tally;
}

/** The other files, less those that give positions. */
function unusedFileNames({ otherFiles, usedStationFiles }: Tally, coordinates: SourceFile | undefined): string[] {
  const coordinatesStem = stemOf(coordinates?.name ?? '');
  return namesOf(otherFiles.filter((file) => !usedStationFiles.has(file) && stemOf(file.name) !== coordinatesStem));
}

function nothingRead(skipped: readonly Skipped[], unusedNames: readonly string[]): DataError {
  const [first] = skipped;
  if (!first) {
    return new DataError(
      `None of the files is a transfer function: ${listed(unusedNames)}.`,
      'Point at the folder that holds the EDI, XML, J, Z or AVG files themselves, or take its subfolders too with "FOLDER/**/*".',
    );
  }
  if (skipped.length === 1) return new DataError(first.error, first.hint);
  return new DataError(`None of the ${skipped.length} data files could be read. The first: ${first.error}`, first.hint);
}

/** Each different warning once, after the files that gave it. */
function pooledWarnings({ fileWarnings }: Tally): string[] {
  return [...groupBy(fileWarnings, ({ text }) => text)].map(([text, same]) => {
    const files = same.map(({ file }) => file);
    return `${listed(files)}: ${text}`;
  });
}

/** Reads files in the natural order of their names. A bad one is skipped with its cause; it is an error if all are. */
export async function readStationFiles(files: readonly SourceFile[], options: SurveyOptions): Promise<StationsRead> {
  checkSurveySize(files.length);
  const ordered = files.toSorted((a, b) => naturalOrder(a.name, b.name));
  const tally = await readEachFile(ordered, options);
  const { stations, skipped, otherFiles } = tally;
  const unusedNames = unusedFileNames(tally, options.coordinates);
  // With no station for any other reason, it is the selection that left none, and the caller says so.
  const filesAreAtFault = skipped.length > 0 || otherFiles.length === files.length;
  if (stations.length === 0 && filesAreAtFault) throw nothingRead(skipped, unusedNames);

  const warnings = pooledWarnings(tally);
  if (unusedNames.length > 0) warnings.push(`Not transfer functions, and so not read: ${listed(unusedNames)}.`);
  const renamed = makeNamesUnique(stations).map(({ file, name }) => `${file} is ${name}`);
  if (renamed.length > 0) warnings.push(`Some stations would share a name, so ${listed(renamed)}.`);
  return { stations, skipped, warnings };
}
