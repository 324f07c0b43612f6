/** A station's smooth layered earth, with what is known near it. */
import type { Datum } from '../inversion/data';
import { invertOccam1D, type Occam1DOptions, type Occam1DResult } from '../layered/occam1d';
import { isAcceptableMisfit } from '../model/fit';
import { log10RhoAt } from '../posterior/layers';
import { checked, isNothing, type Known, type Verdicts } from './known';
import { constraintsOn } from './on-mesh';
import { AT_STATION } from './places';

/** Layers have no static shift that could reconcile a log with the sounding. So its errors are widened until that is fitted again. */
const LOOSENINGS = [1, 2, 4, 8];

/** What is known, less the logs that are at odds with the layers that the sounding gave alone. */
export function knownInLayers(placed: Known, layers: { topsM: readonly number[]; log10Rho: readonly number[] }) {
  return checked(placed, { log10RhoAt: (_, depthM) => log10RhoAt(layers, depthM), seenToM: layers.topsM.at(-1)! });
}

export const layerCentres = (topsM: readonly number[]) =>
  topsM.map((topM, i) => ({ ...AT_STATION, depthM: (topM + (topsM[i + 1] ?? 2 * topM)) / 2 }));

export async function invertWithKnown(
  data: readonly Datum[],
  topsM: readonly number[],
  placed: Known,
  options: Occam1DOptions,
): Promise<Occam1DResult & { verdicts: Verdicts }> {
  const alone = await invertOccam1D(data, topsM, options);
  const { known, verdicts } = knownInLayers(placed, { topsM, log10Rho: alone.log10Rho });
  if (isNothing(known)) return { ...alone, verdicts };

  const { logged, sides } = constraintsOn(layerCentres(topsM), known, 1);
  for (const factor of LOOSENINGS) {
    const constraints = { logged: logged.map((one) => ({ ...one, error: factor * one.error })), sides };
    const held = await invertOccam1D(data, topsM, { ...options, constraints });
    if (isAcceptableMisfit(held.rms, Math.max(options.targetRms, alone.rms))) return { ...held, verdicts };
  }
  return { ...alone, verdicts: { logs: verdicts.logs.map((log) => ({ ...log, used: false })), horizons: [] } };
}
