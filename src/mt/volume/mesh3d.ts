import { greatest } from 'd3-array';
import { DataError } from '../data-error';
import { asMapPoint, typicalSpacingM } from '../geometry/map-points';
import { growingCells, roundCellSize, type DepthScales } from '../inversion/mesh-sizing';
import { groupBy, range, repeated } from '../numerics/arrays';
import { clamp, roundToTenth, significant } from '../numerics/rounding';
import { maximum, minimum, sum } from '../numerics/statistics';
import { namesOf } from '../survey/station';
import type { SurveyedStation } from './array-data';

/** x lies `rotationDeg` east of north, y 90° further. `cornerM` is the least x and y, from the survey's centre. */
export interface Mesh3D {
  xWidthsM: number[];
  yWidthsM: number[];
  heightsM: number[];
  cornerM: [number, number];
  rotationDeg: number;
}

export interface Mesh3DOptions {
  rotationDeg: number;
  cellSizeM?: number;
  firstLayerM?: number;
  layerGrowth: number;
  paddingGrowth: number;
}

export interface Mesh3DDesign {
  mesh: Mesh3D;
  /** The width of the cells under the stations. */
  cellM: number;
  /** As given, but moved off any cell edge. */
  stations: SurveyedStation[];
  /** The names of the stations that share a cell with another. */
  sharingCells: string[];
}

// The proportions below are rules of thumb, coarser than in 2-D because memory grows with the cube of the cell count.

const CELLS_PER_SPACING = 2;

/** The default cells are made wider rather than more than this across the survey. */
const MAX_DEFAULT_CORE_CELLS = 80;

/** A `cellSizeM` that needs more cells than this across the survey is taken for a mistake. */
const MAX_CORE_CELLS = 1000;

/** Core cells beyond the outermost stations, before the padding starts. */
const MARGIN_CELLS = 2;

/** The default first layer is the least skin depth over this. */
const LAYERS_PER_LEAST_SKIN_DEPTH = 20;

/** How far the mesh reaches, in the greatest skin depths, and in how few cells. */
const SIDE_PADDING = { skinDepths: 2, minCells: 4 };
const DEPTH = { skinDepths: 4, minCells: 6 };

/** How many positions of the core, within one cell, are tried to keep the stations clear of the edges. */
const TRIAL_SHIFTS = 40;

/** The least distance from a station to a cell edge, as a fraction of the cell. */
const EDGE_CLEARANCE = 0.02;

interface AxisDesign {
  widthsM: number[];
  startM: number;
  /** For each station, its position once it is off any edge, and the core cell that it is in. */
  positionsM: number[];
  cells: number[];
}

/** How far through its cell a position lies, from 0 to 1. */
const fractionOfCell = (positionM: number, startM: number, cellM: number): number => ((positionM - startM) / cellM) % 1;

/** Where the core should start for the stations to be furthest from its cell edges. */
function bestCoreStartM(positionsM: readonly number[], cellM: number): number {
  const firstM = minimum(positionsM);
  const startsM = range(TRIAL_SHIFTS).map((k) => roundToTenth(firstM - (MARGIN_CELLS + k / TRIAL_SHIFTS) * cellM));
  function leastClearance(startM: number): number {
    return minimum(positionsM.map((positionM) => 0.5 - Math.abs(fractionOfCell(positionM, startM, cellM) - 0.5)));
  }
  return greatest(startsM, leastClearance)!;
}

