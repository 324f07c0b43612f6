/** A station's smooth layered earth, with what is known near it. */
import type { Datum } from '../inversion/data';
import { invertOccam1D, type Occam1DOptions, type Occam1DResult } from '../layered/occam1d';
import { isAcceptableMisfit } from '../model/fit';
import { log10RhoAt } from '../posterior/layers';
import { checked, isNothing, unfollowedLogs, without, type Known, type Verdicts } from './known';
import type { SeenModel } from './log-verdicts';
import { constraintsOn } from './on-mesh';
import { AT_STATION } from './places';

/** Layers have no static shift that could reconcile a log with the sounding. So its errors are widened until that is fitted again. */
const LOOSENINGS = [1, 2, 4, 8];

export const seenLayers = (layers: { topsM: readonly number[]; log10Rho: readonly number[] }): SeenModel => ({
  log10RhoAt: (_, depthM) => log10RhoAt(layers, depthM),
  seenToM: layers.topsM.at(-1)!,
});

export const layerCentres = (topsM: readonly number[]) =>
  topsM.map((topM, i) => ({ ...AT_STATION, depthM: (topM + (topsM[i + 1] ?? 2 * topM)) / 2 }));

export async function invertWithKnown(
  data: readonly Datum[],
  topsM: readonly number[],
  placed: Known,
  options: Occam1DOptions,
): Promise<Occam1DResult & { verdicts: Verdicts }> {
  const alone = await invertOccam1D(data, topsM, options);

  /** Null if the sounding is no longer fitted. */
  async function drawnTo(known: Known): Promise<Occam1DResult | null> {
    if (isNothing(known)) return alone;
    const { logged, sides } = constraintsOn(layerCentres(topsM), known, 1);
    for (const factor of LOOSENINGS) {
      const constraints = { logged: logged.map((one) => ({ ...one, error: factor * one.error })), sides };
      const held = await invertOccam1D(data, topsM, { ...options, constraints });
      if (isAcceptableMisfit(held.rms, Math.max(options.targetRms, alone.rms))) return held;
    }
    return null;
  }

  const first = checked(placed, seenLayers({ topsM, ...alone }));
  const held = await drawnTo(first.known);
  const logs = held ? unfollowedLogs(first.known, seenLayers({ topsM, ...held })) : first.known.logs;
  if (held && logs.length === 0) return { ...held, verdicts: first.verdicts };
  const rest = without(first, { logs });
  const again = await drawnTo(rest.known);
  return again ? { ...again, verdicts: rest.verdicts } : { ...alone, verdicts: without(rest, rest.known).verdicts };
}
