/** Makes one sounding of several at a site: in common axes, at one level, and weighted by their errors where they overlap. */
import { DEG } from '../numerics/angles';
import { differences } from '../numerics/cells';
import { abs, div, mul, sub, weightedSum, type Complex } from '../numerics/complex';
import { IDENTITY, type Matrix } from '../numerics/matrix';
import { significant } from '../numerics/rounding';
import { extent, median, quantile, robustDeviation, sum } from '../numerics/statistics';
import { resample } from '../processing/decimation';
import { reversedModes } from '../quality/polarity';
import { FREQUENCY_TOLERANCE, frequencyIndex, measuredFrequencies } from '../survey/frequencies';
import {
  COMPONENTS,
  curvesOf,
  editableCopy,
  IMPEDANCE,
  isTipper,
  measuredAt,
  MODES,
  type Component,
  type Mode,
  type Station,
} from '../survey/station';
import { ASSUMED_RELATIVE_ERROR, impedanceScale, relativeError } from '../tensor/magnitude';
import { alignTo, inConstantAxes, transformTensors } from '../tensor/rotation';

export interface MergedPart {
  /** In the common axes, at its own level. */
  station: Station;
  /** The frequencies that it shares with the parts before it. */
  nShared: number;
  /** What its apparent resistivities were multiplied by. */
  factors: Record<Mode, number>;
  /** The typical difference from those parts that is left, in errors. Null for the first, and where nothing is shared. */
  misfit: number | null;
  doubt?: 'other_axes' | 'no_overlap' | 'reversed' | 'other_directions' | 'other_level' | 'other_curves';
}

/** Of the tensor's size, and for the tipper as it stands. No two recordings agree better. */
const ERROR_FLOOR = 0.03;

/** Fewer shared frequencies tell no level. */
const MIN_SHARED = 3;

/** A level is changed only by an offset of so many standard errors. */
const SIGNIFICANT_OFFSET = 2.5;

/** Beyond these the parts disagree: a ratio of resistivities, the misfit, a turn of the electric field, and one of axes that cannot be turned. */
const LIMITS = { factor: 2, misfit: 2, turnDeg: 20, axesDeg: 5 };

/** A level that the overlap gives less surely than this, as a share of |Z|, is not known. */
const MAX_LEVEL_ERROR = 0.1;

/** Only frequencies whose errors are within so many times those of the best quarter tell the level. */
const LEVEL_ERROR_RATIO = 3;

/** The median length of a two-dimensional standard normal vector. */
const RAYLEIGH_MEDIAN = 1.1774;

/** The standard error of a median over that of a mean. */
const MEDIAN_ERROR = 1.25;

/** A station at another's frequencies, as far as it spans them. */
function atFrequenciesOf(station: Station, { frequencies }: Station): Station {
  const nPerDecade = (frequencies.length - 1) / Math.log10(frequencies[0]! / frequencies.at(-1)!) || 1;
  return resample(station, frequencies, { nPerDecade, method: 'bin', snrThreshold: 0 });
}

const sizeAt = (station: Station, component: Component, index: number): number =>
  isTipper(component) ? 1 : (impedanceScale(station, index) ?? 0);

const errorAt = (station: Station, component: Component, index: number): number =>
  station.errors[component][index] ?? ASSUMED_RELATIVE_ERROR * sizeAt(station, component, index);

/** The real part of A B⁻¹, or with an element missing, the ratios of the sizes of the modes. */
function ratioAt(a: Station, b: Station, index: number): (number | null)[] {
  const [axx, axy, ayx, ayy] = IMPEDANCE.map((component) => a.values[component][index]);
  const [bxx, bxy, byx, byy] = IMPEDANCE.map((component) => b.values[component][index]);
  if (!(axx && axy && ayx && ayy && bxx && bxy && byx && byy))
    return [axy && bxy ? abs(axy) / abs(bxy) : null, null, null, ayx && byx ? abs(ayx) / abs(byx) : null];
  const determinant = sub(mul(bxx, byy), mul(bxy, byx));
  const cross = (p: Complex, q: Complex, r: Complex, s: Complex) => div(sub(mul(p, q), mul(r, s)), determinant)[0];
  return [cross(axx, byy, axy, byx), cross(axy, bxx, axx, bxy), cross(ayx, byy, ayy, byx), cross(ayy, bxx, ayx, bxy)];
}

