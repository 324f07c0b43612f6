/** The boreholes and horizons that constrain an inversion: their inputs, and what became of each. */
import * as z from 'zod';
import { applicable, doubt, note, type Finding } from '../../mt/finding';
import type { Verdicts } from '../../mt/known/known';
import { ODD_FACTOR } from '../../mt/known/log-verdicts';
import { hasLog } from '../../mt/known/logs';
import { significant } from '../../mt/numerics/rounding';
import { namesOf } from '../../mt/survey/station';
import type { Overlays } from '../../mt/views/overlays';
import type { AgentContext } from '../framework/context';

export const knownFields = {
  boreholes: z.string().min(1).optional().describe('A table of boreholes. The model follows their resistivities.'),
  horizons: z.string().min(1).optional().describe('A table of horizons, at which the resistivity may jump.'),
};

const labelOf = (name: string, station?: string): string => (station ? `${name} at ${station}` : name);

/** `station` is given where each station has a model of its own. Gives what it has reported. */
export function reportKnown(
  context: AgentContext,
  given: Overlays,
  verdicts: readonly (Verdicts & { station?: string })[],
): Finding[] {
  const rows = verdicts.flatMap(({ station, logs }) =>
    logs.map((log) => ({
      ...log,
      station,
      conductanceRatio: log.conductanceRatio && significant(log.conductanceRatio, 2),
    })),
  );
  const reached = new Set(rows.map(({ borehole }) => borehole));
  const horizons = new Set(verdicts.flatMap((one) => one.horizons));
  const oddHorizons = verdicts.flatMap(({ station, oddHorizons: names }) =>
    names.map((name) => labelOf(name, station)),
  );
  const judged = new Set(verdicts.flatMap((one) => [...one.horizons, ...one.oddHorizons]));
  const logged = namesOf(given.boreholes.filter(hasLog));
  const used = [...new Set(rows.filter((row) => row.used).map(({ borehole }) => borehole)), ...horizons];
  // A finding's list is called stations, so that it is dropped if it is empty.
  const findings = applicable([
    doubt('boreholes_at_odds', 'At odds with the soundings, and so not used: the log of {stations}.', {
      stations: rows.filter((row) => !row.used).map(({ borehole, station }) => labelOf(borehole, station)),
      detail:
        'Its conductance is far from theirs, or no model that fits them follows it. A large static shift or a narrow body can cause that too.',
      fix: 'Check its place, its depths and its units.',
    }),
    doubt('horizons_at_odds', 'Not used, since the soundings show no boundary there: {stations}.', {
      stations: oddHorizons,
      fix: 'Check its depth, and whether the resistivity changes at it.',
    }),
    note('boreholes_without_log', 'Not used, having no resistivities: {stations}.', {
      stations: namesOf(given.boreholes).filter((name) => !logged.includes(name)),
      fix: 'Give the depth of a contact in the table of horizons.',
    }),
    doubt('known_out_of_reach', 'Not used, being too far from the stations: {stations}.', {
      stations: [
        ...logged.filter((name) => !reached.has(name)),
        ...namesOf(given.horizons).filter((name) => !judged.has(name)),
      ],
      fix: 'Check their positions.',
    }),
    note('known_used', 'The model was drawn to {stations}, so its agreement with them is no check of it.', {
      stations: used,
    }),
  ]);
  context.report(...findings);
  if (horizons.size > 0) context.cite("The resistivity may jump at the user's horizons.");
  if (rows.length === 0) return findings;
  const byStation = verdicts.some(({ station }) => station) ? (['station'] as const) : [];
  const caption =
    "Each log's conductance over that of the model from the soundings alone, down to where they differ most.";
  context.saveTable('boreholes', ['borehole', ...byStation, 'conductanceRatio', 'used'], rows, caption);
  context.cite(
    `The soundings are first inverted alone. The model then follows each borehole's log whose conductance is within ${ODD_FACTOR} times of that model's, unless the soundings keep it from that.`,
  );
  return findings;
}
