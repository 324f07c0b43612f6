/** What a plan does to one station between QC and its solver. */
import { anglesAt, withoutDistortion, type DecompositionOptions } from '../../mt/decomposition/decompose-survey';
import type { Angles } from '../../mt/decomposition/groom-bailey';
import { removeShift } from '../../mt/distortion/remove-shift';
import type { Station } from '../../mt/survey/station';
import type { Shift } from './edits';

export interface DistortionOptions extends DecompositionOptions {
  /** Only in a plan of the user's own that has static shift first. */
  isAfterShift: boolean;
}

export interface Correction {
  shift: Shift | null;
  /** Null if the plan leaves twist and shear in. */
  distortion: (DistortionOptions & { strike: number }) | null;
}

export interface Corrector {
  /** Null where none are removed. */
  angles: Angles | null;
  apply: (station: Station) => Station;
}

/** The angles are found from the values in use, and can then be taken out of the masked ones too. */
export function correctorFor(clean: Station, { shift, distortion }: Correction): Corrector {
  const unshifted = (station: Station) => (shift ? removeShift(station, shift, 'the studio') : station);
  const angles = distortion && anglesAt(distortion.isAfterShift ? unshifted(clean) : clean, distortion);
  if (!angles) return { angles, apply: unshifted };
  const regional = (station: Station) => withoutDistortion(station, angles, distortion);
  return {
    angles,
    apply: (station) => (distortion.isAfterShift ? regional(unshifted(station)) : unshifted(regional(station))),
  };
}
