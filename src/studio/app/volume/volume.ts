/** A 3-D model in the page: its cells, and where they lie on the map. */
import type { MapPoint } from '../../../mt/geometry/map-points';
import { isSeenAt } from '../../../mt/interpretation/coverage';
import { cellAt, midpoints } from '../../../mt/numerics/cells';
import type { VolumeView } from '../../server/runs/volume-view';

export interface Spot {
  xM: number;
  yM: number;
}

export class Volume {
  /** The cells' centres. */
  readonly xsM: number[];
  readonly ysM: number[];
  readonly zsM: number[];

  /** `values` are log10 resistivity by layer and then by column, with NaN for air and sea. */
  constructor(
    readonly view: VolumeView,
    readonly values: Float32Array,
  ) {
    this.xsM = midpoints(view.xEdgesM);
    this.ysM = midpoints(view.yEdgesM);
    this.zsM = midpoints(view.zEdgesM);
  }

  toMap({ xM, yM }: Spot): MapPoint {
    const { origin, perX, perY } = this.view;
    return {
      eastM: origin.eastM + xM * perX.eastM + yM * perY.eastM,
      northM: origin.northM + xM * perX.northM + yM * perY.northM,
    };
  }

  /** The mesh's axes are at right angles. */
  fromMap({ eastM, northM }: MapPoint): Spot {
    const { origin } = this.view;
    const along = (axis: MapPoint) =>
      ((eastM - origin.eastM) * axis.eastM + (northM - origin.northM) * axis.northM) /
      (axis.eastM ** 2 + axis.northM ** 2);
    return { xM: along(this.view.perX), yM: along(this.view.perY) };
  }

  get corners(): MapPoint[] {
    const { xEdgesM, yEdgesM } = this.view;
    return [xEdgesM[0]!, xEdgesM.at(-1)!].flatMap((xM) =>
      [yEdgesM[0]!, yEdgesM.at(-1)!].map((yM) => this.toMap({ xM, yM })),
    );
  }

  /** −1 outside the model. */
  columnAt({ xM, yM }: Spot): number {
    const { xEdgesM, yEdgesM } = this.view;
    const isInside = xM >= xEdgesM[0]! && xM <= xEdgesM.at(-1)! && yM >= yEdgesM[0]! && yM <= yEdgesM.at(-1)!;
    return isInside ? cellAt(xEdgesM, xM) * this.ysM.length + cellAt(yEdgesM, yM) : -1;
  }

  /** The z of the ground. Outside the model it is that of the top. */
  groundAt(spot: Spot): number {
    return this.view.columns[this.columnAt(spot)]?.groundM ?? 0;
  }

  /** At a depth below a column's own ground. NaN below the model. */
  valueUnder(column: number, depthM: number): number {
    const { columns, zEdgesM } = this.view;
    const zM = columns[column]!.groundM + depthM;
    return zM > zEdgesM.at(-1)! ? NaN : this.values[cellAt(zEdgesM, zM) * columns.length + column]!;
  }

  isSeen(column: number, depthM: number): boolean {
    return isSeenAt(this.view.columns[column]!, depthM);
  }
}
