/** Whether a response stands still from one mesh to the next. */
import { greatest } from 'd3-array';
import type { StationResponse } from './earth-response';
import type { SectionMode } from './equations';

type Curve = Exclude<keyof StationResponse, 'offset_m'>;

/** Each is a fifth of the usual error floor, or less. */
export const STILL_WITHIN = { rhoShare: 0.01, phaseDeg: 0.3, tipper: 0.005 };

const CURVES_OF: Record<SectionMode, Curve[]> = {
  te: ['rho_te', 'phase_te', 'tipper_re', 'tipper_im'],
  tm: ['rho_tm', 'phase_tm'],
};

export interface ResponseChange {
  offsetM: number;
  /** Of the frequency. */
  index: number;
  /** Of the curve that changed most, over what `STILL_WITHIN` allows. */
  excess: number;
  text: string;
}

function changeOf(curve: Curve, before: number, after: number): Pick<ResponseChange, 'excess' | 'text'> {
  const size = Math.abs(after - before);
  if (curve.startsWith('rho')) {
    const share = size / after;
    return { excess: share / STILL_WITHIN.rhoShare, text: `${(100 * share).toFixed(1)} % in ${curve}` };
  }
  if (curve.startsWith('phase'))
    return { excess: size / STILL_WITHIN.phaseDeg, text: `${size.toFixed(2)}° in ${curve}` };
  return { excess: size / STILL_WITHIN.tipper, text: `${size.toFixed(3)} in ${curve}` };
}

/** Each station and frequency, of those at `indices`, at which a mode has not stood still. */
export function responseChanges(
  before: readonly StationResponse[],
  after: readonly StationResponse[],
  mode: SectionMode,
  indices: readonly number[],
): ResponseChange[] {
  const changes = after.flatMap((station, s) =>
    indices.map((index) => {
      const ofCurves = CURVES_OF[mode].map((curve) =>
        changeOf(curve, before[s]![curve][index]!, station[curve][index]!),
      );
      return { offsetM: station.offset_m, index, ...greatest(ofCurves, ({ excess }) => excess)! };
    }),
  );
  return changes.filter(({ excess }) => excess > 1);
}
