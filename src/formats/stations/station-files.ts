/** Reads the stations of many files, and keeps account of the files that give none. */
import { pMapIterable } from 'p-map';
import { DataError } from '../../mt/data-error';
import { note, asWarning, listed, type Finding } from '../../mt/finding';
import { groupBy } from '../../mt/numerics/arrays';
import { namesOf, type Station } from '../../mt/survey/station';
import { FormatError } from '../format-error';
import { checkSurveySize, SURVEY_LIMITS } from '../limits';
import { readTextFile, type SourceFile } from '../source-file';
import { findZongeStationFile, isZongeStationFile, placeZongeStations, type ZongeOptions } from './avg/station-file';
import { isModemOutput } from './modem/reader';
import type { Selection } from './selection';
import { applySignConvention } from './sign-convention';
import type { Reading, StationDraft } from './station-draft';
import { makeNamesUnique, naturalOrder, stemOf } from './station-names';
import { readTransferFunction, unrecognisedFile } from './transfer-function';
import type { TextFile } from '../text/text';

export interface SurveyOptions extends ZongeOptions {
  coordinates?: SourceFile;
  matchBy?: 'name' | 'order';
  /** The convention of files that do not show their own. */
  signConvention?: '+' | '-';
  /** Whether to use positions and elevations that look mistyped. */
  trustPlaces?: boolean;
  selection?: Selection;
  onProgress?: (done: number, total: number) => void;
}

export interface Skipped {
  file: string;
  error: string;
  hint: string;
}

export interface LoadedSurvey {
  stations: Station[];
  findings: Finding[];
  /** Data files that could not be read. */
  skipped: Skipped[];
}

interface FileFinding {
  file: string;
  finding: Finding;
}

/** What the files have given so far. */
interface Tally {
  stations: Station[];
  skipped: Skipped[];
  fileFindings: FileFinding[];
  /** Files that are no transfer function, and were not meant as one. */
  otherFiles: SourceFile[];
  /** Solvers' data files that were found in a folder, and not named. They count only where there is nothing else. */
  solverFiles: { file: SourceFile; reading: Reading }[];
  /** Zonge station files that have given positions. */
  usedStationFiles: Set<SourceFile>;
  /** Whether any file has had stations, selected or not. */
  hasStationFile: boolean;
}

/** A file with one of these endings is meant as data, so failing to recognise it is worth a review. */
const DATA_ENDING = /\.(edi|j|zmm|zss|zrr|avg)$/i;

/** A file with one of these endings may be data, or may be anything else. */
const POSSIBLE_DATA_ENDING = /\.(csv|xml)$/i;

const OWN_SIGN_WARNING = 'the sign convention is taken from the file, and not from signConvention.';

const UNREAD_SOLVER_FILE = note(
  'files_not_read',
  "a solver's data file is not read beside station files, unless it is named.",
);

function isMeantAsData(file: SourceFile): boolean {
  return DATA_ENDING.test(file.name) || (file.named && !isZongeStationFile(file));
}

/** Null for a file that cannot be data. */
async function textIfData(file: SourceFile): Promise<TextFile | null> {
  const mayBeData = isMeantAsData(file) || POSSIBLE_DATA_ENDING.test(file.name);
  // A large file beside the data, such as a time series, is no error. Nor is what a solver has written there.
  if (!mayBeData && (file.size > SURVEY_LIMITS.fileBytes || isModemOutput(file.name))) return null;
  return readTextFile(file);
}

