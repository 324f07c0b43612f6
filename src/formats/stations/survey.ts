import { DataError } from '../../mt/data-error';
import { note, doubt, weightiestFirst, asWarning, type Finding } from '../../mt/finding';
import type { Station, Survey } from '../../mt/survey/station';
import { withoutRepeats } from '../../mt/tensor/repeats';
import { readTextFile, type SourceFile } from '../source-file';
import { joinPositions } from '../tables/join-positions';
import { readPositions } from '../tables/positions';
import { withoutMistypedPlaces } from './mistyped-places';
import type { Selection } from './selection';
import { readStationFiles, type LoadedSurvey, type SurveyOptions } from './station-files';
import { surveyFindings } from './survey-findings';

export type { LoadedSurvey };

export type ShownSurvey = LoadedSurvey & { warnings: string[] };

function withFindings(survey: LoadedSurvey, findings: readonly Finding[]): LoadedSurvey {
  return { ...survey, findings: [...survey.findings, ...findings] };
}

function selectFrom(stations: Survey, selection: Selection | undefined): LoadedSurvey {
  const selected = stations.filter(({ file, name, id }) => selection?.keeps(file, name, id) ?? true);
  return { stations: selected.map(withoutRepeats), skipped: [], findings: [] };
}

/** Gives the stations the positions of the user's table. */
async function applyCoordinates(
  stations: Survey,
  table: SourceFile,
  options: SurveyOptions,
): Promise<{ stations: Station[]; findings: Finding[] }> {
  const { positions, findings } = readPositions(await readTextFile(table), options.utmZone);
  const joined = joinPositions(stations, positions, table.name, options.matchBy ?? 'name');
  const unmatchedRows = joined.unmatchedRows.filter((name) => options.selection?.keeps(name) ?? true);
  if (unmatchedRows.length > 0) {
    findings.push(
      note('rows_not_used', '{file}: these rows match no station: {rows}.', {
        file: table.name,
        rows: unmatchedRows,
      }),
    );
  }
  if (joined.unmatchedStations.length > 0) {
    findings.push(
      doubt('no_position', '{file} has no position for {stations}.', {
        file: table.name,
        stations: joined.unmatchedStations,
      }),
    );
  }
  return { stations: joined.stations, findings };
}

type Source = readonly SourceFile[] | { stations: readonly Station[] };

/** The stations with their positions, and what was wrong with the files. It is an error if none is left. */
export async function readStations(source: Source, options: SurveyOptions = {}): Promise<LoadedSurvey> {
  const { selection, coordinates } = options;
  const read = 'stations' in source ? selectFrom(source.stations, selection) : await readStationFiles(source, options);
  if (read.stations.length === 0) {
    throw new DataError('include and exclude leave no station.', 'mtflow inspect lists the names that they can match.');
  }

  const findings: Finding[] = [];
  const unmatched = selection?.unmatched() ?? [];
  if (unmatched.length > 0)
    findings.push(doubt('selection_unmatched', 'No station or file matches {patterns}.', { patterns: unmatched }));

  let { stations } = read;
  if (coordinates) {
    const positioned = await applyCoordinates(stations, coordinates, options);
    stations = positioned.stations;
    findings.push(...positioned.findings);
  }
  const checked = withoutMistypedPlaces(stations, options.trustPlaces);
  return withFindings({ ...read, stations: checked.stations }, [...checked.findings, ...findings]);
}

/** Adds the doubts that the stations' own values raise. */
export const withSurveyChecked = (survey: LoadedSurvey): LoadedSurvey =>
  withFindings(survey, surveyFindings(survey.stations));

/** Reads files into one survey, or takes one that is already read. A bad file is skipped with its cause. */
export async function readFieldFiles(source: Source, options: SurveyOptions = {}): Promise<ShownSurvey> {
  const survey = withSurveyChecked(await readStations(source, options));
  return { ...survey, warnings: weightiestFirst(survey.findings).map(asWarning) };
}

export const skippedFinding = ({ error, hint }: LoadedSurvey['skipped'][number]): Finding =>
  doubt('file_skipped', 'Skipped {error}', { error, hint, fix: '{hint}' });
