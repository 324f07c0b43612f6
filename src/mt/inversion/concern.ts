import { namesOf } from '../survey/station';
import type { Alignment } from '../tensor/rotation';

/** A doubt about a solver's input. A `serious` one asks for a review. */
export interface Concern {
  text: string;
  serious: boolean;
  /** The stations that it is about, if it is not about the whole survey. */
  names?: string[];
}

/** A station that cannot be rotated is reported when its axes are further than this from the solver's. A judgement. */
const MAX_MISALIGNMENT_DEG = 10;

/** Drops the concerns whose list of stations is empty. */
export function applicableConcerns(concerns: readonly Concern[]): Concern[] {
  return concerns.filter(({ names }) => names === undefined || names.length > 0);
}

export function unplacedConcern(stations: readonly { name: string }[]): Concern {
  return { text: 'Left out for want of a position', names: namesOf(stations), serious: true };
}

export function noDataConcern(stations: readonly { name: string }[]): Concern {
  return { text: 'Left out, having no usable data', names: namesOf(stations), serious: false };
}

/** `wantedAxes` completes "over 10° from …". */
export function misalignmentConcern(alignments: readonly Alignment[], wantedAxes: string): Concern {
  const misaligned = alignments.filter(({ misalignmentDeg }) => misalignmentDeg > MAX_MISALIGNMENT_DEG);
  return {
    text: `Used in their own axes, which are over ${MAX_MISALIGNMENT_DEG}° from ${wantedAxes} and cannot be rotated without diagonal elements`,
    names: misaligned.map(({ station }) => station.name),
    serious: true,
  };
}
