import { growingCells, type DepthScales } from '../../inversion/mesh-sizing';
import { range } from '../../numerics/arrays';
import { cellAt, differences, edgesOf, midpoints } from '../../numerics/cells';
import { median } from '../../numerics/statistics';
import { groundElevationM, type LineStation } from '../data/line-data';

/** [y, z] in metres, z down from sea level (or from the ground, without topography). */
export type Point = readonly [number, number];

/** A model as polygons for a triangle mesher. Indices count from 0; the last region is the air. */
export interface PolygonModel {
  nodes: Point[];
  segments: [from: number, to: number][];
  /** A point inside each region. */
  regions: Point[];
  /** Pairs of free regions whose difference is penalised, and the weight. */
  neighbours: [first: number, second: number, weight: number][];
  receivers: Point[];
}

// The proportions below are rules of thumb. The solver refines its own triangles, so they set only the parameters' size.

const COLUMNS_PER_SPACING = 2;

/** Columns are made wider rather than more than this under the stations. */
const MAX_CORE_COLUMNS = 400;
const SIDE_PADDING = { growth: 1.3, columns: 5 };

/** The first layer is the least skin depth over this. */
const LAYERS_PER_LEAST_SKIN_DEPTH = 5;
const MIN_LAYERS = 4;

/** A column's width over the first layer's height is at most this, since slivers make the mesher refine without end. */
const MAX_ASPECT_RATIO = 10;

/** The frame lies at least this far out: in metres, in the greatest skin depths, and in lengths or depths of the grid. */
const FRAME_REACH = { minM: 1e5, skinDepths: 5, gridSizes: 2 };

/** Lateral changes cost three times as much as vertical ones, as is usual for MT. */
const HORIZONTAL_WEIGHT = 3;

/** A receiver sits this far under the surface as the polygons draw it, so that it is never in the air. */
const RECEIVER_DEPTH_M = 0.1;

/** Quadrilaterals that follow the ground. Its nodes and regions are both numbered row by row. */
interface Grid {
  yEdgesM: number[];
  /** Below the surface. */
  depthEdgesM: number[];
  /** z of the ground at each y edge. */
  surfaceM: number[];
}

function columnEdgesM(firstM: number, lengthM: number, widthM: number): number[] {
  // The end stations are in the middle of a column.
  const nSteps = Math.max(1, Math.round(lengthM / widthM));
  const coreM = range(nSteps + 2).map((k) => firstM + ((k - 0.5) * lengthM) / nSteps);
  const outwardsM = edgesOf(growingCells(widthM, SIDE_PADDING.growth, 0, SIDE_PADDING.columns)).slice(1);
  const leftM = outwardsM.map((distance) => coreM[0]! - distance).reverse();
  const rightM = outwardsM.map((distance) => coreM.at(-1)! + distance);
  return [...leftM, ...coreM, ...rightM];
}

function gridNodes({ yEdgesM, depthEdgesM, surfaceM }: Grid): Point[] {
  return depthEdgesM.flatMap((depthM) => yEdgesM.map((yM, iy): Point => [yM, surfaceM[iy]! + depthM]));
}

function gridCentres({ yEdgesM, depthEdgesM, surfaceM }: Grid): Point[] {
  const yCentresM = midpoints(yEdgesM);
  const groundM = midpoints(surfaceM);
  return midpoints(depthEdgesM).flatMap((depthM) => yCentresM.map((yM, iy): Point => [yM, groundM[iy]! + depthM]));
}

/** From each node to the one on its right, and to the one below. */
function gridSegments({ yEdgesM, depthEdgesM }: Grid): PolygonModel['segments'] {
  const ny = yEdgesM.length;
  const nz = depthEdgesM.length;
  const segments: PolygonModel['segments'] = [];
  for (let iz = 0; iz < nz; iz++) {
    for (let iy = 0; iy < ny; iy++) {
      const node = iz * ny + iy;
      if (iy < ny - 1) segments.push([node, node + 1]);
      if (iz < nz - 1) segments.push([node, node + ny]);
    }
  }
  return segments;
}

