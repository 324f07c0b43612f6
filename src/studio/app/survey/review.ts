/** A station as QC and the user's marks leave it. */
import { clamp } from '../../../mt/numerics/rounding';
import { checkStation, type CheckedStation, type CheckOptions } from '../../../mt/quality/check';
import { isMasking, valueKey, valuesOf, type Flag } from '../../../mt/quality/flag';
import { countValues } from '../../../mt/quality/scores/scores';
import { hasData, type Component, type Station } from '../../../mt/survey/station';
import { markAt, markKey, rulesOf, type Action, type Marks } from '../../shared/marks';

export interface Value {
  index: number;
  /** In the file's own axes. */
  component: Component;
}

export const GRADES = { good: 'Good', fair: 'Fair', poor: 'Poor', out: 'Left out' };

export type Grade = keyof typeof GRADES;

export interface Standing {
  grade: Grade;
  shareInUse: number;
  /** Of those that QC and the user leave, by the plan's corrections. */
  nDropped: number;
}

/** The share of its values that a good station keeps. It only chooses a colour. */
const MIN_GOOD_SHARE = 0.85;

/** With less, a station is poor, whoever or whatever took the rest. */
const MIN_FAIR_SHARE = 0.25;

/** Nothing is worked out until it is asked for, so a large survey opens at once. */
export class Review {
  private checkedStation?: CheckedStation;
  private flagsByValue?: Map<string, Flag[]>;

  constructor(
    readonly station: Station,
    readonly found: readonly Flag[],
    readonly marks: Marks,
    readonly options: CheckOptions,
  ) {}

  get checked(): CheckedStation {
    return (this.checkedStation ??= checkStation(this.station, this.found, rulesOf(this.marks), this.options));
  }

  /** QC's own. */
  get flags(): Flag[] {
    return this.checked.flags.filter(({ reason }) => reason !== 'user_mask');
  }

  /** `nDropped` are the values that the plan's corrections drop. */
  standing(nDropped: number): Standing {
    const { clean, quality, flags } = this.checked;
    const shareInUse = clamp((countValues(clean) - nDropped) / Math.max(1, countValues(this.station)), 0, 1);
    if (shareInUse === 0) return { shareInUse, nDropped, grade: 'out' };
    const isWeak = flags.some(({ reason }) => reason === 'low_coverage' || reason === 'low_snr');
    if (isWeak || shareInUse < MIN_FAIR_SHARE) return { shareInUse, nDropped, grade: 'poor' };
    return { shareInUse, nDropped, grade: quality.fracOk >= MIN_GOOD_SHARE ? 'good' : 'fair' };
  }

  get isMaskedWhole(): boolean {
    return !hasData(this.checked.clean) && this.allValues.every((value) => this.markOf(value) === 'mask');
  }

  private get allValues(): Value[] {
    return valuesOf(this.station, { index: null, component: null, reason: 'user_mask', evidence: '' });
  }

  markOf({ index, component }: Value): Action | undefined {
    return markAt(this.marks, markKey(this.station.frequencies[index]!, component));
  }

  /** A remark on the whole station is no flag of each of its values. */
  flagsOf({ index, component }: Value): Flag[] {
    if (!this.flagsByValue) {
      this.flagsByValue = new Map();
      for (const flag of this.flags.filter((one) => one.index !== null || this.masks(one))) {
        const keys = valuesOf(this.station, flag).map((value) => valueKey(value.index, value.component));
        for (const key of keys) this.flagsByValue.set(key, [...(this.flagsByValue.get(key) ?? []), flag]);
      }
    }
    return this.flagsByValue.get(valueKey(index, component)) ?? [];
  }

  masks(flag: Flag): boolean {
    const isMended = flag.reason === 'reversed_polarity' && this.checked.flipped;
    return isMasking(flag, this.options.mask) && !isMended;
  }

  isMaskedByQc(value: Value): boolean {
    return this.flagsOf(value).some((flag) => this.masks(flag));
  }
}

const reviews = new WeakMap<Station, Review>();

/** The same object until something that it is made from changes. */
export function reviewOf(station: Station, found: readonly Flag[], marks: Marks, options: CheckOptions): Review {
  const last = reviews.get(station);
  if (last?.found === found && last.marks === marks && last.options === options) return last;
  const review = new Review(station, found, marks, options);
  reviews.set(station, review);
  return review;
}
