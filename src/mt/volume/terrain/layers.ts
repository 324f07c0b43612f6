/** The layers of a mesh with relief: thin at each level where stations stand, and thicker away from those. */
import { least } from 'd3-array';
import { roundCellSize } from '../../inversion/mesh-sizing';
import { roundToTenth } from '../../numerics/rounding';
import { extent, minimum } from '../../numerics/statistics';

export interface Layering {
  /** The elevations at which layers are thinnest. An edge lies exactly at the first. */
  levelsM: readonly number[];
  /** The mesh reaches at least from one to the other. */
  highestM: number;
  lowestM: number;
  thinnestM: number;
  growth: number;
}

/** The edges after the first level, upward (`direction` 1) or downward (−1), until `endM` is passed. */
function edgesFromFirstLevel({ levelsM, thinnestM, growth }: Layering, direction: 1 | -1, endM: number): number[] {
  function thicknessAt(edgeM: number): number {
    const allowedM = levelsM.map((levelM) => {
      const grownM = thinnestM + (growth - 1) * Math.abs(levelM - edgeM);
      // On the way towards a level, a layer is sized by its far side.
      return direction * (levelM - edgeM) > 0 ? grownM / growth : grownM;
    });
    return roundCellSize(Math.max(thinnestM, minimum(allowedM)));
  }
  const edgesM: number[] = [];
  let edgeM = roundToTenth(levelsM[0]!);
  while (direction * (endM - edgeM) > 0) {
    edgeM = roundToTenth(edgeM + direction * thicknessAt(edgeM));
    edgesM.push(edgeM);
  }
  return edgesM;
}

/** The elevations of the layers' edges, from the top down. */
export function layerEdgesM(layering: Layering): number[] {
  const above = edgesFromFirstLevel(layering, 1, layering.highestM);
  const below = edgesFromFirstLevel(layering, -1, layering.lowestM);
  return [...above.toReversed(), roundToTenth(layering.levelsM[0]!), ...below];
}

/** Unless the user sets their thickness, layers are made thicker rather than more than this many between the levels. */
const MAX_RELIEF_LAYERS = 40;

/** Each trial's layers are this many times as thick as the last one's. */
const COARSENING = 1.1;

/** The least thickness, from `thinnestM` up, that keeps the number of layers within bounds. */
export function affordableThicknessM(layering: Layering): number {
  const [lowestM, highestM] = extent(layering.levelsM);
  let { thinnestM } = layering;
  while (layerEdgesM({ ...layering, lowestM, highestM, thinnestM }).length - 1 > MAX_RELIEF_LAYERS) {
    thinnestM *= COARSENING;
  }
  return roundCellSize(thinnestM);
}

export function nearestEdgeM(edgesM: readonly number[], elevationM: number): number {
  return least(edgesM, (edgeM) => Math.abs(edgeM - elevationM))!;
}
