/** A station's values as they are plotted: in some axes, with or without its corrections, each with what became of it. */
import type { Angles } from '../../../mt/decomposition/groom-bailey';
import { DEG, wrapAngle } from '../../../mt/numerics/angles';
import { abs, argDeg, negate, type Complex } from '../../../mt/numerics/complex';
import { IDENTITY, invert, multiply, transpose, type Matrix } from '../../../mt/numerics/matrix';
import type { Flag } from '../../../mt/quality/flag';
import { hasData, IMPEDANCE, isTipper, TIPPER, type Component, type Station } from '../../../mt/survey/station';
import { apparentResistivity } from '../../../mt/tensor/impedance';
import { alignTo, rotateTo, rotationMatrix, transformTensors } from '../../../mt/tensor/rotation';
import { correctorFor, type Correction } from '../../shared/correction';
import type { Shift } from '../../shared/edits';
import type { Review } from './review';

export const STATUSES = {
  kept: 'In use',
  suspect: 'Flagged, in use',
  overruled: 'Kept by you',
  flagged: 'Masked by QC',
  masked: 'Masked by you',
  dropped: 'Dropped by the correction',
};

export type Status = keyof typeof STATUSES;

/** `rho` is log10 of apparent resistivity. The tipper has `re` and `im`. */
export type Quantity = 'rho' | 'phase' | 're' | 'im';

export interface CurvePoint {
  index: number;
  frequency: number;
  component: Component;
  z: Complex;
  error: number | null;
  /** The components in the file's own axes that it is made of. Those are what a mask names. */
  sources: readonly Component[];
  status: Status;
  flags: Flag[];
  whyDropped?: string;
}

export const isInUse = ({ status }: CurvePoint): boolean => !['flagged', 'masked', 'dropped'].includes(status);

/** The phase of yx is that of −Zyx, so that both modes lie in the first quadrant. */
export function valueOf({ z, frequency, component }: CurvePoint, quantity: Quantity): number {
  if (quantity === 'rho') return Math.log10(apparentResistivity(z, frequency));
  if (quantity === 'phase') return argDeg(component === 'yx' ? negate(z) : z);
  return quantity === 're' ? z[0] : z[1];
}

/** One standard deviation, to first order. */
export function errorOf({ z, error }: CurvePoint, quantity: Quantity): number | null {
  if (!error) return null;
  if (quantity === 'rho') return (2 * error) / abs(z) / Math.LN10;
  return quantity === 'phase' ? error / abs(z) / DEG : error;
}

const AT_RIGHT_ANGLES = { xx: 'yy', xy: 'yx', yx: 'xy', yy: 'xx', tx: 'ty', ty: 'tx' } as const;

const SAME_AXES_DEG = 1e-6;

const isMultipleOf = (angleDeg: number, stepDeg: number): boolean =>
  Math.abs(wrapAngle(angleDeg, stepDeg)) < SAME_AXES_DEG;

function sourcesOf(component: Component, turnDeg: number): readonly Component[] {
  if (isMultipleOf(turnDeg, 180)) return [component];
  if (isMultipleOf(turnDeg, 90)) return [AT_RIGHT_ANGLES[component]];
  return isTipper(component) ? TIPPER : IMPEDANCE;
}

export interface ShownCorrection extends Correction {
  /** What a solver then found: the matrix C in Z → C Z, in axes at `axesDeg`. */
  solved: { matrix: Matrix; axesDeg: number } | null;
}

export const AS_MEASURED: ShownCorrection = { shift: null, distortion: null, solved: null };

function withoutSolved(station: Station, { solved }: ShownCorrection): Station {
  if (!solved) return station;
  return transformTensors(station, (index) => {
    const toAxes = rotationMatrix(solved.axesDeg - station.rotation[index]!);
    return [multiply(transpose(toAxes), multiply(invert(solved.matrix) ?? IDENTITY, toAxes)), IDENTITY];
  });
}

const WHY_DROPPED = {
  ofWholeTensor: 'Correcting it would put its phase out of its quadrant.',
  ofPart: 'Correcting it needs an element of the tensor that is masked or missing.',
};