/** Null for a file that is no transfer function, and was not meant as one. */
function readIfData(file: SourceFile, source: TextFile | null): Reading | null {
  const reading = source && readTransferFunction(source);
  if (source && !reading && isMeantAsData(file)) throw unrecognisedFile(source);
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

/** So many files come from the disk while one is parsed. */
const FILES_READ_AHEAD = 8;

interface Fetched {
  file: SourceFile;
  /** It has settled. */
  text: Promise<TextFile | null>;
}

async function fetched(file: SourceFile): Promise<Fetched> {
  const text = textIfData(file);
  await Promise.allSettled([text]);
  return { file, text };
}

async function addFile(tally: Tally, { file, text }: Fetched, allFiles: readonly SourceFile[], options: SurveyOptions) {
  let reading = readIfData(file, await text);
  const isStrayResponse = reading?.solver?.isResponse && !file.named;
  if (!reading || isStrayResponse) {
    tally.otherFiles.push(file);
    return;
  }
  if (reading.solver && !file.named) {
    tally.solverFiles.push({ file, reading });
    return;
  }
  if (reading.zonge) {
    const stationFile = findZongeStationFile(file, allFiles);
    reading = await placeZongeStations(reading, stationFile, options);
    if (stationFile) tally.usedStationFiles.add(stationFile);
  }
  addStations(tally, file, reading, options);
}

const remarkOnFile = (remark: string): Finding => note('file_remark', '{remark}', { remark });

function addStations(tally: Tally, file: SourceFile, reading: Reading, options: SurveyOptions): void {
  tally.hasStationFile = true;
  const named = withNames(reading.stations, file.name);
  const selected = named.filter(({ name, id }) => options.selection?.keeps(file.name, name, id) ?? true);
  if (selected.length === 0) return;
  const findings = [...(reading.findings ?? []), ...reading.warnings.map(remarkOnFile)];
  for (const { positionDoubt, ...station } of selected) {
    tally.stations.push(applySignConvention(station, options.signConvention));
    // A table of positions settles the doubt, and a station that it leaves out is named anyway.
    if (positionDoubt && !options.coordinates) findings.push(positionDoubt);
  }
  if (options.signConvention === '-' && selected.some(({ isSignKnown }) => isSignKnown)) {
    findings.push(remarkOnFile(OWN_SIGN_WARNING));
  }
  for (const finding of findings) tally.fileFindings.push({ file: file.name, finding });
}

/** A solver's data file repeats the stations that it was made from, so beside their files it is left unread. */
function addSolverFile(tally: Tally, options: SurveyOptions): void {
  const files = tally.solverFiles.map(({ file }) => file);
  if (tally.hasStationFile) {
    for (const { name } of files) tally.fileFindings.push({ file: name, finding: UNREAD_SOLVER_FILE });
    return;
  }
  if (files.length > 1) {
    throw new DataError(
      `There are ${files.length} ModEM data files, which may hold the same stations: ${listed(namesOf(files))}.`,
      'Name the file, or the list of files, that is the survey.',
    );
  }
  for (const { file, reading } of tally.solverFiles) addStations(tally, file, reading, options);
}

async function readEachFile(files: readonly SourceFile[], options: SurveyOptions): Promise<Tally> {
  const { selection, onProgress } = options;
  const tally: Tally = {
    stations: [],
    skipped: [],
    fileFindings: [],
    otherFiles: [],
    solverFiles: [],
    hasStationFile: false,
    usedStationFiles: new Set(),
  };
  const wanted = files.filter(({ name }) => !selection?.excludesFile(name));
  let nDone = 0;
  for await (const next of pMapIterable(wanted, fetched, { concurrency: FILES_READ_AHEAD })) {
    const { file } = next;
    onProgress?.(nDone++, wanted.length);
    try {
      await addFile(tally, next, files, options);
    } catch (error) {
      if (!(error instanceof FormatError)) throw error;
      const isWanted = selection?.keeps(file.name) ?? true;
      if (isWanted) tally.skipped.push({ file: file.name, error: error.message, hint: error.hint });
    }
    checkSurveySize(tally.stations.length);
  }
  addSolverFile(tally, options);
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
      'Point at the folder that holds the EDI, XML, J, Z, AVG or ModEM data files themselves, or take its subfolders too with "FOLDER/**/*".',
    );
  }
  if (skipped.length === 1) return new DataError(first.error, first.hint);
  return new DataError(`None of the ${skipped.length} data files could be read. The first: ${first.error}`, first.hint);
}

/** Each different finding once, after the files that gave it. */
function pooled(fileFindings: readonly FileFinding[]): Finding[] {
  return [...groupBy(fileFindings, ({ finding }) => asWarning(finding)).values()].map((same) => {
    const { finding } = same[0]!;
    const files = [...new Set(same.map(({ file }) => file))];
    return { ...finding, text: `{files}: ${finding.text}`, values: { ...finding.values, files } };
  });
}

/** Reads files in the natural order of their names. A bad one is skipped with its cause; it is an error if all are. */
export async function readStationFiles(files: readonly SourceFile[], options: SurveyOptions): Promise<LoadedSurvey> {
  checkSurveySize(files.length);
  const ordered = files.toSorted((a, b) => naturalOrder(a.name, b.name));
  const tally = await readEachFile(ordered, options);
  const { stations, skipped, otherFiles } = tally;
  const unusedNames = unusedFileNames(tally, options.coordinates);
  // With no station for any other reason, it is the selection that left none, and the caller says so.
  const filesAreAtFault = skipped.length > 0 || otherFiles.length === files.length;
  if (stations.length === 0 && filesAreAtFault) throw nothingRead(skipped, unusedNames);

  const findings = pooled(tally.fileFindings);
  if (unusedNames.length > 0)
    findings.push(note('files_not_read', 'Not transfer functions, and so not read: {files}.', { files: unusedNames }));
  const renamed = makeNamesUnique(stations).map(({ file, name }) => `${file} is ${name}`);
  if (renamed.length > 0)
    findings.push(note('stations_renamed', 'Some stations would share a name, so {stations}.', { stations: renamed }));
  return { stations, skipped, findings };
}
