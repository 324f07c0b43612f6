/** One table of masks or factors can serve a whole survey, and every line that is taken out of it. */
import * as z from 'zod';
import type { OnAbsent } from '../../formats/tables/reading/columns';
import type { TextFile } from '../../formats/text/text';
import { note } from '../../mt/finding';
import type { Survey } from '../../mt/survey/station';
import type { AgentContext } from '../framework/context';

export const skipAbsentStations = z
  .boolean()
  .optional()
  .describe("Pass over the table's rows for stations that are not in the survey. Names must then be exact.");

export function readForStations<Rows>(
  read: (table: TextFile, survey: Survey, onAbsent?: OnAbsent) => Rows,
  table: TextFile,
  survey: Survey,
  options: { skipAbsentStations?: boolean },
  context: AgentContext,
): Rows {
  if (!options.skipAbsentStations) return read(table, survey);
  const absent = new Set<string>();
  const rows = read(table, survey, (name) => absent.add(name));
  if (absent.size === 0) return rows;
  context.report(
    note('rows_not_used', 'Rows of {file} are not used, as these stations are not here: {stations}.', {
      file: table.name,
      stations: [...absent],
    }),
  );
  return rows;
}
