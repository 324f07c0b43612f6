/** A model's cells as shapes that share their corners, which is how programs for 3-D viewing take them. */
import type { GroundCell } from '../model/grid';

export type Point3D = [x: number, y: number, z: number];

/** Indices among a model's edges. */
export type Corner = Pick<GroundCell, 'ix' | 'iy' | 'iz'>;

/** The steps from a cell to its corners, as [ix, iy, iz] and in VTK's order. */
const CORNER_STEPS = {
  line: [
    [0, 0, 0],
    [0, 0, 1],
  ],
  face: [
    [0, 0, 1],
    [0, 1, 1],
    [0, 1, 0],
    [0, 0, 0],
  ],
  // The base and then the top, each anticlockwise from above with y to the east and x to the north.
  box: [1, 0].flatMap((iz) => [
    [0, 0, iz],
    [0, 1, iz],
    [1, 1, iz],
    [1, 0, iz],
  ]),
};

export type CellShape = keyof typeof CORNER_STEPS;

export interface CellShapes {
  shape: CellShape;
  points: Point3D[];
  /** For each cell, its corners among the points. */
  corners: number[][];
}

export function cellShapes(cells: readonly Corner[], shape: CellShape, pointAt: (at: Corner) => Point3D): CellShapes {
  const points: Point3D[] = [];
  const indices = new Map<string, number>();
  function indexOf(corner: Corner): number {
    const key = `${corner.ix} ${corner.iy} ${corner.iz}`;
    if (!indices.has(key)) {
      indices.set(key, points.length);
      points.push(pointAt(corner));
    }
    return indices.get(key)!;
  }
  const corners = cells.map(({ ix, iy, iz }) =>
    CORNER_STEPS[shape].map(([dx, dy, dz]) => indexOf({ ix: ix + dx!, iy: iy + dy!, iz: iz + dz! })),
  );
  return { shape, points, corners };
}
