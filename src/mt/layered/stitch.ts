import { greatest, least } from 'd3-array';
import { layoutOf } from '../geometry/layout';
import { offsetAlongM, typicalSpacingM } from '../geometry/map-points';
import { MAX_DEPTH_PER_LENGTH } from '../interpretation/resolved-region';
import type { Datum } from '../inversion/data';
import type { FitRow, Inversion } from '../model/inversion';
import { levelModel, SECTION_X_EDGES_M } from '../model/model';
import { midpoints } from '../numerics/cells';
import { significant } from '../numerics/rounding';
import { median } from '../numerics/statistics';
import { meshElevationM, namesOf, usedTransmitter, type Station, type Survey } from '../survey/station';
import { controlledSourceDepthM, type SoundingPoint } from '../tensor/impedance';
import type { Occam1DResult } from './occam1d';

/** One station's curve, and the layered model that was fitted to it. */
export interface Sounding extends Occam1DResult {
  station: Station;
  curve: readonly SoundingPoint[];
  data: readonly Datum[];
  /** From the sensitivities, where the curve's skin depths are no guide. */
  depthOfInvestigationM?: number;
}

export const fitOfSoundings = (soundings: readonly Sounding[]): FitRow[] =>
  soundings.flatMap(({ data, predicted }) => data.map((datum, i) => ({ ...datum, predicted: predicted[i]! })));

/** Sets the columns apart where stations have no positions. It is arbitrary. */
const NOMINAL_SPACING_M = 100;

/** Fewer stations make no line, whose length could say how deep to go. */
export const MIN_STATIONS_ON_LINE = 5;

/** Where the soundings stand in the section. */
interface Placement {
  /** In the order of the soundings. */
  offsetsM: number[];
  /** How far the end columns reach beyond their stations. */
  marginM: number;
  /** How the offsets were found, for a caption. */
  spacedBy: string;
}

function placeColumns(stations: Survey): Placement {
  const { placed, unplaced, azimuthDeg } = layoutOf(stations);
  if (placed.length === 0) {
    return {
      offsetsM: stations.map((_, i) => i * NOMINAL_SPACING_M),
      marginM: NOMINAL_SPACING_M,
      spacedBy: `a nominal ${NOMINAL_SPACING_M} m apart for want of positions`,
    };
  }
  const offsetByStation = new Map(placed.map((point) => [point.station, offsetAlongM(point, azimuthDeg)]));
  const marginM = typicalSpacingM(placed) ?? NOMINAL_SPACING_M;
  const endM = offsetAlongM(placed.at(-1)!, azimuthDeg);
  for (const [i, station] of unplaced.entries()) offsetByStation.set(station, endM + (i + 1) * marginM);
  const beyond = `, and then ${namesOf(unplaced).join(', ')} beyond its end for want of a position`;
  return {
    offsetsM: stations.map((station) => offsetByStation.get(station)!),
    marginM,
    spacedBy: `projected onto a line at ${azimuthDeg.toFixed(0)}°${unplaced.length > 0 ? beyond : ''}`,
  };
}

/** Layered models with common layer tops, one column each, along the survey's long axis. */
export function stitch(
  soundings: readonly Sounding[],
  topsM: readonly number[],
): { section: Inversion; spacedBy: string } {
  const { offsetsM, marginM, spacedBy } = placeColumns(soundings.map(({ station }) => station));
  const columns = soundings.map((sounding, i) => ({ ...sounding, yM: offsetsM[i]! })).sort((a, b) => a.yM - b.yM);
  const centresM = columns.map(({ yM }) => yM);
  // The half-space has no base, so it is drawn to twice the depth of its top.
  const baseM = 2 * topsM.at(-1)!;
  const lengthM = columns.length >= MIN_STATIONS_ON_LINE ? centresM.at(-1)! - centresM[0]! : Infinity;
  // A near field that is left in the data passes for great depth, so a transmitter's line is held to its length too.
  const transmitterDepthM = ({ station, curve, depthOfInvestigationM = Infinity }: Sounding) =>
    Math.min(
      depthOfInvestigationM,
      station.transmitter ? Infinity : controlledSourceDepthM(curve),
      MAX_DEPTH_PER_LENGTH * lengthM,
    );
  const section: Inversion = {
    solver: 'occam1d',
    model: levelModel('layered', {
      xEdgesM: SECTION_X_EDGES_M,
      yEdgesM: [centresM[0]! - marginM, ...midpoints(centresM), centresM.at(-1)! + marginM],
      zEdgesM: [...topsM, baseM],
      values: Float64Array.from(topsM.flatMap((_, layer) => columns.map(({ log10Rho }) => log10Rho[layer]!))),
    }),
    stations: columns.map((column) => {
      const { station, yM } = column;
      const { name, latitude, longitude, grid, isMisplaced } = station;
      const place = isMisplaced ? { latitude: null, longitude: null } : { latitude, longitude, grid };
      const reach = usedTransmitter(station) && { depthOfInvestigationM: Math.min(baseM, transmitterDepthM(column)) };
      return { name, xM: 0, yM, elevationM: meshElevationM(station), place, ...reach };
    }),
    fit: fitOfSoundings(columns),
    history: [],
  };
  return { section, spacedBy };
}

export interface Level {
  /** Of a layer's top, below the ground. */
  depthM: number;
  resistivity: number;
}

/** The extremes of the stations' median model, down to `seenToM`. Each model has a resistivity for each of `topsM`. */
export function extremeLevels(
  models: readonly (readonly number[])[],
  topsM: readonly number[],
  seenToM: number,
): { mostConductive: Level; mostResistive: Level } {
  const levels = topsM
    .filter((topM) => topM <= seenToM)
    .map((topM, layer) => ({
      depthM: significant(topM, 3),
      resistivity: significant(10 ** median(models.map((model) => Math.log10(model[layer]!))), 3),
    }));
  const resistivityOf = ({ resistivity }: Level) => resistivity;
  return { mostConductive: least(levels, resistivityOf)!, mostResistive: greatest(levels, resistivityOf)! };
}
