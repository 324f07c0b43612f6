/** The static shifts that the user measured, which the inversion holds. */
import * as z from 'zod';
import { FormatError } from '../../../formats/format-error';
import { readShiftFactors } from '../../../formats/tables/shift-factors';
import { factorAlong, type ShiftFactors } from '../../../mt/distortion/static-shift';
import { note } from '../../../mt/finding';
import type { SolvedShift } from '../../../mt/model/inversion';
import type { Survey } from '../../../mt/survey/station';
import { inAxes } from '../../../mt/tensor/rotation';
import type { AgentContext } from '../../framework/context';
import { readForStations } from '../../processing/absent-stations';
import { temShifts } from '../../sources/tem';

export const shiftFactors = z
  .string()
  .min(1)
  .optional()
  .describe(
    'A table of measured static shifts, which are held: station, then xy, yx and axes, or te and tm, or factor. The rest are solved for.',
  );

const inStrikeAxes = (factors: ShiftFactors, strikeDeg: number): SolvedShift => ({
  station: factors.station,
  te: factorAlong(factors, strikeDeg),
  tm: factorAlong(factors, strikeDeg + 90),
});

/** Undefined if no table is given. */
async function shiftsOfTable(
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
  const shifts = given.map((row) => inStrikeAxes(row, strikeDeg));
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

/** Those of the table, and where it has none those of TEM. Undefined if neither is given. */
export async function measuredShifts(
  survey: Survey,
  strikeDeg: number,
  options: { skipAbsentStations?: boolean },
  context: AgentContext,
): Promise<SolvedShift[] | undefined> {
  const ofTable = await shiftsOfTable(survey, strikeDeg, options, context);
  const ofTem = await temShifts(survey, (station) => inAxes(station, strikeDeg), context);
  if (!ofTem) return ofTable;
  const byStation = new Map(ofTem.map((factors) => [factors.station, inStrikeAxes(factors, strikeDeg)]));
  for (const { station, te, tm } of ofTable ?? []) {
    const ofPair = byStation.get(station);
    byStation.set(station, { station, te: te ?? ofPair?.te ?? null, tm: tm ?? ofPair?.tm ?? null });
  }
  return [...byStation.values()];
}
