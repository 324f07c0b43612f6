/** The curve that a station recorded of its transmitter, and the layers that it can tell of. */
import { layeredImpedance, type LayeredImpedance } from '../layered/impedance';
import { logTopsM } from '../layered/likeliest';
import { median } from '../numerics/statistics';
import { distanceToWireM, wireImpedance } from '../sources/wire';
import { MODES, type Mode, type Station } from '../survey/station';
import { skinDepthM, soundingCurve, type SoundingPoint } from '../tensor/impedance';
import { suitsSource } from '../tensor/quadrant';

/** The mode that has more values. */
export function sourceModeOf(station: Station): Mode {
  const [nXy, nYx] = MODES.map((mode) => soundingCurve(station, mode).length);
  return nXy! >= nYx! ? 'xy' : 'yx';
}

/** `mode` is the one that was recorded. */
export interface SourceCurve {
  station: Station;
  mode: Mode;
  curve: readonly SoundingPoint[];
}

export function sourceCurveOf(station: Station, mode = sourceModeOf(station)): SourceCurve {
  return { station, mode, curve: soundingCurve(station, mode).filter(suitsSource) };
}

export const dipoleAzimuthDeg = (station: Station, mode: Mode): number =>
  station.rotation[0]! + (mode === 'xy' ? 0 : 90);

/** That of a plane wave where the station has no transmitter. */
export function impedanceAt(station: Station, mode: Mode): LayeredImpedance {
  const { transmitter } = station;
  return transmitter ? wireImpedance(transmitter, dipoleAzimuthDeg(station, mode)) : layeredImpedance;
}

/** The first layer is the least skin depth over one of these, or the wire's distance over the other if that is less. */
const FIRST_LAYER = { perSkinDepth: 6, perDistance: 500 };

/** In the near field the geometry decides how deep the fields reach, and not the frequency. This share of the distance is their limit. */
export const DEPTH_PER_DISTANCE = 0.5;

export const sourceDistanceM = ({ transmitter }: Station): number =>
  transmitter ? distanceToWireM(transmitter) : Infinity;

/** The resistivity at the highest frequencies, which are of the far field if any are. */
export const surfaceResistivity = (curve: readonly SoundingPoint[]): number =>
  median(curve.slice(0, Math.ceil(curve.length / 4)).map(({ resistivity }) => resistivity));

/** Down to the distance of the wire, below which the data say nothing. */
export function sourceTopsM(curves: readonly (readonly SoundingPoint[])[], distanceM: number, nLayers: number) {
  const leastSkinDepthM = median(curves.map(([first]) => skinDepthM(first!.resistivity, first!.frequency)));
  const firstM = Math.min(leastSkinDepthM / FIRST_LAYER.perSkinDepth, distanceM / FIRST_LAYER.perDistance);
  return logTopsM(firstM, distanceM, nLayers);
}