/**
 * The real matrix that brings `other` to the level of `base`. Other dipoles have another galvanic distortion, which in
 * turned axes mixes the fields too. It is the identity as far as the overlap cannot tell it from that.
 */
function levelOf(base: Station, other: Station): { matrix: Matrix; error: number } {
  const rows = base.frequencies.flatMap((_, index) => {
    const ratio = ratioAt(base, other, index);
    const error = Math.hypot(...[base, other].map((one) => relativeError(one, index) ?? ASSUMED_RELATIVE_ERROR));
    return ratio.some(Number.isFinite) ? { ratio, error } : [];
  });
  const errorLimit =
    LEVEL_ERROR_RATIO *
    quantile(
      rows.map(({ error }) => error),
      0.25,
    );
  const best = rows.filter(({ error }) => error <= errorLimit);
  if (best.length < MIN_SHARED) return { matrix: IDENTITY, error: Infinity };

  const errorOfMedian = (scatter: number) => (MEDIAN_ERROR * scatter) / Math.sqrt(best.length);
  const stated = median(best.map(({ error }) => error));
  const elements = IDENTITY.map((unit, k) => {
    const values = best.flatMap(({ ratio }) => (Number.isFinite(ratio[k]) ? ratio[k]! : []));
    if (values.length < MIN_SHARED) return unit;
    const standardError = errorOfMedian(Math.max(stated, robustDeviation(values)));
    return Math.abs(median(values) - unit) > SIGNIFICANT_OFFSET * standardError ? median(values) : unit;
  });
  return { matrix: elements as unknown as Matrix, error: errorOfMedian(stated) };
}

function misfitOf(base: Station, other: Station): { nShared: number; misfit: number | null } {
  const rows = base.frequencies.map((_, index) =>
    MODES.flatMap((mode) => {
      const [a, b] = [base.values[mode][index], other.values[mode][index]];
      if (!a || !b) return [];
      const floor = ERROR_FLOOR * sizeAt(base, mode, index);
      const error = Math.hypot(...[base, other].map((one) => Math.max(floor, errorAt(one, mode, index))));
      return { mode, distance: abs(sub(a, b)) / error / RAYLEIGH_MEDIAN };
    }),
  );
  const byMode = MODES.map((mode) => rows.flat().flatMap((one) => (one.mode === mode ? one.distance : [])));
  const misfits = byMode.filter((distances) => distances.length > 0).map(median);
  return {
    nShared: rows.filter((row) => row.length > 0).length,
    misfit: misfits.length > 0 ? Math.max(...misfits) : null,
  };
}

/** Two values that differ by more than their errors give a mean whose error says so. */
function averaged(base: Station, other: Station): Station {
  const result = editableCopy(base);
  for (const index of base.frequencies.keys()) {
    for (const component of COMPONENTS) {
      const having = [base, other].filter((one) => one.values[component][index]);
      const values = having.map((one) => one.values[component][index]!);
      if (having.length < 2) {
        result.values[component][index] = values[0] ?? null;
        result.errors[component][index] = having[0]?.errors[component][index] ?? null;
        continue;
      }
      const errors = having.map((one) => errorAt(one, component, index));
      const total = sum(errors, (error) => error ** -2);
      const discord = abs(sub(values[0]!, values[1]!)) / Math.hypot(...errors) / Math.SQRT2;
      result.values[component][index] = weightedSum(
        values,
        errors.map((error) => error ** -2 / total),
      );
      const hasErrors = having.some((one) => one.errors[component][index]);
      result.errors[component][index] = hasErrors ? Math.max(1, discord) / Math.sqrt(total) : null;
    }
  }
  return result;
}

/** A step between frequencies that is this many times the usual one is a gap. */
const GAP_STEPS = 1.6;

