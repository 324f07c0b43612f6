/** The stations' TEM soundings, fitted as a run fits them. */
import { localFiles } from '../../../client/local-files';
import { stationFinder } from '../../../formats/stations/station-names';
import { readTemSoundings } from '../../../formats/tem/soundings';
import { hasImpedance, type Survey } from '../../../mt/survey/station';
import { fittedPair, pairsOf, type FittedPair } from '../../../mt/tem/pairs';
import { equivalentFrequency } from '../../../mt/tem/sounding';
import { keyOf } from '../project/key';

/** A sounding as it is drawn beside its station's curves. */
export interface TemCurve extends Pick<FittedPair, 'verdict'> {
  sounding: string;
  gates: { frequency: number; resistivity: number }[];
}

/** An edit changes one station, so the others' last fits are kept. */
let lastFits = new Map<string, FittedPair>();

/** The stations are in the axes that the shifts are wanted in. */
export async function temPairs(survey: Survey, location: string): Promise<FittedPair[]> {
  const { soundings } = await readTemSoundings(await localFiles([location]));
  const stations = survey.filter(hasImpedance);
  const fits = new Map<string, FittedPair>();
  for (const pair of pairsOf(stations, soundings, stationFinder(stations))) {
    const key = keyOf(pair);
    fits.set(key, lastFits.get(key) ?? (await fittedPair(pair)));
  }
  lastFits = fits;
  return [...fits.values()];
}

export function temCurveOf({ sounding, fit, verdict }: FittedPair): TemCurve {
  const gates = (fit?.gates ?? []).flatMap(({ timeS, observed }) =>
    observed === null ? [] : { frequency: equivalentFrequency(timeS), resistivity: observed },
  );
  return { sounding: sounding.name, verdict, gates };
}
