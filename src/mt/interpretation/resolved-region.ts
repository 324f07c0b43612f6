import { least } from 'd3-array';
import { scaleLinear } from 'd3-scale';
import { asMapPoint, offsetAlongM, typicalSpacingM } from '../geometry/map-points';
import { fitCurves } from '../model/fit-curves';
import { groundCells, groundDepthsM, type GroundCell } from '../model/grid';
import type { FitRow, Inversion, ModelStation } from '../model/inversion';
import { gridOf } from '../model/model';
import { meshCore } from '../model/model-survey';
import { groupBy, isPresent, range, windowAround } from '../numerics/arrays';
import { extent, maximum, median, medianOrNull, minimum } from '../numerics/statistics';
import { controlledSourceDepthM, depthOfInvestigationM } from '../tensor/impedance';

/** The least and the greatest value. */
type Interval = [number, number];

/**
 * Ground deeper than this share of a line's length lies as much beyond the line's ends as under it, so a section cannot
 * place it. It is the surveyor's rule that a line be twice as long as its target is deep.
 */
export const MAX_DEPTH_PER_LENGTH = 0.5;

/** An array's length is sought in directions this far apart, which finds it to 1 %. */
const LENGTH_STEP_DEG = 15;

/** What sets a depth of investigation. */
export const DEPTH_LIMITS = ['data', 'source', 'length'] as const;
export type DepthLimit = (typeof DEPTH_LIMITS)[number];

interface ObservedPoint {
  frequency: number;
  resistivity: number;
}

function observedCurves(rows: readonly FitRow[]): ObservedPoint[][] {
  const curves = [...fitCurves(rows).values()].filter((curve) => curve.length > 0);
  return curves.map((curve) => curve.map(({ frequency, observed }) => ({ frequency, ...observed })));
}

export type ObservedRow = Omit<FitRow, 'predicted'>;

/** For a model that has no response, and so no fit to keep its data: the stations, with their rule-of-thumb depths. */
export function withDepthsFromData(stations: readonly ModelStation[], rows: readonly ObservedRow[]): ModelStation[] {
  const rowsByStation = groupBy(rows, ({ station }) => station);
  return stations.map((station) => {
    const curves = observedCurves((rowsByStation.get(station.name) ?? []).map((row) => ({ ...row, predicted: NaN })));
    if (curves.length === 0) return station;
    return { ...station, depthOfInvestigationM: minimum(curves.map(depthOfInvestigationM)) };
  });
}

/** The length is that of a section's line, or a volume's longest. 1-D models do not depend on it. */
function depthOfLengthM({ model, stations }: Inversion): number {
  if (model.kind === 'layered' || stations.length === 0) return Infinity;
  const places = stations.map(asMapPoint);
  const azimuthsDeg = model.kind === 'volume' ? range(0, 180, LENGTH_STEP_DEG) : [];
  const offsetsM = azimuthsDeg.map((azimuthDeg) => places.map((place) => offsetAlongM(place, azimuthDeg)));
  const spansM = [stations.map(({ yM }) => yM), ...offsetsM].map(extent);
  const lengthM = maximum(spansM.map(([firstM, lastM]) => lastM - firstM));
  return lengthM > 0 ? MAX_DEPTH_PER_LENGTH * lengthM : Infinity;
}

/** For each station, the depth that each limit allows. Null where it has no impedance. */
function depthLimitsM(inversion: Inversion): (Record<DepthLimit, number> | null)[] {
  const rowsByStation = groupBy(inversion.fit, ({ station }) => station);
  const length = depthOfLengthM(inversion);
  return inversion.stations.map(({ name, depthOfInvestigationM: solversOwnM }) => {
    const curves = observedCurves(rowsByStation.get(name) ?? []);
    if (solversOwnM === undefined && curves.length === 0) return null;
    const hasSource = inversion.placement?.line.controlledSource === true && curves.length > 0;
    return {
      data: solversOwnM ?? minimum(curves.map(depthOfInvestigationM)),
      source: hasSource ? minimum(curves.map(controlledSourceDepthM)) : Infinity,
      length,
    };
  });
}

/**
 * Each station's depth of investigation below its ground: the solver's own, or else by the rule of thumb for the mode
 * that reaches least deep. It is no more than the source and the line's length support. Null where it has no impedance.
 */
