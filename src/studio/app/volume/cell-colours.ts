import { colouring, type ContinuousScale } from '../../../figures/drawing/colours';
import { faded } from '../results/section-paint';
import type { Volume } from './volume';

const FADE_OF_UNSEEN = 0.7;

/** Gives the colour at a depth under a column; null where there is no model. */
export function cellColouring(volume: Volume, scale: ContinuousScale, isUnveiled: boolean | undefined) {
  const colourOf = colouring(scale);
  return (column: number, depthM: number): string | null => {
    const value = column < 0 || depthM < 0 ? NaN : volume.valueUnder(column, depthM);
    if (Number.isNaN(value)) return null;
    return isUnveiled || volume.isSeen(column, depthM) ? colourOf(value) : faded(colourOf(value), FADE_OF_UNSEEN);
  };
}
