/** What every built-in solver is given, whatever its dimension. */
import type { Constraints } from './priors/constraints';
import type { Datum } from './data';
import type { Parameters } from './parameters';

/** What sets an inversion apart from the others of its ensemble. */
export interface Membership {
  number: number;
  /** Its reference model less a plain run's. */
  referenceOffsetLog10: number;
  /** Which random earth its prior holds: see `randomEarthOf`. */
  randomEarth?: number;
  /** The next two are absent from the members of version 0.2, which had no random earth in their priors either. */
  horizontalFactor?: number;
  strikeOffsetDeg?: number;
  targetRms: number;
  /** Its RMS less what resampling adds. This is what compares with the target, and with a plain run's RMS. */
  comparableRms: number;
}

/** What a member does otherwise than the user's settings say. */
export type MemberChoices = Required<
  Pick<Membership, 'number' | 'randomEarth' | 'horizontalFactor' | 'strikeOffsetDeg'>
>;

export interface Problem {
  /** In the simulation's order, with the errors that they are fitted to. */
  data: readonly Datum[];
  parameters: Parameters;
  start: Float64Array;
  constraints?: Constraints;
  /** Absent for a plain inversion. */
  member?: MemberChoices & Pick<Membership, 'referenceOffsetLog10'> & { measured: readonly Datum[] };
}

/** The user's, or a member's own. */
export const horizontalWeightOf = ({ member }: Problem, given: number): number =>
  given * (member?.horizontalFactor ?? 1);
