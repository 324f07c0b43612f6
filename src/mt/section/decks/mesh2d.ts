import { growingCells, roundCellSize, type DepthScales } from '../../inversion/mesh-sizing';
import { range, repeated } from '../../numerics/arrays';
import { differences, edgesOf, midpoints } from '../../numerics/cells';
import { clamp } from '../../numerics/rounding';
import { extent, maximum, mean, median, sum } from '../../numerics/statistics';
import { groundElevationM, type LineStation } from '../data/line-data';

/** A 2-D mesh whose cells are grouped into bricks, each with one resistivity. */
export interface Mesh2D {
  leftM: number;
  widthsM: number[];
  heightsM: number[];
  /** For each layer of bricks, its number of cell rows and each brick's number of cell columns. */
  layers: { rows: number; bricks: number[] }[];
  /** For each cell column, how many rows at the top are air. */
  airRows: number[];
}

export interface Mesh2DOptions {
  /** Even. */
  cellsPerSpacing: number;
  firstLayerM?: number;
  layerGrowth: number;
  maxDepthM?: number;
  topography: boolean;
}

// The proportions below are rules of thumb: cells well under a skin depth where the fields change fast, boundaries
// where they have died away, and as few cells between as will do.

/** A brick is two cells wide, so that a station can be the node in the middle of one. */
const CELLS_PER_BRICK = 2;

/** However long a gap between stations is, it gets no more bricks than this many times `cellsPerSpacing`. */
const MAX_GAP_BRICKS_PER_CELL = 5;

/** The default first layer is the least skin depth over this. */
const LAYERS_PER_LEAST_SKIN_DEPTH = 8;
const MIN_LAYERS = 4;

/** How far the mesh reaches sideways and down, in the greatest skin depths. */
const PADDING_SKIN_DEPTHS = 3;

/** The first padding cell is this many times its neighbour inside. */
const PADDING_FIRST_STEP = 1.5;
const SIDE_PADDING = { evenCells: 2, growth: 2.2, minGrowingCells: 6 };
const BOTTOM_PADDING = { growth: 1.8, minCells: 3 };

/** Rows through the relief are made thicker rather than more than this, since each adds a row of parameters. */
const MAX_TOPOGRAPHY_ROWS = 25;

/** `count` nearly equal widths, in whole centimetres, that add up to the gap. */
function divideGap(gapM: number, count: number): number[] {
  const edgesCm = range(count + 1).map((k) => Math.round((100 * gapM * k) / count));
  return differences(edgesCm).map((widthCm) => widthCm / 100);
}

/** The cells between the first station and the last. Each gap gets an even number, to keep stations in mid-brick. */
function coreColumns(offsetsM: readonly number[], cellsPerSpacing: number): { widthsM: number[]; usualWidthM: number } {
  const gapsM = differences(offsetsM);
  // Where stations come in clusters the median gap is tiny, so half the mean gap is the least that counts.
  const usualWidthM = Math.max(median(gapsM), mean(gapsM) / 2) / cellsPerSpacing;
  const maxBricks = MAX_GAP_BRICKS_PER_CELL * cellsPerSpacing;
  const widthsM = gapsM.flatMap((gapM) => {
    const nBricks = clamp(Math.round(gapM / usualWidthM / CELLS_PER_BRICK), 1, maxBricks);
    return divideGap(gapM, CELLS_PER_BRICK * nBricks);
  });
  return { widthsM, usualWidthM };
}

interface Columns {
  leftM: number;
  widthsM: number[];
  /** Each brick's number of cell columns. */
  bricks: number[];
}

