/** Keeps a mistyped position or elevation out of every map and mesh, and names its station. */
import { doubt, type Finding } from '../../mt/finding';
import { elevationBetween, strayElevations, strayPositions, type Stray } from '../../mt/geometry/strays';
import { significant } from '../../mt/numerics/rounding';
import type { Station, Survey } from '../../mt/survey/station';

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
): { stations: Station[]; findings: Finding[] } {
  const given = survey.map(unmarked);
  if (trustPlaces) return { stations: given, findings: [] };
  const strays = strayPositions(given);
  const misplaced = new Set(strays.map(({ station }) => station));
  const misheighted = new Set(strayElevations(given));

  const findings: Finding[] = [];
  if (misplaced.size > 0) {
    findings.push(
      doubt('position_mistyped', 'A position looks mistyped, and is kept out of maps and meshes: {stations}.', {
        stations: strays.map(describeStray),
        fix: FIX,
      }),
    );
  }
  if (misheighted.size > 0) {
    const names = [...misheighted].map(({ name, elevation }) => `${name} (${Math.round(elevation!)} m)`);
    findings.push(
      doubt('elevation_mistyped', 'The elevation of {stations} looks blank or mistyped, and is not used.', {
        stations: names,
        detail: 'Meshes take the ground there from the nearest stations that have one.',
        fix: FIX,
      }),
    );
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
