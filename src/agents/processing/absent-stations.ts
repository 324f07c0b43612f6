/** One table of masks or factors can serve a whole survey, and every line that is taken out of it. */
import * as z from 'zod';
import type { OnAbsent } from '../../formats/tables/columns';
import { listed } from '../../formats/text/messages';
import type { TextFile } from '../../formats/text/text';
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
  const warning = `Rows of ${table.name} are not used, as these stations are not here: ${listed([...absent])}.`;
  // A step may read its table more than once.
  if (!context.warnings.includes(warning)) context.warn(warning);
  return rows;
}