function designAxis(positionsM: readonly number[], cellM: number, paddingM: readonly number[]): AxisDesign {
  const coreStartM = bestCoreStartM(positionsM, cellM);
  const nCoreCells = Math.ceil((maximum(positionsM) - coreStartM) / cellM) + MARGIN_CELLS;
  if (nCoreCells > MAX_CORE_CELLS) {
    throw new DataError(
      `Cells of ${cellM} m would need ${nCoreCells} across the survey; the limit is ${MAX_CORE_CELLS}.`,
      'Raise cellSizeM.',
    );
  }
  function movedOffEdge(positionM: number): number {
    const fraction = fractionOfCell(positionM, coreStartM, cellM);
    const clearFraction = clamp(fraction, EDGE_CLEARANCE, 1 - EDGE_CLEARANCE);
    return positionM + (clearFraction - fraction) * cellM;
  }
  return {
    widthsM: [...paddingM.toReversed(), ...repeated(cellM, nCoreCells), ...paddingM],
    startM: coreStartM - sum(paddingM),
    positionsM: positionsM.map(movedOffEdge),
    cells: positionsM.map((positionM) => Math.floor((positionM - coreStartM) / cellM)),
  };
}

function defaultCellSizeM(stations: readonly SurveyedStation[], spanM: number, scales: DepthScales): number {
  const points = stations.map(asMapPoint);
  const spacingM = typicalSpacingM(points) ?? scales.leastSkinDepthM;
  return significant(Math.max(spacingM / CELLS_PER_SPACING, spanM / MAX_DEFAULT_CORE_CELLS), 2);
}

/** A core of square cells under the stations, with padding and layers sized by the data's skin depths. */
export function designMesh3D(
  stations: readonly SurveyedStation[],
  scales: DepthScales,
  options: Mesh3DOptions,
): Mesh3DDesign {
  const { paddingGrowth, layerGrowth, rotationDeg } = options;
  const xsM = stations.map(({ xM }) => xM);
  const ysM = stations.map(({ yM }) => yM);
  const spanM = Math.max(maximum(xsM) - minimum(xsM), maximum(ysM) - minimum(ysM));
  const cellM = roundCellSize(options.cellSizeM ?? defaultCellSizeM(stations, spanM, scales));

  const reachM = SIDE_PADDING.skinDepths * Math.max(scales.greatestSkinDepthM, spanM / 2);
  const paddingM = growingCells(cellM * paddingGrowth, paddingGrowth, reachM, SIDE_PADDING.minCells);
  const x = designAxis(xsM, cellM, paddingM);
  const y = designAxis(ysM, cellM, paddingM);

  const firstLayerM = options.firstLayerM ?? scales.leastSkinDepthM / LAYERS_PER_LEAST_SKIN_DEPTH;
  const heightsM = growingCells(firstLayerM, layerGrowth, DEPTH.skinDepths * scales.greatestSkinDepthM, DEPTH.minCells);

  const stationsByCell = groupBy(stations, (_, i) => `${x.cells[i]} ${y.cells[i]}`);
  const crowded = [...stationsByCell.values()].filter((inCell) => inCell.length > 1);
  return {
    mesh: { xWidthsM: x.widthsM, yWidthsM: y.widthsM, heightsM, cornerM: [x.startM, y.startM], rotationDeg },
    cellM,
    stations: stations.map((station, i) => ({ ...station, xM: x.positionsM[i]!, yM: y.positionsM[i]! })),
    sharingCells: namesOf(crowded.flat()),
  };
}

/** ModEM adds this many layers of air above the mesh. */
const AIR_LAYERS = 10;

/** A field has three components at each node, each a complex number in double precision. */
const BYTES_PER_NODE = 3 * 16;

/** About how many fields the iterative solver works with. */
const SOLVER_FIELDS = 30;

/** Three copies of both polarisations' solutions. */
const FIELDS_PER_PERIOD = 6;

/** An allowance for everything that does not grow with the mesh. */
const BASE_BYTES = 10e6;

/** An estimate of what serial ModEM holds during an NLCG inversion. */
export function modemMemoryBytes({ xWidthsM, yWidthsM, heightsM }: Mesh3D, nPeriods: number): number {
  const nNodes = (xWidthsM.length + 1) * (yWidthsM.length + 1) * (heightsM.length + AIR_LAYERS + 1);
  const nFields = SOLVER_FIELDS + FIELDS_PER_PERIOD * nPeriods;
  return BASE_BYTES + BYTES_PER_NODE * nNodes * nFields;
}
