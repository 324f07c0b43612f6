/** The bodies of an ensemble's median, with how sure each is. */
import * as z from 'zod';
import { bodySupports } from '../../../mt/ensemble/body-support';
import type { Ensemble } from '../../../mt/ensemble/combine';
import type { EnsembleMember } from '../../../mt/ensemble/members';
import type { AgentContext } from '../../framework/context';
import { bodyRow, bodyRowOf, DEPTHS_AND_ELEVATIONS, flatMeshNote } from './model-tables';
import { namedBodies } from './named-bodies';

export const supportedBodyRow = bodyRow.extend({
  support: z
    .number()
    .describe('The chance that it is real: the share of the members that have it, less where they do not fit.'),
  topMinM: z.number().nullable().describe('With topMaxM, the 90 % range of its top. Null if no member has the body.'),
  topMaxM: z.number().nullable(),
  conductanceS: z
    .number()
    .nullable()
    .describe('Straight down through it: where it is strongest, or in a volume typical.'),
  conductanceMinS: z.number().nullable().describe('With conductanceMaxS, the 90 % range of that.'),
  conductanceMaxS: z.number().nullable(),
  conductanceAtXM: z.number(),
  conductanceAtYM: z.number(),
});

const FIRST_COLUMNS = [
  ...(['body', 'kind', 'support', 'resistivity', 'topM', 'topElevationM', 'topMinM', 'topMaxM'] as const),
  ...(['conductanceS', 'conductanceMinS', 'conductanceMaxS'] as const),
];

const LAST_COLUMNS = {
  section: ['conductanceAtYM', 'bottomM', 'bottomElevationM', 'closedBelow', 'yMinM', 'yMaxM'],
  volume: ['conductanceAtXM', 'conductanceAtYM', 'bottomM', 'closedBelow', 'eastingM', 'northingM', 'volumeKm3'],
} as const;

export function saveSupportedBodies(
  context: AgentContext,
  ensemble: Ensemble,
  members: readonly EnsembleMember[],
  contrast: number,
) {
  const { median } = ensemble;
  const { background, bodies, nBodies, rule } = namedBodies(context, median, contrast);
  const supports = bodySupports(ensemble, members, bodies);
  const rows = bodies.map((body, i) => ({ ...bodyRowOf(median, body), ...supports[i]! }));
  const caption = `The cores of the median model's bodies, which differ ${rule}. Support is the chance that a body is real: the share of the members that have it, less where they do not fit the data. Its top and its conductance have 90 % ranges. ${DEPTHS_AND_ELEVATIONS}${flatMeshNote(median)}`;
  const columns = [...FIRST_COLUMNS, ...LAST_COLUMNS[median.model.kind === 'volume' ? 'volume' : 'section']];
  context.saveTable('bodies', columns, rows, caption);
  return { background, bodies, nBodies, rows };
}
