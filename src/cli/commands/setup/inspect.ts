import { localFiles } from '../../../client/local-files';
import type { ShownSurvey } from '../../../formats/stations/survey';
import { counted } from '../../../formats/text/messages';
import { significant } from '../../../mt/numerics/rounding';
import { extent } from '../../../mt/numerics/statistics';
import { periodExtent } from '../../../mt/survey/frequencies';
import { COMPONENTS, hasComponent, type Curves, type Station } from '../../../mt/survey/station';
import { EXIT } from '../../exit';
import { readLocalSurvey, type ReadingOptions } from '../../local-survey';
import { print, printTable, printWarning } from '../../output/terminal';

interface InspectFlags extends ReadingOptions {
  json?: boolean;
}

const HEADING = [
  'station',
  'id',
  'latitude, longitude',
  'height (m)',
  'frequencies',
  'periods (s)',
  'axes (°)',
  'components',
];

const tensorPart = <T>({ xx, xy, yx, yy }: Curves<T>) => ({ xx, xy, yx, yy });
const tipperPart = <T>({ tx, ty }: Curves<T>) => ({ x: tx, y: ty });

function stationJson(station: Station, file: string | undefined): string {
  const { name, id, latitude, longitude, elevation, frequencies, rotation, values, errors } = station;
  return JSON.stringify({
    name,
    id,
    file,
    latitude,
    longitude,
    elevation,
    frequencies,
    rotation,
    z: tensorPart(values),
    zError: tensorPart(errors),
    tipper: tipperPart(values),
    tipperError: tipperPart(errors),
  });
}

/** Station by station, because a large survey is more than one string can hold. `paths` is by the files' names. */
function printAsJson({ stations, warnings, skipped }: ShownSurvey, paths: ReadonlyMap<string, string>): void {
  process.stdout.write('{"stations":[');
  for (const [index, station] of stations.entries()) {
    const separator = index === 0 ? '' : ',';
    process.stdout.write(separator + stationJson(station, paths.get(station.file)));
  }
  const skippedPaths = skipped.map((entry) => ({ ...entry, file: paths.get(entry.file) }));
  print(`],"warnings":${JSON.stringify(warnings)},"skipped":${JSON.stringify(skippedPaths)}}`);
}

function positionText({ latitude, longitude, grid }: Station): string {
  if (latitude !== null && longitude !== null) return `${latitude.toFixed(5)}, ${longitude.toFixed(5)}`;
  return grid ? `E ${grid.eastingM.toFixed(0)} N ${grid.northingM.toFixed(0)}` : 'none';
}

/** "1 to 100", or one number where both ends are the same. */
function rangeText(ends: readonly number[]): string {
  const rounded = ends.map((end) => significant(end, 3));
  return [...new Set(rounded)].join(' to ');
}

function rowOf(station: Station): string[] {
  const { name, id, elevation, frequencies, rotation } = station;
  return [
    name,
    id === name ? '' : id,
    positionText(station),
    elevation?.toFixed(0) ?? '',
    String(frequencies.length),
    rangeText(periodExtent([station])),
    rangeText(extent(rotation)),
    COMPONENTS.filter((component) => hasComponent(station, component)).join(' '),
  ];
}

function printAsTable({ stations, warnings, skipped }: ShownSurvey): void {
  printTable(HEADING, stations.map(rowOf));
  const skippedCount = skipped.length > 0 ? `, ${counted(skipped.length, 'file')} skipped` : '';
  print(`${counted(stations.length, 'station')}${skippedCount}.`);
  for (const { error, hint } of skipped) printWarning(`Skipped ${error} ${hint}`);
  for (const warning of warnings) printWarning(warning);
}

export default async function inspect(paths: string[], flags: InspectFlags): Promise<number> {
  const files = await localFiles(paths);
  const reading = await readLocalSurvey(files, flags);
  if (flags.json) printAsJson(reading, new Map(files.map((file) => [file.name, file.path])));
  else printAsTable(reading);
  return EXIT.ok;
}
