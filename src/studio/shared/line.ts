import { counted } from '../../formats/text/messages';
import { corridorBetween, placeOfEnd, type LineEnd } from '../../mt/geometry/corridor';
import type { Layout } from '../../mt/geometry/layout';
import { findLines } from '../../mt/geometry/lines';
import { typicalSpacingM, type MapPoint } from '../../mt/geometry/map-points';
import { significant } from '../../mt/numerics/rounding';
import type { Station } from '../../mt/survey/station';
import { PlanError } from '../../plan/plan-error';

/** As the loader takes it. YAML reads a name such as 150 as a number. */
export interface Profile {
  from: LineEnd | number;
  to: LineEnd | number;
  corridorM?: number;
}

/** The loader's inputs of the same names. */
export interface LineChoice {
  profile?: Profile;
  line?: number;
}

export interface Line {
  from: MapPoint;
  to: MapPoint;
  /** Null for one of the survey's own lines. */
  halfWidthM: number | null;
  stations: Station[];
}

const usualCorridorM = ({ placed }: Layout): number => significant((typicalSpacingM(placed) ?? 0) / 2, 2);

/** The stations that the loader will take; null if it takes all. */
export function lineOf(layout: Layout, { profile, line }: LineChoice): Line | null {
  if (profile) {
    const placeOf = (end: Profile['from']) => placeOfEnd(layout, typeof end === 'number' ? String(end) : end);
    const halfWidthM = profile.corridorM ?? usualCorridorM(layout);
    const { from, to, taken } = corridorBetween(layout.placed, placeOf(profile.from), placeOf(profile.to), halfWidthM);
    if (taken.length < 2) {
      throw new PlanError(
        `The corridor of ${halfWidthM} m beside the line holds ${counted(taken.length, 'station')}.`,
        'Draw it through two stations or more, or widen it.',
      );
    }
    return { from, to, halfWidthM, stations: taken.map(({ station }) => station) };
  }
  if (line === undefined) return null;
  const lines = findLines(layout);
  const found = lines[line - 1];
  if (!found) throw new PlanError(`The survey has no line ${line}.`, `It has ${lines.length}.`);
  return { from: found[0]!, to: found.at(-1)!, halfWidthM: null, stations: found.map(({ station }) => station) };
}
