import { layoutOf } from '../../mt/geometry/layout';
import { groupBy, isPresent } from '../../mt/numerics/arrays';
import { medianOrNull } from '../../mt/numerics/statistics';
import { COMPONENTS, hasPosition, MODES, namesOf, type Station, type Survey } from '../../mt/survey/station';
import { FIELD_UNITS_PER_OHM, soundingCurve } from '../../mt/tensor/impedance';
import { listed } from '../text/messages';
import { looksConjugated } from './sign-convention';

/** Something doubtful about a survey that has been read. A `serious` finding asks for a review. */
export interface SurveyFinding {
  text: string;
  serious: boolean;
}

interface StationCheck {
  appliesTo: (station: Station) => boolean;
  /** Given the names of the stations that it applies to. */
  describe: (names: string) => string;
  serious: boolean;
}

/** Fewer errors than this could be equal by rounding alone. A judgement. */
const MIN_EQUAL_ERRORS = 10;

function hasPlaceholderErrors(station: Station): boolean {
  const errors = [...station.errors.xy, ...station.errors.yx].filter(isPresent);
  return errors.length >= MIN_EQUAL_ERRORS && errors.every((error) => error === errors[0]);
}

function hasNoErrors(station: Station): boolean {
  return !COMPONENTS.some((component) => station.errors[component].some(isPresent));
}

/** No ground gives curves that lie below this, and impedances in ohms give them for any ground under 6,000 ohm·m. */
const MIN_RESISTIVITY_OHM_M = 0.01;

function looksLikeOhms(station: Station): boolean {
  const resistivities = MODES.flatMap((mode) => soundingCurve(station, mode).map(({ resistivity }) => resistivity));
  return (medianOrNull(resistivities) ?? Infinity) < MIN_RESISTIVITY_OHM_M;
}

function checksFor(survey: Survey): StationCheck[] {
  const byId = groupBy(survey, ({ id }) => id);
  const located = survey.filter(hasPosition);
  const atOnePlace = located.length > 1 && layoutOf(located).placed.length === 0;
  return [
    {
      appliesTo: (station) => !hasPosition(station) && !station.grid,
      describe: (names) => `No position for ${names}. Give a table of positions with the coordinates option.`,
      serious: true,
    },
    {
      appliesTo: (station) => atOnePlace && hasPosition(station),
      describe: (names) =>
        `All stations are at one place (${names}), so their positions are not used. Give real ones with the coordinates option.`,
      serious: true,
    },
    {
      appliesTo: looksLikeOhms,
      describe: (names) =>
        `The apparent resistivity of ${names} is far below that of sea water. If the impedances are in ohms, multiply them by ${FIELD_UNITS_PER_OHM.toFixed(3)}.`,
      // A few such stations stand out from the rest, and are for QC to judge. A whole survey does not.
      serious: survey.filter(looksLikeOhms).length > survey.length / 2,
    },
    {
      appliesTo: looksConjugated,
      describe: (names) =>
        `The phases of ${names} suggest the exp(-iwt) convention. If that is right, set signConvention to "-".`,
      serious: true,
    },
    {
      appliesTo: (station) => byId.get(station.id)!.length > 1,
      describe: (names) => `Some files share an identifier; their stations are told apart by name: ${names}.`,
      serious: false,
    },
    {
      appliesTo: hasPlaceholderErrors,
      describe: (names) => `Every error of ${names} is the same number, which looks like a placeholder.`,
      serious: false,
    },
    {
      appliesTo: hasNoErrors,
      describe: (names) => `No error estimates for ${names}; error floors will stand in.`,
      serious: false,
    },
  ];
}

/** One finding for each kind of doubt, naming the stations that it is about. */
export function surveyFindings(survey: Survey): SurveyFinding[] {
  const findings: SurveyFinding[] = [];
  for (const { appliesTo, describe, serious } of checksFor(survey)) {
    const names = namesOf(survey.filter(appliesTo));
    if (names.length > 0) findings.push({ text: describe(listed(names)), serious });
  }
  return findings;
}
