/** The user's boreholes and horizons, and which of them no section shows. */
import { readBoreholes, readHorizons } from '../../../formats/tables/overlays';
import { doubt, note } from '../../../mt/finding';
import { namesOf } from '../../../mt/survey/station';
import type { Horizon, Overlays, PlacedOverlays } from '../../../mt/views/overlays';
import type { AgentContext } from '../../framework/context';

export const OVERLAY_INPUTS = { boreholes: 'table', horizons: 'table' } as const;

/** Their labels in a step's fingerprint. */
export const OVERLAY_INGREDIENTS = Object.keys(OVERLAY_INPUTS).flatMap((key) => [`input:${key}`, `files:${key}`]);

export async function readOverlays(
  context: AgentContext,
  stations: readonly { name: string }[],
  reachM?: number,
): Promise<Overlays> {
  const boreholes = await context.inputText('boreholes');
  const horizons = await context.inputText('horizons');
  // A station may have been masked or left out since the table was written.
  const absent = new Set<string>();
  const onAbsent = (name: string) => absent.add(name);
  const overlays = {
    boreholes: boreholes ? readBoreholes(boreholes, namesOf(stations), onAbsent) : [],
    horizons: horizons ? readHorizons(horizons, namesOf(stations), onAbsent) : [],
    reachM,
  };
  context.report(
    doubt(
      'known_at_absent_station',
      'Boreholes and horizons that are placed by {stations} are not used: the model has no such station.',
      {
        stations: [...absent],
        fix: 'Check the names, or give their places by coordinates.',
      },
    ),
  );
  return overlays;
}

/** A horizon is drawn straight across the points that it lacks, so those are counted. */
function undrawnOf({ name, picks }: Horizon, drawn: readonly PlacedOverlays[]): string[] {
  const own = drawn.flatMap(({ horizons }) => horizons).filter((horizon) => horizon.name === name);
  if (own.length === 0) return [name];
  const levels = new Set(own.flatMap((horizon) => horizon.picks.map(({ level }) => level)));
  const nLeftOut = picks.length - levels.size;
  return nLeftOut === 0 ? [] : [`${nLeftOut} of the ${picks.length} points of ${name}`];
}

export function warnOfUndrawn(context: AgentContext, given: Overlays, drawn: readonly PlacedOverlays[]): void {
  const drawnHoles = new Set(drawn.flatMap(({ boreholes }) => namesOf(boreholes)));
  const undrawn = [
    ...namesOf(given.boreholes).filter((name) => !drawnHoles.has(name)),
    ...given.horizons.flatMap((horizon) => undrawnOf(horizon, drawn)),
  ];
  if (undrawn.length === 0) return;
  context.report(
    note('overlays_not_drawn', 'Not drawn, being beyond the ends of every section or too far beside it: {overlays}.', {
      overlays: undrawn,
      fix: 'Check their positions, or raise overlayReachM.',
    }),
  );
}
