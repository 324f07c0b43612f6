/** A layered earth's response as people read it, and its misfit to stations. */
import { DEG } from '../numerics/angles';
import { range } from '../numerics/arrays';
import { argDeg } from '../numerics/complex';
import { rms } from '../numerics/statistics';
import type { Survey } from '../survey/station';
import { apparentResistivity, averageCurve, type SoundingPoint } from '../tensor/impedance';
import { layeredImpedance } from './impedance';
import { flooredError } from './occam1d';

/** In ohm·m and metres, from the top. The last resistivity is the half-space's, which has no thickness. */
interface Layers {
  resistivities: readonly number[];
  thicknessesM: readonly number[];
}

/** Six a decade, from 10 kHz to 0.001 Hz. */
export const BROADBAND_FREQUENCIES: readonly number[] = range(43).map((k) => 10 ** (4 - k / 6));

export function responseAt(earth: Layers, frequency: number) {
  const z = layeredImpedance(earth, frequency);
  const [zRe, zIm] = z;
  return { frequency, resistivity: apparentResistivity(z, frequency), phaseDeg: argDeg(z), zRe, zIm };
}

/** Of ln|Z| and of the phase in radians, which share one error. */
function residualsAt(earth: Layers, observed: SoundingPoint, errorFloor: number): number[] {
  const predicted = responseAt(earth, observed.frequency);
  const error = flooredError(observed, errorFloor);
  const amplitude = Math.log(observed.resistivity / predicted.resistivity) / 2;
  const phase = (observed.phaseDeg - predicted.phaseDeg) * DEG;
  return [amplitude / error, phase / error];
}

export interface StationMisfit {
  station: string;
  rms: number;
  curve: SoundingPoint[];
}

/** To the average curve of each station that has one. `errorFloor` is a fraction of |Z|. */
export function misfitsTo(survey: Survey, earth: Layers, errorFloor: number): StationMisfit[] {
  const misfits: StationMisfit[] = [];
  for (const station of survey) {
    const { curve } = averageCurve(station);
    if (curve.length === 0) continue;
    const residuals = curve.flatMap((point) => residualsAt(earth, point, errorFloor));
    misfits.push({ station: station.name, rms: rms(residuals), curve });
  }
  return misfits;
}
