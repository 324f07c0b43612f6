/** How the work on a volume is divided. A task is one frequency, on just the part of the mesh that its fields need. */
import { bisectLeft, bisectRight, range } from 'd3-array';
import { differences } from '../../../numerics/cells';
import { extent, minimum, spanOf, sum } from '../../../numerics/statistics';
import type { Lines, Site, VolumeMesh } from '../../mesh/volume-mesh';

export interface Reading extends Site {
  /** Those that are wanted of Zx·, Zy· and the tipper, as 0, 1 and 2. */
  rows: readonly number[];
}

/** Each reading gives Zxx, Zxy, Zyx, Zyy, Tx and Ty, each as its real and its imaginary part. */
export const VALUES_PER_ROW = 4;
export const VALUES_PER_READING = 12;

export interface Task {
  frequency: number;
  readings: Reading[];
  lines: Lines;
  /** How far from its station a reading's sensitivities are kept. */
  reachM: number;
  /** A block of columns that a station senses as one is no wider than this times its distance. */
  coarseness: number;
  /** The width from which cells count as padding. */
  paddingM: number;
}

export interface SkinDepths {
  leastM: number;
  greatestM: number;
}

/** The top layers are merged up to this share of the least skin depth, and of the narrowest column. */
const TOP_LAYER = { skinDepths: 1 / 40, columns: 1 / 5 };

/** Deep layers are merged up to their depth squared over `thinning` greatest skin depths, and left out below `bottom` of them. */
const DEEP = { thinning: 3, bottom: 12 };

/** The fields are solved, and the sensitivities kept, as far from the stations as so many skin depths, and cells. */
const SOLVED = { skinDepths: 8, cells: 6 };
const SENSED = { skinDepths: 4, cells: 2.5 };

/** Cells that are wider than this share of the stations' spread hold little detail, and their blocks are coarser still. */
const PADDING = { spreads: 1 / 8, coarsening: 4 };

/** Halving it makes the sensitivities about twice as exact, and three times as dear. */
const COARSENESS = 1.1;

function layersFor({ depthsM }: VolumeMesh, readings: readonly Reading[], skin: SkinDepths, cellM: number): number[] {
  const floors = new Set(readings.map(({ nWetLayers }) => nWetLayers));
  const deepestM = depthsM[Math.max(...floors)]!;
  const topLayerM = Math.min(TOP_LAYER.skinDepths * skin.leastM, TOP_LAYER.columns * cellM);
  const kept = [0];
  for (let edge = 1; edge < depthsM.length; edge++) {
    const topM = depthsM[kept.at(-1)!]!;
    const belowM = Math.max(0, topM - deepestM);
    if (belowM > DEEP.bottom * skin.greatestM) break;
    const allowedM = Math.max(topLayerM, Math.min(2 * belowM, belowM ** 2 / (DEEP.thinning * skin.greatestM)));
    if (floors.has(edge) || (depthsM[edge + 1] ?? Infinity) - topM > allowedM) kept.push(edge);
  }
  return kept;
}

function linesAround(edgesM: readonly number[], placesM: readonly number[], reachM: number): number[] {
  const [firstM, lastM] = extent(placesM);
  const first = Math.max(0, bisectRight(edgesM, firstM - reachM) - 1);
  return range(first, Math.min(edgesM.length, bisectLeft(edgesM, lastM + reachM) + 1));
}

export function taskAt(mesh: VolumeMesh, frequency: number, readings: Reading[], skin: SkinDepths): Task {
  const cellM = minimum([...differences(mesh.xEdgesM), ...differences(mesh.yEdgesM)]);
  const reachOf = ({ skinDepths, cells }: typeof SOLVED) => Math.max(skinDepths * skin.greatestM, cells * cellM);
  const xsM = readings.map(({ xM }) => xM);
  const ysM = readings.map(({ yM }) => yM);
  const lines = {
    xs: linesAround(mesh.xEdgesM, xsM, reachOf(SOLVED)),
    ys: linesAround(mesh.yEdgesM, ysM, reachOf(SOLVED)),
    zs: layersFor(mesh, readings, skin, cellM),
  };
  const paddingM = Math.max(2 * cellM, PADDING.spreads * Math.max(spanOf(xsM), spanOf(ysM)));
  return { frequency, readings, lines, reachM: reachOf(SENSED), coarseness: COARSENESS, paddingM };
}

/**
 * The edges of the blocks that a station senses along an axis. Blocks are found by halving the axis again and again, so
 * stations have many in common.
 */
function blockEdges(edgesM: readonly number[], placeM: number, { reachM, coarseness, paddingM }: Task): number[] {
  const widthsM = differences(edgesM);
  function blocksIn(first: number, last: number): [number, number][] {
    const distanceM = Math.max(edgesM[first]! - placeM, placeM - edgesM[last]!, 0);
    if (distanceM > reachM) return [];
    const isPadding = widthsM.slice(first, last).every((widthM) => widthM > paddingM);
    const allowedM = (isPadding ? PADDING.coarsening : 1) * coarseness * distanceM;
    if (last === first + 1 || edgesM[last]! - edgesM[first]! <= allowedM) return [[first, last]];
    const middle = Math.floor((first + last) / 2);
    return [...blocksIn(first, middle), ...blocksIn(middle, last)];
  }
  const blocks = blocksIn(0, edgesM.length - 1);
  return [blocks[0]![0], ...blocks.map(([, last]) => last)];
}

/** For each reading, the lines of the task's own mesh on which its adjoint fields are solved. */
export function footprintsOf(own: VolumeMesh, task: Task): Lines[] {
  const zs = range(own.depthsM.length);
  return task.readings.map(({ xM, yM }) => ({
    xs: blockEdges(own.xEdgesM, xM, task),
    ys: blockEdges(own.yEdgesM, yM, task),
    zs,
  }));
}

export const countCells = ({ xs, ys, zs }: Lines): number => (xs.length - 1) * (ys.length - 1) * (zs.length - 1);

export const countValues = (tasks: readonly Task[]): number =>
  VALUES_PER_READING * sum(tasks, ({ readings }) => readings.length);
