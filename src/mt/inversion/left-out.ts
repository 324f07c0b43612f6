/** Findings on the stations that a solver cannot take as they are. */
import { doubt, note, type Finding } from '../finding';
import { namesOf } from '../survey/station';
import type { Alignment } from '../tensor/rotation';

/** A station that cannot be rotated is reported when its axes are further than this from the solver's. A judgement. */
const MAX_MISALIGNMENT_DEG = 10;

export function unplacedFinding(stations: readonly { name: string }[]): Finding {
  return doubt('no_position', 'Left out for want of a position: {stations}.', { stations: namesOf(stations) });
}

export function noDataFinding(stations: readonly { name: string }[]): Finding {
  return note('stations_emptied', 'Left out, having no usable data: {stations}.', { stations: namesOf(stations) });
}

/** `wantedAxes` completes "over 10° from …". */
export function misalignmentFinding(alignments: readonly Alignment[], wantedAxes: string): Finding {
  const misaligned = alignments.filter(({ misalignmentDeg }) => misalignmentDeg > MAX_MISALIGNMENT_DEG);
  const text = `Used in their own axes, which are over ${MAX_MISALIGNMENT_DEG}° from ${wantedAxes} and cannot be rotated without diagonal elements: {stations}.`;
  return doubt('not_rotated', text, { stations: misaligned.map(({ station }) => station.name) });
}
