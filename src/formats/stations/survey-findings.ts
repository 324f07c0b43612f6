import { doubt, note, applicable, type Finding } from '../../mt/finding';
import { layoutOf } from '../../mt/geometry/layout';
import { groupBy, isPresent } from '../../mt/numerics/arrays';
import { medianOrNull } from '../../mt/numerics/statistics';
import { COMPONENTS, hasPosition, MODES, namesOf, type Station, type Survey } from '../../mt/survey/station';
import { FIELD_UNITS_PER_OHM, soundingCurve } from '../../mt/tensor/impedance';
import { looksConjugated } from './sign-convention';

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

/** One finding for each kind of doubt, naming the stations that it is about. */
export function surveyFindings(survey: Survey): Finding[] {
  const byId = groupBy(survey, ({ id }) => id);
  const located = survey.filter(hasPosition);
  const atOnePlace = located.length > 1 && layoutOf(located).placed.length === 0;
  const where = (applies: (station: Station) => boolean) => namesOf(survey.filter(applies));
  const inOhms = where(looksLikeOhms);
  // A few such stations stand out from the rest, and are for QC to judge. A whole survey does not.
  const ofOhms = inOhms.length > survey.length / 2 ? doubt : note;
  return applicable([
    doubt('no_position', 'No position for {stations}.', {
      stations: where((station) => !hasPosition(station) && !station.grid),
      fix: 'Give a table of positions with the coordinates option.',
    }),
    doubt('one_position', 'All stations are at one place ({stations}), so their positions are not used.', {
      stations: atOnePlace ? namesOf(located) : [],
      fix: 'Give real ones with the coordinates option.',
    }),
    ofOhms('resistivities_low', 'The apparent resistivity of {stations} is far below that of sea water.', {
      stations: inOhms,
      fix: `If the impedances are in ohms, multiply them by ${FIELD_UNITS_PER_OHM.toFixed(3)}.`,
    }),
    doubt('sign_convention', 'The phases of {stations} suggest the exp(-iwt) convention.', {
      stations: where(looksConjugated),
      fix: 'If that is right, set signConvention to "-".',
    }),
    note('identifiers_shared', 'Some files share an identifier; their stations are told apart by name: {stations}.', {
      stations: where(({ id }) => byId.get(id)!.length > 1),
    }),
    note('placeholder_errors', 'Every error of {stations} is the same number, which looks like a placeholder.', {
      stations: where(hasPlaceholderErrors),
    }),
    note('no_errors', 'No error estimates for {stations}; error floors will stand in.', {
      stations: where(hasNoErrors),
    }),
  ]);
}
