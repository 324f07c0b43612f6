import { cellAt, edgesOf, midpoints } from '../../numerics/cells';
import type { Mesh3D } from '../mesh3d';

export interface MeshPoint {
  xM: number;
  yM: number;
}

/** One column of a 3-D mesh, at its centre. */
export interface Column extends MeshPoint {
  xWidthM: number;
  yWidthM: number;
}

/** A mesh from above. Its columns run y fastest, as a `GridModel`'s do. */
export interface MeshPlan {
  xEdgesM: number[];
  yEdgesM: number[];
  columns: Column[];
  /** The index of the column that holds a point. */
  columnAt(point: MeshPoint): number;
}

export function meshPlan({ xWidthsM, yWidthsM, cornerM }: Mesh3D): MeshPlan {
  const xEdgesM = edgesOf(xWidthsM, cornerM[0]);
  const yEdgesM = edgesOf(yWidthsM, cornerM[1]);
  const yCentresM = midpoints(yEdgesM);
  const columns = midpoints(xEdgesM).flatMap((xM, ix) =>
    yCentresM.map((yM, iy) => ({ xM, yM, xWidthM: xWidthsM[ix]!, yWidthM: yWidthsM[iy]! })),
  );
  const columnAt = ({ xM, yM }: MeshPoint) => cellAt(xEdgesM, xM) * yWidthsM.length + cellAt(yEdgesM, yM);
  return { xEdgesM, yEdgesM, columns, columnAt };
}
