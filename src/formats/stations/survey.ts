import { DataError } from '../../mt/data-error';
import type { Station, Survey } from '../../mt/survey/station';
import { withoutRepeats } from '../../mt/tensor/repeats';
import { readTextFile, type SourceFile } from '../source-file';
import { joinPositions } from '../tables/join-positions';
import { readPositions } from '../tables/positions';
import { listed } from '../text/messages';
import { withoutMistypedPlaces } from './mistyped-places';
import type { Selection } from './selection';
import { readStationFiles, type LoadedSurvey, type SurveyOptions } from './station-files';
import { surveyFindings, type SurveyFinding } from './survey-findings';

export type { LoadedSurvey };

/** The serious ones go first, since a report's first page has room for one. */
function withFindings(survey: LoadedSurvey, findings: readonly SurveyFinding[]): LoadedSurvey {
  const doubts = findings.filter(({ serious }) => serious).map(({ text }) => text);
  const notes = findings.filter(({ serious }) => !serious).map(({ text }) => text);
  return {
    ...survey,
    warnings: [...doubts, ...survey.warnings, ...notes],
    needsReview: survey.needsReview || doubts.length > 0,
  };
}

function selectFrom(stations: Survey, selection: Selection | undefined): LoadedSurvey {
  const selected = stations.filter(({ file, name, id }) => selection?.keeps(file, name, id) ?? true);
  return { stations: selected.map(withoutRepeats), skipped: [], warnings: [], needsReview: false };
}

/** Gives the stations the positions of the user's table. */
async function applyCoordinates(
  stations: Survey,
  table: SourceFile,
  options: SurveyOptions,
): Promise<{ stations: Station[]; findings: SurveyFinding[] }> {
  const { positions, warnings } = readPositions(await readTextFile(table), options.utmZone);
  const joined = joinPositions(stations, positions, table.name, options.matchBy ?? 'name');
  const findings = warnings.map((text): SurveyFinding => ({ text, serious: false }));
  if (joined.unmatchedRows.length > 0) {
    findings.push({
      text: `${table.name}: these rows match no station: ${listed(joined.unmatchedRows)}.`,
      serious: false,
    });
  }
  if (joined.unmatchedStations.length > 0) {
    findings.push({ text: `${table.name} has no position for ${listed(joined.unmatchedStations)}.`, serious: true });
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

  const findings: SurveyFinding[] = [];
  const unmatched = selection?.unmatched() ?? [];
  if (unmatched.length > 0) findings.push({ text: `No station or file matches ${listed(unmatched)}.`, serious: true });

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
export async function readFieldFiles(source: Source, options: SurveyOptions = {}): Promise<LoadedSurvey> {
  return withSurveyChecked(await readStations(source, options));
}
