/** The surface on which a volume has one value, by marching cubes (Lorensen and Cline 1987) between its cells' centres. */
import { triTable } from 'three/addons/objects/MarchingCubes.js';
import type { Volume } from './volume';

/** A cube's corners as steps in x, y and z, and its edges as pairs of those, in the order of the table. */
const CORNERS = [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0], [0, 0, 1], [1, 0, 1], [1, 1, 1], [0, 1, 1]] as const; // prettier-ignore
const EDGES = [[0, 1], [1, 2], [2, 3], [3, 0], [4, 5], [5, 6], [6, 7], [7, 4], [0, 4], [1, 5], [2, 6], [3, 7]] as const; // prettier-ignore

const TRIANGLES = triTable as unknown as Int32Array;
const ENTRIES_PER_CASE = 16;
const ALL_BELOW = 0xff;

/** The values, with NaN where the data see nothing too. */
export function seenValues(volume: Volume): Float32Array {
  const { zsM, view } = volume;
  const values = volume.values.slice();
  for (const [column, { groundM }] of view.columns.entries()) {
    for (let iz = 0; iz < zsM.length; iz++) {
      if (!volume.isSeen(column, zsM[iz]! - groundM)) values[iz * view.columns.length + column] = NaN;
    }
  }
  return values;
}

/** Gives x, y and z of each corner of each triangle. It is open where it meets a NaN, or the volume's side. */
export function isosurface(
  { xsM, ysM, zsM }: Pick<Volume, 'xsM' | 'ysM' | 'zsM'>,
  values: Float32Array,
  level: number,
): number[] {
  const [nx, ny, nz] = [xsM.length, ysM.length, zsM.length];
  const offsets = Int32Array.from(CORNERS, ([x, y, z]) => (z * nx + x) * ny + y);
  const points: number[] = [];

  function addPoint(edge: number, ix: number, iy: number, iz: number, cell: number): void {
    const [from, to] = EDGES[edge]!;
    const start = values[cell + offsets[from]!]!;
    const share = (level - start) / (values[cell + offsets[to]!]! - start);
    const between = (centresM: number[], index: number, axis: number) =>
      (1 - share) * centresM[index + CORNERS[from][axis]!]! + share * centresM[index + CORNERS[to][axis]!]!;
    points.push(between(xsM, ix, 0), between(ysM, iy, 1), between(zsM, iz, 2));
  }

  /** A bit for each corner that is below the level. It is 0 where one has no value. */
  function caseOf(cell: number): number {
    let below = 0;
    for (let corner = 0; corner < offsets.length; corner++) {
      const value = values[cell + offsets[corner]!]!;
      if (value < level) below |= 1 << corner;
      else if (Number.isNaN(value)) return 0;
    }
    return below;
  }

  for (let iz = 0; iz < nz - 1; iz++) {
    for (let ix = 0; ix < nx - 1; ix++) {
      for (let iy = 0; iy < ny - 1; iy++) {
        const cell = (iz * nx + ix) * ny + iy;
        const below = caseOf(cell);
        if (below === 0 || below === ALL_BELOW) continue;
        for (let entry = ENTRIES_PER_CASE * below; TRIANGLES[entry] !== -1; entry++)
          addPoint(TRIANGLES[entry]!, ix, iy, iz, cell);
      }
    }
  }
  return points;
}
