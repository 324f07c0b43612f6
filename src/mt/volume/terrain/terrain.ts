/** Air, sea and ground in a 3-D mesh. */
import { roundCellSize, type DepthScales } from '../../inversion/mesh-sizing';
import { differences } from '../../numerics/cells';
import { roundToTenth } from '../../numerics/rounding';
import { maximum, minimum } from '../../numerics/statistics';
import { affordableThicknessM, layerEdgesM, nearestEdgeM } from './layers';

export interface Sea {
  levelM: number;
  resistivity: number;
}

/** A station on the sea floor is deeper than this. Less may be the error of a receiver on a coast. */
export const MIN_SEA_FLOOR_M = 30;

export interface Terrain {
  /** The elevations of the layers' edges, from the top down. */
  edgesM: number[];
  /** For each column, its first layer of ground. */
  groundLayers: number[];
  /** Null where no ground lies below it. */
  sea: Sea | null;
}

export type Material = 'air' | 'sea' | 'ground';

export function materialOf({ edgesM, groundLayers, sea }: Terrain, column: number, layer: number): Material {
  if (layer >= groundLayers[column]!) return 'ground';
  return sea && edgesM[layer]! <= sea.levelM ? 'sea' : 'air';
}

export const heightsOf = ({ edgesM }: Terrain): number[] => differences(edgesM).map((stepM) => roundToTenth(-stepM));

export interface TerrainOptions {
  sea: Sea | null;
  /** The thickness that the data ask for at the surface, and whether it may be raised to save layers. */
  firstLayerM: number;
  mayCoarsen: boolean;
  layerGrowth: number;
  /** How far the mesh reaches below the lowest ground. */
  depthM: number;
}

/** The share by which the magnetic field may be wrong at a station on the sea floor. */
const SEA_FLOOR_ERROR = 0.01;

/**
 * ModEM interpolates the magnetic field between the cells above and below a station, and in sea water that field
 * changes fast. With a layer of thickness h under the floor the error is at most h |Z| / 2ρ, for water of resistivity ρ.
 */
function seaFloorLayerM(sea: Sea, { resistivity, leastSkinDepthM }: DepthScales): number {
  const impedanceOhm = (Math.SQRT2 * resistivity) / leastSkinDepthM;
  return roundCellSize((2 * SEA_FLOOR_ERROR * sea.resistivity) / impedanceOhm);
}

/** Splits a thin layer off the top of each one that lies under a station on the sea floor. */
function withThinFloors(edgesM: readonly number[], floorsM: readonly number[], thinM: number): number[] {
  return edgesM.flatMap((edgeM, i) => {
    const isSplit = floorsM.includes(edgeM) && edgeM - edgesM[i + 1]! > 2 * thinM;
    return isSplit ? [edgeM, roundToTenth(edgeM - thinM)] : [edgeM];
  });
}

/** Far from the stations' levels one layer may span the whole depth. ModEM misreads masks that change in the last one. */
const MIN_GROUND_LAYERS = 4;

function withGroundLayers(edgesM: readonly number[], lowestGroundM: number, growth: number): number[] {
  const extendedM = [...edgesM];
  while (extendedM.filter((edgeM) => edgeM < lowestGroundM).length <= MIN_GROUND_LAYERS) {
    const lastHeightM = extendedM.at(-2)! - extendedM.at(-1)!;
    extendedM.push(roundToTenth(extendedM.at(-1)! - roundCellSize(growth * lastHeightM)));
  }
  return extendedM;
}

/** Layers for a ground of given elevations, one a column, with each column's ground at the edge nearest to it. */
export function designTerrain(
  elevationsM: readonly number[],
  stationColumns: readonly number[],
  scales: DepthScales,
  options: TerrainOptions,
): Terrain {
  const isWet = options.sea !== null && minimum(elevationsM) < options.sea.levelM;
  const sea = isWet ? { ...options.sea!, levelM: roundToTenth(options.sea!.levelM) } : null;
  const stationLevelsM = stationColumns.map((column) => elevationsM[column]!).sort((a, b) => b - a);
  const seaLevelsM = sea ? [sea.levelM] : [];
  const wanted = {
    levelsM: [...seaLevelsM, ...stationLevelsM],
    highestM: maximum(elevationsM),
    lowestM: minimum(elevationsM) - options.depthM,
    thinnestM: options.firstLayerM,
    growth: options.layerGrowth,
  };
  const layering = options.mayCoarsen ? { ...wanted, thinnestM: affordableThicknessM(wanted) } : wanted;
  const allEdgesM = withGroundLayers(layerEdgesM(layering), minimum(elevationsM), options.layerGrowth);

  const groundM = elevationsM.map((elevationM) => nearestEdgeM(allEdgesM, elevationM));
  const topM = maximum([...groundM, ...seaLevelsM]);
  let edgesM = allEdgesM.filter((edgeM) => edgeM <= topM);
  if (sea) {
    const floorsM = stationColumns.map((column) => groundM[column]!).filter((floorM) => floorM < sea.levelM);
    edgesM = withThinFloors(edgesM, floorsM, seaFloorLayerM(sea, scales));
  }
  return { edgesM, groundLayers: groundM.map((edgeM) => edgesM.indexOf(edgeM)), sea };
}
