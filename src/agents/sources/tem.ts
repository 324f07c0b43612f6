/** The static shifts that TEM soundings give, with a figure of each pair and what became of it. */
import * as z from 'zod';
import { temCurves } from '../../figures/curves/tem-curves';
import { stationFinder } from '../../formats/stations/station-names';
import { readTemSoundings } from '../../formats/tem/soundings';
import { safeFileNames } from '../../formats/text/safe-names';
import { DataError } from '../../mt/data-error';
import type { ShiftFactors } from '../../mt/distortion/static-shift';
import { applicable, asWarning, doubt, listed, note } from '../../mt/finding';
import { rounded } from '../../mt/numerics/rounding';
import { hasImpedance, namesOf, type Station, type Survey } from '../../mt/survey/station';
import { factorsOf, fittedPair, PAIRING_DISTANCE_M, pairsOf, type FittedPair } from '../../mt/tem/pairs';
import type { AgentContext } from '../framework/context';
import { WORKS } from '../framework/works';

export const TEM_INPUT = { tem: 'survey' } as const;

export const temFolder = z
  .string()
  .min(1)
  .optional()
  .describe("A folder of TEM soundings (USF, Zonge's TEM AVG or tables), which measure the static shifts beside them.");

const WHY_UNUSED: Record<Exclude<FittedPair['verdict'], 'used'>, string> = {
  no_layered_fit: 'no layered earth fits both the station and its TEM sounding',
  no_overlap: 'the station and its TEM sounding see different depths',
  too_few_gates: 'the TEM sounding has too few gates above its noise',
};

function savePairs(context: AgentContext, pairs: readonly FittedPair[]): void {
  const rows = pairs.map((pair) => ({
    ...factorsOf(pair),
    sounding: pair.sounding.name,
    file: pair.sounding.file,
    distanceM: rounded(pair.distanceM, 0),
    temRms: rounded(pair.fit?.temRms, 2),
    mtRms: rounded(pair.fit?.mtRms, 2),
    verdict: pair.verdict,
  }));
  const columns = [
    'station',
    'sounding',
    'file',
    'distanceM',
    'xy',
    'yx',
    'axes',
    'temRms',
    'mtRms',
    'verdict',
  ] as const;
  const caption =
    'Each station with its TEM sounding: the static shifts of the layered earth that fits both best, and its misfits.';
  context.saveTable('tem_pairs', columns, rows, caption);
  const fileNames = safeFileNames(pairs.map(({ station }) => station.name));
  for (const [i, { station, sounding, fit }] of pairs.entries()) {
    if (fit) context.saveFigure(temCurves(`tem/${fileNames[i]}`, station.name, sounding.name, fit), station.name);
  }
}

function doubtsOn(pairs: readonly FittedPair[]) {
  return Object.entries(WHY_UNUSED).map(([verdict, why]) =>
    doubt('tem_not_used', `TEM is not used at {stations}: ${why}.`, {
      stations: pairs
        .filter((pair) => pair.verdict === verdict)
        .map((pair) => `${pair.station.name} (${pair.sounding.name})`),
      fix: "Check the sounding's place, loop, ramp and units.",
    }),
  );
}

/** In the axes that `turned` puts each station in. Undefined if no TEM is given. */
export async function temShifts(
  survey: Survey,
  turned: (station: Station) => Station,
  context: AgentContext,
): Promise<ShiftFactors[] | undefined> {
  const files = context.inputFiles('tem');
  if (files.length === 0) return undefined;
  const { soundings, findings } = await readTemSoundings(files);
  const stations = survey.filter(hasImpedance).map(turned);
  const paired = pairsOf(stations, soundings, stationFinder(stations));
  if (paired.length === 0) {
    throw new DataError(
      `No TEM sounding lies within ${PAIRING_DISTANCE_M} m, or a side of its loop, of a station: ${listed(namesOf(soundings))}.`,
      'Put a table of their positions in their folder. A sounding with no position must have the name of its station.',
    );
  }
  const pairs: FittedPair[] = [];
  for (const pair of paired) {
    context.progress({ done: pairs.length, total: paired.length, message: 'fitting TEM soundings' });
    context.signal.throwIfAborted();
    pairs.push(await fittedPair(pair));
  }
  const used = pairs.filter(({ verdict }) => verdict === 'used');
  const doubts = applicable(doubtsOn(pairs));
  if (used.length === 0)
    throw new DataError(
      doubts.map((one) => asWarning({ ...one, fix: undefined })).join(' '),
      `${doubts[0]!.fix} Or leave tem out.`,
    );

  const unpaired = soundings.filter((sounding) => !pairs.some((pair) => pair.sounding === sounding));
  const ofUnpaired = note('tem_unpaired', 'The nearest TEM sounding of no station, and so not used: {stations}.', {
    stations: namesOf(unpaired),
  });
  context.report(...findings, ...doubts, ofUnpaired);
  savePairs(context, pairs);
  context.cite(
    'Each station that has a TEM sounding is inverted with it, for one layered earth and a static shift in each mode (Sternberg, Washburne and Pellerin 1988, Geophysics 53, 1459; Meju 1996, Geophysics 61, 56).',
    WORKS.meju1996,
    WORKS.sternberg1988,
  );
  return used.map(factorsOf);
}