function designColumns(offsetsM: readonly number[], scales: DepthScales, cellsPerSpacing: number): Columns {
  const core = coreColumns(offsetsM, cellsPerSpacing);
  const lengthM = offsetsM.at(-1)! - offsetsM[0]!;
  const reachM = PADDING_SKIN_DEPTHS * Math.max(scales.greatestSkinDepthM, lengthM / 2);
  const sideM = [
    ...repeated(roundCellSize(core.usualWidthM), SIDE_PADDING.evenCells),
    ...growingCells(PADDING_FIRST_STEP * core.usualWidthM, SIDE_PADDING.growth, reachM, SIDE_PADDING.minGrowingCells),
  ];

  // Outwards from an end station: one cell that completes its brick, two ordinary bricks, and one brick of all the rest.
  const outermostCells = sideM.length - 1 - 2 * CELLS_PER_BRICK;
  const sideBricks = [CELLS_PER_BRICK, CELLS_PER_BRICK, outermostCells];
  const coreBricks = repeated(CELLS_PER_BRICK, core.widthsM.length / CELLS_PER_BRICK + 1);
  return {
    leftM: offsetsM[0]! - sum(sideM),
    widthsM: [...sideM.toReversed(), ...core.widthsM, ...sideM],
    bricks: [...sideBricks.toReversed(), ...coreBricks, ...sideBricks],
  };
}

/** Rows of one height from the highest ground to the lowest, and how many of them are air in each cell column. */
function designTopography(
  stations: readonly LineStation[],
  { leftM, widthsM, bricks }: Columns,
  firstLayerM: number,
): { heightsM: number[]; airRows: number[] } {
  const nodesM = edgesOf(widthsM, leftM);
  const middleNodes = midpoints(edgesOf(bricks)).map(Math.floor);
  const elevationsM = middleNodes.map((node) => groundElevationM(stations, nodesM[node]!));
  const [lowestM, highestM] = extent(elevationsM);
  const rowHeightM = roundCellSize(Math.max(firstLayerM, (highestM - lowestM) / MAX_TOPOGRAPHY_ROWS));
  const airRows = bricks.flatMap((nColumns, brick) => {
    const nRows = Math.round((highestM - elevationsM[brick]!) / rowHeightM);
    return repeated(nRows, nColumns);
  });
  return { heightsM: repeated(rowHeightM, maximum(airRows)), airRows };
}

/** A mesh with a node at every station, sized by the data's skin depths. */
export function designMesh2D(stations: readonly LineStation[], scales: DepthScales, options: Mesh2DOptions): Mesh2D {
  const offsetsM = stations.map(({ offsetM }) => offsetM);
  const columns = designColumns(offsetsM, scales, options.cellsPerSpacing);
  const { leftM, widthsM, bricks } = columns;

  const firstLayerM = options.firstLayerM ?? scales.leastSkinDepthM / LAYERS_PER_LEAST_SKIN_DEPTH;
  const relief = options.topography
    ? designTopography(stations, columns, firstLayerM)
    : { heightsM: [], airRows: repeated(0, widthsM.length) };
  const maxDepthM = options.maxDepthM ?? scales.greatestSkinDepthM;
  const innerM = [...relief.heightsM, ...growingCells(firstLayerM, options.layerGrowth, maxDepthM, MIN_LAYERS)];
  const bottomM = growingCells(
    PADDING_FIRST_STEP * innerM.at(-1)!,
    BOTTOM_PADDING.growth,
    PADDING_SKIN_DEPTHS * scales.greatestSkinDepthM,
    BOTTOM_PADDING.minCells,
  );

  // Each inner row is a layer of bricks, and the padding below is one more.
  const layers = [...innerM.map(() => ({ rows: 1, bricks })), { rows: bottomM.length, bricks }];
  return { leftM, widthsM, heightsM: [...innerM, ...bottomM], layers, airRows: relief.airRows };
}

/** For each cell, row by row, the number of its brick among the bricks that are not all air; null for air. */
export function brickOfCells({ layers, airRows }: Mesh2D): { cells: (number | null)[]; nBricks: number } {
  const cells: (number | null)[] = [];
  let nBricks = 0;
  let topRow = 0;
  for (const layer of layers) {
    const endRow = topRow + layer.rows;
    const brickOfColumn: (number | null)[] = [];
    for (const nColumns of layer.bricks) {
      const firstColumn = brickOfColumn.length;
      const hasGround = airRows.slice(firstColumn, firstColumn + nColumns).some((nAir) => nAir < endRow);
      brickOfColumn.push(...repeated(hasGround ? nBricks : null, nColumns));
      if (hasGround) nBricks++;
    }
    for (let row = topRow; row < endRow; row++) {
      for (const [column, brick] of brickOfColumn.entries()) cells.push(row < airRows[column]! ? null : brick);
    }
    topRow = endRow;
  }
  return { cells, nBricks };
}
