/** Ellipses and arrows as shapes on the ground, so that any map program draws them true. */
import { localProjection, type Geographic } from '../geometry/projection';
import { fromMeshAxes } from '../model/placement';
import { DEG } from '../numerics/angles';
import { range } from '../numerics/arrays';
import type { PhaseTensor } from '../tensor/phase-tensor';
import type { InductionArrow } from '../tensor/tipper';

/** Metres along an azimuth, and to the right of it. */
type Offset = [alongM: number, acrossM: number];

const ELLIPSE_CORNERS = 36;

/** So that an ellipse keeps an area, and with it a colour. */
const MIN_AXIS_RATIO = 0.02;

/** As shares of an arrow's length. */
const HEAD = { length: 0.2, halfWidth: 0.08 };

function onGround(station: Geographic, azimuthDeg: number, offsets: readonly Offset[]): Geographic[] {
  const local = localProjection(station);
  return offsets.map(([alongM, acrossM]) => local.toGeographic(fromMeshAxes(alongM, acrossM, azimuthDeg)));
}

/** A closed ring, anticlockwise. Its axes are as Φmax to Φmin, and the longer is `lengthM`. */
export function ellipseOutline(station: Geographic, tensor: PhaseTensor, lengthM: number): Geographic[] {
  const ratio = Math.abs(Math.tan(tensor.phiMinDeg * DEG) / Math.tan(tensor.phiMaxDeg * DEG));
  const acrossM = (Math.max(MIN_AXIS_RATIO, ratio) * lengthM) / 2;
  const offsets = range(ELLIPSE_CORNERS).map((k): Offset => {
    const angle = (2 * Math.PI * k) / ELLIPSE_CORNERS;
    return [(lengthM / 2) * Math.cos(angle), -acrossM * Math.sin(angle)];
  });
  return onGround(station, tensor.azimuthDeg, [...offsets, offsets[0]!]);
}

/** The shaft, from the station, and then the head. An arrow of length 1 is `unitM` long. */
export function arrowLines(station: Geographic, arrow: InductionArrow, unitM: number): Geographic[][] {
  const lengthM = arrow.length * unitM;
  const tip: Offset = [lengthM, 0];
  const barb = (side: number): Offset => [(1 - HEAD.length) * lengthM, side * HEAD.halfWidth * lengthM];
  const points = onGround(station, arrow.azimuthDeg, [[0, 0], tip, barb(-1), tip, barb(1)]);
  return [points.slice(0, 2), points.slice(2)];
}
