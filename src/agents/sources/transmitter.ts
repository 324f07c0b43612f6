/** The loader's input for a CSAMT transmitter, and what it says of the one that it used. */
import * as z from 'zod';
import { lengthText } from '../../figures/drawing/axes';
import { sourceDistanceM } from '../../mt/csamt/source-curve';
import { WIRE_DISTANCE_M, withTransmitters, type LineEstimate } from '../../mt/csamt/transmitter';
import { doubt, note, type Finding } from '../../mt/finding';
import { significant } from '../../mt/numerics/rounding';
import { extent, Z_OF_90_PERCENT } from '../../mt/numerics/statistics';
import { namesOf, type Station, type Survey } from '../../mt/survey/station';
import { columnsOf, latitudeAndLongitude } from '../fields';
import type { AgentContext } from '../framework/context';

const wireEnd = z.union([latitudeAndLongitude, z.strictObject({ easting: z.number(), northing: z.number() })]);

export const transmitter = z
  .union(
    [
      z.strictObject({ from: wireEnd, to: wireEnd }),
      z.strictObject({
        distanceM: z.number().min(WIRE_DISTANCE_M.least).max(WIRE_DISTANCE_M.greatest),
        lengthM: z.number().positive().max(WIRE_DISTANCE_M.greatest).optional(),
      }),
      z.literal('none'),
    ],
    { error: 'expected {from: [LAT, LON], to: [LAT, LON]}, {distanceM: METRES} or none' },
  )
  .optional()
  .describe(
    "A CSAMT wire: its ends, each [latitude, longitude] or {easting, northing}; or its distanceM abeam of the line. The default is the file's, or else an estimate from the near field. none has that cut.",
  );

export const estimateRow = z.object({
  from: z.string(),
  to: z.string(),
  distanceM: z.number(),
  lowM: z.number(),
  highM: z.number(),
  used: z.boolean(),
});

type EstimateRow = z.output<typeof estimateRow>;

function rowOf({ stations, distanceM, errorLog10, isUsed }: LineEstimate): EstimateRow {
  const factor = 10 ** (Z_OF_90_PERCENT * errorLog10);
  return {
    from: stations[0]!,
    to: stations.at(-1)!,
    distanceM: significant(distanceM, 2),
    lowM: significant(distanceM / factor, 2),
    highM: significant(distanceM * factor, 2),
    used: isUsed,
  };
}

const GIVE_IT = 'Give its ends with load.transmitter.';

function findingOn({ from, to, distanceM, lowM, highM, used }: EstimateRow): Finding {
  if (!used) {
    return doubt(
      'transmitter_unknown',
      "Stations {from} to {to} show a transmitter's near field that no layered earth explains at any distance, so it is cut, and the model sees less deep.",
      { from, to, fix: GIVE_IT },
    );
  }
  return doubt(
    'transmitter_estimated',
    "The transmitter's place is not known. The near field of stations {from} to {to} puts it {distance} away ({low} to {high}, at 90 %), and the deep part of any model rests on that.",
    {
      from,
      to,
      distance: lengthText(distanceM),
      low: lengthText(lowM),
      high: lengthText(highM),
      detail: 'It is taken to lie abeam of the line, along the dipoles.',
      fix: GIVE_IT,
    },
  );
}

/** From the nearest station and from the furthest. Undefined where none has a transmitter. */
function distancesOf(stations: Survey): [number, number] | undefined {
  const distancesM = stations.map(sourceDistanceM).filter(Number.isFinite);
  return distancesM.length > 0 ? extent(distancesM.map((distanceM) => significant(distanceM, 2))) : undefined;
}

export async function addTransmitters(
  survey: Survey,
  given: z.output<typeof transmitter>,
  context: AgentContext,
): Promise<{ stations: Station[]; estimates: EstimateRow[]; distancesM?: [number, number] }> {
  const { stations, estimates } = await withTransmitters(survey, given);
  const rows = estimates.map(rowOf);
  context.report(...rows.map(findingOn));
  if (given && given !== 'none') {
    context.report(
      note(
        'no_transmitter',
        'Not given the transmitter, having no position, a whole tensor or long periods: {stations}.',
        {
          stations: namesOf(stations.filter((station) => !station.transmitter)),
        },
      ),
    );
  }
  if (!given) {
    const judged = new Set(estimates.flatMap((estimate) => estimate.stations));
    const unknown = stations.filter((one) => one.controlledSource && !one.transmitter && !judged.has(one.name));
    context.report(
      note(
        'transmitter_unknown',
        'No transmitter is known or could be estimated for {stations}, so they count as plane waves where QC finds no near field.',
        {
          stations: namesOf(unknown),
          fix: GIVE_IT,
        },
      ),
    );
  }
  if (rows.length > 0) {
    const caption = "The transmitter's distance as the near field tells it, with its 90 % range.";
    context.saveTable('transmitter', columnsOf(estimateRow), rows, caption);
  }
  return { stations, estimates: rows, distancesM: distancesOf(stations) };
}
