/** The depths that a station's data sense, with no inversion. */
import { elevationBelow } from '../interpretation/columns';
import { differences } from '../numerics/cells';
import { extent, medianOrNull } from '../numerics/statistics';
import type { Station, Survey } from '../survey/station';
import { depthOfInvestigationM, niblettBostick, skinDepthM, type SoundingPoint } from '../tensor/impedance';
import { curveInMode } from './station-curves';

export interface SensingOptions {
  component: 'det' | 'xy' | 'yx';
  /** In ohm·m, in place of the apparent resistivities. */
  resistivity?: number;
  maxDepthM: number;
}

/** One frequency of the Niblett–Bostick transform. */
export interface BostickPoint {
  station: string;
  frequency: number;
  skinDepthM: number;
  depthM: number;
  resistivity: number | null;
  /** Of that depth. */
  elevationM: number | null;
}

export interface DepthRange {
  station: string;
  minBostickDepthM: number;
  maxBostickDepthM: number;
  depthOfInvestigationM: number;
  /** The median step between Bostick depths, in decades. */
  resolutionLog10: number | null;
  groundElevationM: number | null;
}

function pointsAboveMaxDepth(station: Station, { component, resistivity, maxDepthM }: SensingOptions): SoundingPoint[] {
  return curveInMode(station, component)
    .map((point) => ({ ...point, resistivity: resistivity ?? point.resistivity }))
    .filter((point) => niblettBostick(point).depthM <= maxDepthM);
}

function bostickPoint({ name, elevation }: Station, point: SoundingPoint): BostickPoint {
  const { frequency } = point;
  const transformed = niblettBostick(point);
  return {
    station: name,
    frequency,
    skinDepthM: skinDepthM(point.resistivity, frequency),
    ...transformed,
    elevationM: elevationBelow(elevation, transformed.depthM),
  };
}

function depthRange(station: Station, points: readonly SoundingPoint[], maxDepthM: number): DepthRange {
  const depthsM = points.map((point) => niblettBostick(point).depthM).sort((a, b) => a - b);
  const [minBostickDepthM, maxBostickDepthM] = extent(depthsM);
  return {
    station: station.name,
    minBostickDepthM,
    maxBostickDepthM,
    depthOfInvestigationM: Math.min(maxDepthM, depthOfInvestigationM(points)),
    resolutionLog10: medianOrNull(differences(depthsM.map(Math.log10))),
    groundElevationM: station.elevation,
  };
}

/** A station with no data above `maxDepthM` is left out. */
export function sensedDepths(
  survey: Survey,
  options: SensingOptions,
): { ranges: DepthRange[]; transform: BostickPoint[] } {
  const curves = survey
    .map((station) => ({ station, points: pointsAboveMaxDepth(station, options) }))
    .filter(({ points }) => points.length > 0);
  return {
    ranges: curves.map(({ station, points }) => depthRange(station, points, options.maxDepthM)),
    transform: curves.flatMap(({ station, points }) => points.map((point) => bostickPoint(station, point))),
  };
}
