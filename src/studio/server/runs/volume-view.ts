/** The part of a 3-D model under and around its stations, for the page to slice by itself. */
import type { MapPoint } from '../../../mt/geometry/map-points';
import { sightOf } from '../../../mt/interpretation/coverage';
import { resolvedBox } from '../../../mt/interpretation/resolved-region';
import { gridShape, groundDepthM, type Edges, type Grid } from '../../../mt/model/grid';
import type { HoleTrace, Inversion, ModelStation } from '../../../mt/model/inversion';
import { gridOf } from '../../../mt/model/model';
import { modelLayout } from '../../../mt/model/model-survey';
import { range } from '../../../mt/numerics/arrays';
import { cellAt, midpoints } from '../../../mt/numerics/cells';
import { maximum } from '../../../mt/numerics/statistics';
import { usualLines, type Route } from '../../../mt/views/cut';
import { usualDepthsM } from '../../../mt/views/slices';
import { meshToLayout, meshVolume } from '../../../mt/views/volume';

/** Its cells' values come apart from it, as numbers in binary. */
export interface VolumeView extends Edges {
  /** Where the mesh's origin lies about the stations' centre, and a metre along each of its axes. */
  origin: MapPoint;
  perX: MapPoint;
  perY: MapPoint;
  /** By column, x before y: its ground's z, and the depths between which the data see it. */
  columns: { groundM: number; fromDepthM: number; toDepthM: number }[];
  stations: Pick<ModelStation, 'name' | 'xM' | 'yM'>[];
  holes: HoleTrace[];
  /** Below the ground: of the first slice to show, and of the deepest. */
  usualDepthM: number;
  maxDepthM: number;
  /** Null for a model that no line through its centre crosses. */
  usualLine: Route | null;
}

/** In depths of investigation. */
const DEPTH_SHOWN = 1.4;

const METRES_PER_AXIS = 1000;

function cropped(inversion: Inversion): Grid {
  const grid = gridOf(inversion.model);
  const { nx, ny } = gridShape(grid);
  const box = resolvedBox(inversion);
  const cellsIn = (edgesM: readonly number[], [fromM, toM]: readonly [number, number]) =>
    range(cellAt(edgesM, fromM), cellAt(edgesM, toM) + 1);
  const [ixs, iys] = [cellsIn(grid.xEdgesM, box.xM), cellsIn(grid.yEdgesM, box.yM)];
  const lowestGroundM = maximum(ixs.flatMap((ix) => iys.map((iy) => groundDepthM(grid, ix, iy))));
  const izs = cellsIn(grid.zEdgesM, [grid.zEdgesM[0]!, lowestGroundM + DEPTH_SHOWN * box.depthM]);

  const values = new Float64Array(izs.length * ixs.length * iys.length);
  for (const iz of izs) {
    for (const [row, ix] of ixs.entries()) {
      const start = (iz * nx + ix) * ny + iys[0]!;
      values.set(grid.values.subarray(start, start + iys.length), (iz * ixs.length + row) * iys.length);
    }
  }
  const edgesOf = (edgesM: readonly number[], cells: number[]) => edgesM.slice(cells[0], cells.at(-1)! + 2);
  return {
    xEdgesM: edgesOf(grid.xEdgesM, ixs),
    yEdgesM: edgesOf(grid.yEdgesM, iys),
    zEdgesM: edgesOf(grid.zEdgesM, izs),
    values,
  };
}

/** log10 resistivity by z, x and y, with NaN for air and sea. */
export const volumeValues = (inversion: Inversion): Float32Array<ArrayBuffer> =>
  Float32Array.from(cropped(inversion).values);

export function volumeView(inversion: Inversion): VolumeView {
  const grid = cropped(inversion);
  const { xEdgesM, yEdgesM, zEdgesM } = grid;
  const layout = modelLayout(inversion);
  const toLayout = meshToLayout(inversion, layout);
  const origin = toLayout(0, 0);
  const perMetreTo = ({ eastM, northM }: MapPoint): MapPoint => ({
    eastM: (eastM - origin.eastM) / METRES_PER_AXIS,
    northM: (northM - origin.northM) / METRES_PER_AXIS,
  });
  const { depthM } = resolvedBox(inversion);
  const sightAt = inversion.stations.length > 0 ? sightOf(inversion) : () => ({ fromDepthM: 0, toDepthM: depthM });
  const columns = midpoints(xEdgesM).flatMap((xM, ix) =>
    midpoints(yEdgesM).map((yM, iy) => ({ groundM: groundDepthM(grid, ix, iy), ...sightAt({ xM, yM, iy }) })),
  );
  const slicesM = usualDepthsM(inversion, layout);
  return {
    xEdgesM,
    yEdgesM,
    zEdgesM,
    origin,
    perX: perMetreTo(toLayout(METRES_PER_AXIS, 0)),
    perY: perMetreTo(toLayout(0, METRES_PER_AXIS)),
    columns,
    stations: inversion.stations.map(({ name, xM, yM }) => ({ name, xM, yM })),
    holes: inversion.holes ?? [],
    usualDepthM: slicesM[Math.floor(slicesM.length * (2 / 3))]!,
    maxDepthM: Math.min(DEPTH_SHOWN * depthM, zEdgesM.at(-1)! - maximum(columns.map(({ groundM }) => groundM))),
    usualLine: usualLines(meshVolume(inversion, layout))[0] ?? null,
  };
}