export class Sounding {
  /** How far it stays from the wanted axes, for lack of a full tensor. */
  readonly misalignmentDeg: number;
  /** Null where no twist and shear are removed. */
  readonly angles: Angles | null;
  /** The values that QC and the user leave, and those that the corrections then leave. */
  private readonly clean: Station;
  private readonly inUse: Station;
  /** A value is drawn where the first of these has it. The last is as measured. */
  private readonly drawn: Station[];
  private readonly points = new Map<Component, CurvePoint[]>();

  /** With no `axesDeg` it is in the file's own axes. */
  constructor(
    readonly review: Review,
    readonly correction: ShownCorrection,
    readonly axesDeg: number | null,
  ) {
    const { raw, clean } = review.checked;
    const alignment = axesDeg === null ? null : alignTo(hasData(clean) ? clean : raw, axesDeg);
    const turned = (station: Station) => (alignment ? rotateTo(station, alignment.station.rotation) : station);
    const { angles, apply } = correctorFor(clean, correction);
    this.misalignmentDeg = alignment?.misalignmentDeg ?? 0;
    this.angles = angles;
    this.clean = turned(clean);
    this.inUse = turned(apply(clean));
    this.drawn = [
      withoutSolved(this.inUse, correction),
      withoutSolved(turned(apply(raw)), correction),
      this.inUse,
      turned(raw),
    ];
  }

  get isCorrected(): boolean {
    return Boolean(this.correction.shift ?? this.angles ?? this.correction.solved);
  }

  withShift(shift: Shift | null): Sounding {
    return new Sounding(this.review, { ...this.correction, shift }, this.axesDeg);
  }

  /** Of x, in degrees east of north. */
  get azimuthDeg(): number {
    return this.inUse.rotation[0] ?? 0;
  }

  /** Whether its axes are oblique to the file's. */
  get isMixed(): boolean {
    return !isMultipleOf(this.azimuthDeg - (this.review.station.rotation[0] ?? 0), 90);
  }

  pointsOf(component: Component): CurvePoint[] {
    if (!this.points.has(component)) {
      const points = this.inUse.frequencies.flatMap((_, index) => this.pointAt(index, component) ?? []);
      this.points.set(component, points);
    }
    return this.points.get(component)!;
  }

  private pointAt(index: number, component: Component): CurvePoint | null {
    const { review, clean, inUse } = this;
    const holder = this.drawn.find(({ values }) => values[component][index]);
    const z = holder?.values[component][index];
    if (!z || (!isTipper(component) && abs(z) === 0)) return null;

    const sources = sourcesOf(component, inUse.rotation[index]! - review.station.rotation[index]!);
    const values = sources.map((source) => ({ index, component: source }));
    const flags = [...new Set(values.flatMap((value) => review.flagsOf(value)))];
    const marks = values.map((value) => review.markOf(value));
    const isUsed = Boolean(inUse.values[component][index]);
    const error = holder.errors[component][index] ?? null;
    const point = { index, frequency: inUse.frequencies[index]!, component, z, error, sources, flags };
    if (isUsed || !clean.values[component][index]) return { ...point, status: statusOf(isUsed, marks, flags) };
    const isWhole = IMPEDANCE.every((element) => clean.values[element][index]);
    return { ...point, status: 'dropped', whyDropped: isWhole ? WHY_DROPPED.ofWholeTensor : WHY_DROPPED.ofPart };
  }
}

function statusOf(isUsed: boolean, marks: readonly (string | undefined)[], flags: readonly Flag[]): Status {
  if (!isUsed) return marks.includes('mask') ? 'masked' : 'flagged';
  if (flags.length === 0) return 'kept';
  return marks.includes('keep') ? 'overruled' : 'suspect';
}

const soundings = new WeakMap<Review, { key: string; sounding: Sounding }>();

/** The same object until something that it is made from changes. */
export function soundingOf(review: Review, correction: ShownCorrection, axesDeg: number | null): Sounding {
  const key = JSON.stringify([correction, axesDeg]);
  if (soundings.get(review)?.key !== key)
    soundings.set(review, { key, sounding: new Sounding(review, correction, axesDeg) });
  return soundings.get(review)!.sounding;
}
