/** A layered earth's response as people read it, and its misfit to stations. */
import { curveData, floorsOfImpedance, isPhase, type Datum } from '../inversion/data';
import { range } from '../numerics/arrays';
import { argDeg } from '../numerics/complex';
import { rms } from '../numerics/statistics';
import type { Survey } from '../survey/station';
import { apparentResistivity, averageCurve, type SoundingPoint } from '../tensor/impedance';
import { layeredImpedance } from './impedance';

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

function residualOf(earth: Layers, datum: Datum): number {
  const { resistivity, phaseDeg } = responseAt(earth, datum.frequency);
  return (datum.observed - (isPhase(datum) ? phaseDeg : Math.log10(resistivity))) / datum.error;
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
    const data = curveData(station.name, 'det', curve, floorsOfImpedance(errorFloor));
    const residuals = data.map((datum) => residualOf(earth, datum));
    misfits.push({ station: station.name, rms: rms(residuals), curve });
  }
  return misfits;
}
