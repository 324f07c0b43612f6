import { listed } from '../../mt/finding';
import { namesOf, type Station, type Survey } from '../../mt/survey/station';
import { FormatError } from '../format-error';
import { stationFinder } from '../stations/station-names';
import type { Position } from './positions';

export interface JoinedPositions {
  stations: Station[];
  unmatchedRows: string[];
  unmatchedStations: string[];
}

/** How many names of each kind an error shows, when rows and stations have none in common. */
const EXAMPLE_NAMES = 3;

const givesPlace = (position: Position): boolean => position.latitude !== null || position.grid !== undefined;

/** Whether two rows say the same, so that the second is only a repeat. */
function sayTheSame(a: Position, b: Position): boolean {
  return (
    a.name === b.name &&
    a.latitude === b.latitude &&
    a.longitude === b.longitude &&
    a.elevation === b.elevation &&
    a.grid?.eastingM === b.grid?.eastingM &&
    a.grid?.northingM === b.grid?.northingM
  );
}

function matchRows(
  stations: Survey,
  positions: readonly Position[],
  file: string,
  matchBy: 'name' | 'order',
): { matches: Map<Station, Position>; unmatchedRows: string[] } {
  const find = stationFinder(stations);
  const matches = new Map<Station, Position>();
  const unmatchedRows: string[] = [];
  for (const [i, position] of positions.entries()) {
    const station = matchBy === 'order' ? stations[i] : find(position.name);
    if (!station) {
      unmatchedRows.push(position.name || `line ${position.line}`);
      continue;
    }
    if (!givesPlace(position)) continue;
    const earlier = matches.get(station);
    if (earlier && !sayTheSame(earlier, position)) {
      const problem = `station ${station.name} already has a position, on line ${earlier.line}.`;
      throw new FormatError(file, position.line, problem, 'Keep one row a station.');
    }
    matches.set(station, position);
  }
  return { matches, unmatchedRows };
}

/** Gives stations the positions of a table's rows, matched by name or identifier, or by order. */
export function joinPositions(
  stations: Survey,
  positions: readonly Position[],
  file: string,
  matchBy: 'name' | 'order',
): JoinedPositions {
  if (matchBy === 'order' && positions.length !== stations.length) {
    throw new FormatError(
      file,
      null,
      `it has ${positions.length} rows for ${stations.length} stations, so they cannot be matched by order.`,
      'Give one row a station, in the order that mtflow inspect lists them.',
    );
  }
  const { matches, unmatchedRows } = matchRows(stations, positions, file, matchBy);
  if (matches.size === 0) {
    const someRows = listed(unmatchedRows, EXAMPLE_NAMES);
    const someStations = listed(namesOf(stations), EXAMPLE_NAMES);
    throw new FormatError(
      file,
      null,
      `none of its rows (${someRows}) names a station (${someStations}).`,
      'Correct the names; or, if the rows are in the order of the files, set matchBy to order.',
    );
  }
  return {
    stations: stations.map((station) => {
      const { latitude, longitude, elevation, grid } = matches.get(station) ?? station;
      return { ...station, latitude, longitude, grid, elevation: elevation ?? station.elevation };
    }),
    unmatchedRows,
    unmatchedStations: namesOf(stations.filter((station) => !matches.has(station))),
  };
}
