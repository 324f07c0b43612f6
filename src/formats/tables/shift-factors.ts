import type { ShiftFactors } from '../../mt/distortion/static-shift';
import type { Station, Survey } from '../../mt/survey/station';
import { FormatError } from '../format-error';
import type { TextFile } from '../text/text';
import { STATION, stationLookup, type OnAbsent } from './reading/columns';
import type { Column } from './reading/headings';
import { AZIMUTH, FACTOR } from './reading/measures';
import { readTable } from './reading/table';

const factorColumn = (mode: string): Column => ({
  name: new RegExp(`^(?:factor|shift)?${mode}$|^${mode}(?:factor|shift)$`),
  measure: FACTOR,
});

const COLUMNS = {
  station: STATION,
  xy: { ...factorColumn('xy'), resembles: { pattern: /xy/, callIt: 'xy' } },
  yx: { ...factorColumn('yx'), resembles: { pattern: /yx/, callIt: 'yx' } },
  te: factorColumn('te'),
  tm: factorColumn('tm'),
  both: { name: /^factor$/, measure: FACTOR },
  axes: {
    name: /^axes$/,
    measure: AZIMUTH,
    resembles: { pattern: /ax[ei]s|azim|^z?rot|angle|strike/, callIt: 'axes' },
  },
};

/**
 * Measured static-shift factors, in the columns of shift_factors.csv. Without `axes` they are in each file's own.
 * Where there is a strike, they may be given as `te` and `tm` instead.
 */
export function readShiftFactors(
  source: TextFile,
  survey: Survey,
  onAbsent?: OnAbsent,
  strikeDeg?: number,
): ShiftFactors[] {
  const file = source.name;
  const ofAxes = ['xy', 'yx', 'both'] as const;
  const ofStrike = strikeDeg === undefined ? [] : (['te', 'tm'] as const);
  const table = readTable(source, COLUMNS, (has) => has('station') && [...ofAxes, ...ofStrike].some(has));
  if (!table) {
    const hint = 'Name the columns station, xy, yx and, if you wish, axes.';
    throw new FormatError(file, null, 'no header row names stations and their factors.', hint);
  }
  const isByMode = ofStrike.some((mode) => table.has(mode)) && !table.has('xy') && !table.has('yx');
  const stationOf = stationLookup(survey, file, onAbsent);
  const factors = new Map<Station, ShiftFactors>();
  for (const row of table.rows) {
    const station = stationOf(row);
    if (!station) continue;
    const xy = row.number(isByMode ? 'te' : 'xy') ?? row.number('both');
    const yx = row.number(isByMode ? 'tm' : 'yx') ?? row.number('both');
    if ([xy, yx].some((factor) => factor !== null && factor <= 0)) {
      const hint = 'Give the factor by which the resistivity is too high. For logarithms, head the column xy (log10).';
      throw new FormatError(file, row.line, 'a factor must be above zero.', hint);
    }
    if (factors.has(station)) {
      throw new FormatError(file, row.line, `station ${station.name} has a second row.`, 'Keep one row a station.');
    }
    const ownAxes = station.measuredAxesDeg ?? station.rotation[0]!;
    const axes = row.number('axes') ?? (isByMode ? strikeDeg! : ownAxes);
    factors.set(station, { station: station.name, xy, yx, axes, xyLog10Error: null, yxLog10Error: null });
  }
  return [...factors.values()];
}
