/** The loader's input for merging the soundings of one site, and its table and figures of them. */
import * as z from 'zod';
import { mergedCurves } from '../../figures/curves/station-curves';
import { safeFileNames } from '../../formats/text/safe-names';
import type { Site } from '../../mt/merging/survey';
import { rounded } from '../../mt/numerics/rounding';
import { hasComponent, MODES } from '../../mt/survey/station';
import type { AgentContext } from '../framework/context';

const name = z.union([z.string(), z.number()]);
const soundingsOfSite = z.array(name).min(2);

export const merge = z
  .union([z.enum(['auto', 'none']), z.array(soundingsOfSite), soundingsOfSite], {
    error: "expected auto, none, or lists of a site's soundings such as [[A1, B1], [A2, B2]]",
  })
  .default('auto')
  .describe('Which soundings are of one site, and become one station: auto, none, or a list of names for each site.');

export function saveSites(context: AgentContext, sites: readonly Site[]): void {
  if (sites.length === 0) return;
  const rows = sites.flatMap(({ station, parts, isMerged }) =>
    parts.map((part) => ({
      ...part,
      ...part.factors,
      station: station.name,
      sounding: part.station.name,
      misfit: rounded(part.misfit, 2),
      merged: isMerged,
    })),
  );
  const caption =
    "The soundings of each site: the factors that bring a sounding's resistivities to the level of the first, the frequencies that it shares, and how far it then differs, in errors.";
  context.saveTable('merged', ['station', 'sounding', 'xy', 'yx', 'nShared', 'misfit', 'merged'], rows, caption);
  const fileNames = safeFileNames(sites.map(({ station }) => station.name));
  for (const [i, site] of sites.entries()) {
    for (const mode of MODES.filter((one) => hasComponent(site.station, one)))
      context.saveFigure(mergedCurves(`merged/${fileNames[i]}_${mode}`, site, mode), site.station.name);
  }
  if (sites.some(({ isMerged }) => isMerged))
    context.cite(
      'Soundings of one site are turned to common axes, brought to one level where they overlap, and averaged there by their errors.',
    );
}