/** `base`, with the frequencies that `other` has beyond its ends and in its gaps. Correlations are of one recording, and are dropped. */
function extended(base: Station, other: Station): Station {
  const own = measuredFrequencies(base);
  const maxStep = GAP_STEPS * -median(differences(own.map(Math.log)));
  function isNew(frequency: number): boolean {
    const next = frequencyIndex(own, frequency);
    const [above, below] = [next < 0 ? own.at(-1) : own[next - 1], own[next]];
    const isSame = below !== undefined && below >= frequency * (1 - FREQUENCY_TOLERANCE);
    return !isSame && (above === undefined || below === undefined || Math.log(above / below) > maxStep);
  }
  const rowsOf = (station: Station, isWanted: (frequency: number) => boolean) =>
    station.frequencies.flatMap((frequency, index) =>
      measuredAt(station, index) && isWanted(frequency) ? { station, index, frequency } : [],
    );
  const rows = [...rowsOf(base, () => true), ...rowsOf(other, isNew)].sort((a, b) => b.frequency - a.frequency);
  return {
    ...base,
    frequencies: rows.map(({ frequency }) => frequency),
    rotation: rows.map(({ station, index }) => station.rotation[index]!),
    values: curvesOf((component) => rows.map(({ station, index }) => station.values[component][index] ?? null)),
    errors: curvesOf((component) => rows.map(({ station, index }) => station.errors[component][index] ?? null)),
    correlations: undefined,
  };
}

function doubtOf({ factors, misfit }: MergedPart, [xx, xy, yx, yy]: Matrix, levelError: number): MergedPart['doubt'] {
  if (levelError > MAX_LEVEL_ERROR) return 'no_overlap';
  const turnsDeg = [Math.atan(Math.abs(xy / xx)) / DEG, Math.atan(Math.abs(yx / yy)) / DEG];
  if (turnsDeg.some((turnDeg) => turnDeg > LIMITS.turnDeg)) return 'other_directions';
  if (xx < 0 || yy < 0) return 'reversed';
  if (misfit! > LIMITS.misfit) return 'other_curves';
  const isFar = Object.values(factors).some((factor) => Math.max(factor, 1 / factor) > LIMITS.factor);
  return isFar ? 'other_level' : undefined;
}

function withPart(base: Station, given: Station): { merged: Station; part: MergedPart } {
  const { station, misalignmentDeg } = alignTo(given, base.rotation[0]!);
  const { matrix, error } = levelOf(base, atFrequenciesOf(station, base));
  const levelled = transformTensors(station, () => [matrix, IDENTITY]);
  const shared = atFrequenciesOf(levelled, base);
  const [xx, xy, yx, yy] = matrix;
  const factors = { xy: significant(xx ** 2 + xy ** 2, 3), yx: significant(yx ** 2 + yy ** 2, 3) };
  const part = { station, factors, ...misfitOf(base, shared) };
  const doubt = misalignmentDeg > LIMITS.axesDeg ? 'other_axes' : doubtOf(part, matrix, error);
  return { merged: extended(averaged(base, shared), levelled), part: { ...part, doubt } };
}

/** In decades. It is negative across a gap. */
function overlapOf(a: Station, b: Station): number {
  const [[lowA, highA], [lowB, highB]] = [extent(measuredFrequencies(a)), extent(measuredFrequencies(b))];
  return Math.log10(Math.min(highA, highB) / Math.max(lowA, lowB));
}

/** The widest band that has no reversed wire keeps its axes and its level, and the others join it by how much they overlap. */
export function mergeSoundings(soundings: readonly Station[]): { station: Station; parts: MergedPart[] } {
  const waiting = soundings.toSorted(
    (a, b) => reversedModes(a).length - reversedModes(b).length || overlapOf(b, b) - overlapOf(a, a),
  );
  let station = inConstantAxes(waiting.shift()!);
  const parts: MergedPart[] = [{ station, nShared: 0, factors: { xy: 1, yx: 1 }, misfit: null }];
  while (waiting.length > 0) {
    waiting.sort((a, b) => overlapOf(station, b) - overlapOf(station, a));
    const { merged, part } = withPart(station, waiting.shift()!);
    station = merged;
    parts.push(part);
  }
  const names = parts.map((part) => part.station.name).join(', ');
  return { station: { ...station, history: [...station.history, `Merged from ${names}.`] }, parts };
}