export function investigationDepthsM(inversion: Inversion): (number | null)[] {
  return depthLimitsM(inversion).map((limits) => limits && minimum(Object.values(limits)));
}

/** The limit that is the least at the median station. */
export function depthLimitOf(inversion: Inversion): DepthLimit {
  const known = depthLimitsM(inversion).filter(isPresent);
  if (known.length === 0) return 'data';
  // A median between two infinities is not a number.
  const medianOf = (limit: DepthLimit) => median(known.map((limits) => Math.min(limits[limit], Number.MAX_VALUE)));
  return least(DEPTH_LIMITS, (limit) => medianOf(limit))!;
}

/** The median depth that the data sense, whether or not the survey can place what lies there. */
export function sensedDepthM(inversion: Inversion): number {
  return medianOrNull(depthLimitsM(inversion).map((limits) => limits?.data)) ?? Infinity;
}

function widenedExtent(valuesM: readonly number[], marginM: number): Interval {
  const [lowM, highM] = extent(valuesM);
  return [lowM - marginM, highM + marginM];
}

/**
 * The part of a model that the data see: to one station spacing beyond the stations, and down to their median depth of
 * investigation. Of a model with no stations it is the core of the mesh, to half its length.
 */
export function resolvedBox(inversion: Inversion): { xM: Interval; yM: Interval; depthM: number } {
  const { stations } = inversion;
  const { yEdgesM, zEdgesM } = inversion.model.mesh;
  const bottomM = zEdgesM.at(-1)!;
  if (stations.length === 0 && inversion.model.kind === 'volume') {
    const core = meshCore(inversion.model.mesh);
    const [xM, yM] = [extent(core.xEdgesM), extent(core.yEdgesM)];
    return { xM, yM, depthM: Math.min(bottomM, MAX_DEPTH_PER_LENGTH * Math.max(xM[1] - xM[0], yM[1] - yM[0])) };
  }
  const spacingM = typicalSpacingM(stations.map(asMapPoint));
  // A lone station has no spacing, so half of the first column stands in.
  const marginM = spacingM ?? (yEdgesM[1]! - yEdgesM[0]!) / 2;
  const xsM = stations.map(({ xM }) => xM);
  const ysM = stations.map(({ yM }) => yM);
  const medianDepthM = medianOrNull(investigationDepthsM(inversion)) ?? bottomM;
  return { xM: widenedExtent(xsM, marginM), yM: widenedExtent(ysM, marginM), depthM: Math.min(bottomM, medianDepthM) };
}

/** The ground cells whose centres lie in `resolvedBox`. */
export function resolvedCells(inversion: Inversion): GroundCell[] {
  return cellsInBox(inversion, resolvedBox(inversion));
}

export function cellsInBox(inversion: Inversion, box: ReturnType<typeof resolvedBox>): GroundCell[] {
  const within = (value: number, [low, high]: Interval) => value >= low && value <= high;
  const grid = gridOf(inversion.model);
  const groundOf = groundDepthsM(grid);
  return groundCells(grid).filter(
    (cell) => within(cell.xM, box.xM) && within(cell.yM, box.yM) && cell.zM - groundOf(cell) <= box.depthM,
  );
}

/** The depth at a station is judged with this many on each side, so that one with few data cuts no body in two. */
const N_NEIGHBOURS = 2;

/** Gives the depth of investigation at any y of a section. A 3-D model has none by y. */
export function depthAlongLine(inversion: Inversion): (yM: number) => number {
  const depthsM = investigationDepthsM(inversion);
  const known = inversion.stations.flatMap(({ yM }, i) => (depthsM[i] === null ? [] : [{ yM, depthM: depthsM[i]! }]));
  if (inversion.model.kind === 'volume' || known.length < 2) return () => Infinity;
  const inOrder = known.toSorted((a, b) => a.yM - b.yM);
  const offsetsM = inOrder.map(({ yM }) => yM);
  const ownM = inOrder.map(({ depthM }) => depthM);
  const evenedM = ownM.map((_, i) => median(windowAround(ownM, i, N_NEIGHBOURS)));
  return scaleLinear(offsetsM, evenedM).clamp(true);
}
