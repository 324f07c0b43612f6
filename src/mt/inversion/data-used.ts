/** What went into an inversion or a deck, in brief. */
import { extent } from '../numerics/statistics';
import type { ErrorFloors, FitRow, Inversion } from './inversion';

export interface DataUsed {
  nStations: number;
  /** The shortest and the longest. */
  periodsS: [number, number];
  /** Such as `te`, `det`, `xy` and `tipper`. */
  modes: string[];
  /** `impedance` is a fraction of |Z|. Absent where they are not recorded. */
  errorFloors?: ErrorFloors & { impedance?: number };
}

type Datum = Pick<FitRow, 'frequency' | 'component'> & { station: string | number };

export function dataUsedIn(data: readonly Datum[], errorFloors: DataUsed['errorFloors']): DataUsed {
  return {
    nStations: new Set(data.map(({ station }) => station)).size,
    periodsS: extent(data.map(({ frequency }) => 1 / frequency)),
    modes: [...new Set(data.map(({ component }) => component.split('_')[0]!))].sort(),
    ...(errorFloors && { errorFloors }),
  };
}

export const dataUsedBy = ({ fit, errorFloors }: Inversion): DataUsed => dataUsedIn(fit, errorFloors);
