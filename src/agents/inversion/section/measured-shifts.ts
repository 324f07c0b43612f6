/** The static shifts that the user measured, which the inversion holds. */
import * as z from 'zod';
import { FormatError } from '../../../formats/format-error';
import { readShiftFactors } from '../../../formats/tables/shift-factors';
import { factorAlong } from '../../../mt/distortion/static-shift';
import { note } from '../../../mt/finding';
import type { SolvedShift } from '../../../mt/model/inversion';
import type { Survey } from '../../../mt/survey/station';
import type { AgentContext } from '../../framework/context';
import { readForStations } from '../../processing/absent-stations';

export const shiftFactors = z
  .string()
  .min(1)
  .optional()
  .describe(
    'A table of measured static shifts, which are held: station, then xy, yx and axes, or te and tm, or factor. The rest are solved for.',
  );

/** Undefined if no table is given. */
export async function measuredShifts(
  survey: Survey,
  strikeDeg: number,
  options: { skipAbsentStations?: boolean },
  context: AgentContext,
): Promise<SolvedShift[] | undefined> {
  const table = await context.inputText('shiftFactors');
  if (!table) return undefined;
  const rows = readForStations(
    (source, stations, onAbsent) => readShiftFactors(source, stations, onAbsent, strikeDeg),
    table,
    survey,
    options,
    context,
  );
  const given = rows.filter(({ xy, yx }) => xy !== null || yx !== null);
  if (given.length === 0 && !options.skipAbsentStations) {
    throw new FormatError(
      table.name,
      null,
      'it gives no factor.',
      'Add a row for each measured station, or leave shiftFactors out.',
    );
  }
  const shifts = given.map((row) => ({
    station: row.station,
    te: factorAlong(row, strikeDeg),
    tm: factorAlong(row, strikeDeg + 90),
  }));
  const unused = shifts.filter(({ te, tm }) => te === null && tm === null).map(({ station }) => station);
  context.report(
    note(
      'shifts_not_used',
      "{file} has one factor alone, in axes that are not the strike's, for {stations}, so it is not used.",
      { file: table.name, stations: unused, fix: 'Give both xy and yx.' },
    ),
  );
  return shifts;
}
