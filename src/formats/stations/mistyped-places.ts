/** Keeps a mistyped position or elevation out of every map and mesh, and names its station. */
import { elevationBetween, strayElevations, strayPositions, type Stray } from '../../mt/geometry/strays';
import { significant } from '../../mt/numerics/rounding';
import type { Station, Survey } from '../../mt/survey/station';
import { listed } from '../text/messages';
import type { SurveyFinding } from './survey-findings';

const FIX = 'Correct it in the file or with the coordinates option; if it is right, set trustPlaces.';

function describeStray({ station, distanceM, slip }: Stray): string {
  const { name, latitude, longitude, grid } = station;
  const written = latitude === null ? [grid!.eastingM, grid!.northingM] : [latitude, longitude!];
  const place = written.map((coordinate) => Number(coordinate.toFixed(5))).join(', ');
  if (slip) return `${name} (${place}) would be among the others but for ${slip}`;
  return `${name} (${place}) lies ${significant(distanceM / 1000, 2)} km in a straight line from the others`;
}

/** A survey that is loaded again is judged afresh. */
function unmarked(station: Station): Station {
  return station.isMisplaced ? { ...station, isMisplaced: undefined } : station;
}

/** A stray position stays in the station, for export, and is marked. A stray elevation becomes unknown. */
export function withoutMistypedPlaces(
  survey: Survey,
  trustPlaces = false,
): { stations: Station[]; findings: SurveyFinding[] } {
  const given = survey.map(unmarked);
  if (trustPlaces) return { stations: given, findings: [] };
  const strays = strayPositions(given);
  const misplaced = new Set(strays.map(({ station }) => station));
  const misheighted = new Set(strayElevations(given));

  const findings: SurveyFinding[] = [];
  if (misplaced.size > 0) {
    const text = `A position looks mistyped, and is kept out of maps and meshes: ${listed(strays.map(describeStray))}. ${FIX}`;
    findings.push({ text, serious: true });
  }
  if (misheighted.size > 0) {
    const names = [...misheighted].map(({ name, elevation }) => `${name} (${Math.round(elevation!)} m)`);
    findings.push({
      text: `The elevation of ${listed(names)} looks blank or mistyped, and is not used. Meshes take the ground there from the nearest stations that have one. ${FIX}`,
      serious: true,
    });
  }
  const levelled = given.filter(
    (station) => station.elevation !== null && !misheighted.has(station) && !misplaced.has(station),
  );
  const stations = given.map((station) => ({
    ...station,
    ...(misplaced.has(station) && { isMisplaced: true }),
    ...(misheighted.has(station) && { elevation: null, estimatedElevation: elevationBetween(station, levelled) }),
  }));
  return { stations, findings };
}