/** Each region with the one on its right and the one below. At the grid's sides and base that is the ground outside. */
function penalisedPairs({ yEdgesM, depthEdgesM }: Grid): PolygonModel['neighbours'] {
  const nColumns = yEdgesM.length - 1;
  const nRows = depthEdgesM.length - 1;
  const outside = nColumns * nRows;
  const neighbours: PolygonModel['neighbours'] = [];
  for (let row = 0; row < nRows; row++) {
    for (let column = 0; column < nColumns; column++) {
      const region = row * nColumns + column;
      if (column === 0) neighbours.push([region, outside, 1]);
      if (column < nColumns - 1) {
        // The penalty is on the square of the weighted difference.
        neighbours.push([region, region + 1, Math.sqrt(HORIZONTAL_WEIGHT)]);
      } else {
        neighbours.push([region, outside, 1]);
      }
      const below = row < nRows - 1 ? region + nColumns : outside;
      neighbours.push([region, below, 1]);
    }
  }
  return neighbours;
}

/** The outer boundary, and the two regions between it and the grid. Its nodes are numbered after the grid's. */
function frameAround(grid: Grid, reachM: number): Pick<PolygonModel, 'nodes' | 'segments' | 'regions'> {
  const { yEdgesM, depthEdgesM, surfaceM } = grid;
  const leftM = yEdgesM[0]! - reachM;
  const rightM = yEdgesM.at(-1)! + reachM;
  const leftSurface: Point = [leftM, surfaceM[0]!];
  const rightSurface: Point = [rightM, surfaceM.at(-1)!];
  // Clockwise from the top left.
  const nodes: Point[] = [
    [leftM, -reachM],
    [rightM, -reachM],
    rightSurface,
    [rightM, reachM],
    [leftM, reachM],
    leftSurface,
  ];

  const firstNode = yEdgesM.length * depthEdgesM.length;
  const segments = nodes.map((_, k): [number, number] => [firstNode + k, firstNode + ((k + 1) % nodes.length)]);
  // The surface runs on, level, from the grid's top corners to the frame.
  segments.push([firstNode + nodes.indexOf(leftSurface), 0]);
  segments.push([yEdgesM.length - 1, firstNode + nodes.indexOf(rightSurface)]);

  const inOuterGround: Point = [leftM + 1, reachM - 1];
  const inAir: Point = [leftM + 1, 1 - reachM];
  return { nodes, segments, regions: [inOuterGround, inAir] };
}

function receiverAt({ yEdgesM, surfaceM }: Grid, yM: number): Point {
  const iy = cellAt(yEdgesM, yM);
  const riseM = surfaceM[iy + 1]! - surfaceM[iy]!;
  const groundM = surfaceM[iy]! + (riseM * (yM - yEdgesM[iy]!)) / (yEdgesM[iy + 1]! - yEdgesM[iy]!);
  return [yM, groundM + RECEIVER_DEPTH_M];
}

/** Quadrilaterals that follow the ground under the stations, inside one more free region and the air. */
export function designPolygonModel(
  stations: readonly LineStation[],
  scales: DepthScales,
  options: { topography: boolean; layerGrowth: number },
): PolygonModel {
  const offsetsM = stations.map(({ offsetM }) => offsetM);
  const lengthM = offsetsM.at(-1)! - offsetsM[0]!;
  const widthM = Math.max(median(differences(offsetsM)) / COLUMNS_PER_SPACING, lengthM / MAX_CORE_COLUMNS);
  const yEdgesM = columnEdgesM(offsetsM[0]!, lengthM, widthM);
  const firstLayerM = Math.max(scales.leastSkinDepthM / LAYERS_PER_LEAST_SKIN_DEPTH, widthM / MAX_ASPECT_RATIO);
  const depthEdgesM = edgesOf(growingCells(firstLayerM, options.layerGrowth, scales.greatestSkinDepthM, MIN_LAYERS));
  const surfaceM = yEdgesM.map((yM) => (options.topography ? -groundElevationM(stations, yM) : 0));
  const grid: Grid = { yEdgesM, depthEdgesM, surfaceM };

  const reachM = Math.max(
    FRAME_REACH.minM,
    FRAME_REACH.skinDepths * scales.greatestSkinDepthM,
    FRAME_REACH.gridSizes * Math.max(lengthM, depthEdgesM.at(-1)!),
  );
  const frame = frameAround(grid, reachM);
  return {
    nodes: [...gridNodes(grid), ...frame.nodes],
    segments: [...frame.segments, ...gridSegments(grid)],
    regions: [...gridCentres(grid), ...frame.regions],
    neighbours: penalisedPairs(grid),
    receivers: offsetsM.map((yM) => receiverAt(grid, yM)),
  };
}
