/**
 * A shift multiplies every resistivity that a station measures. So it can be read from any property of the ground that
 * is continuous between stations: the cover's resistivity under one survey, the basement's under another. Each such
 * property is a reference. This file lists them, and `krigePart` weighs them by what the data say.
 */
import { DEG } from '../numerics/angles';
import { isPresent, range } from '../numerics/arrays';
import { median, medianOrNull, sum } from '../numerics/statistics';
import { MODES, type Mode } from '../survey/station';
import { LOG10_RHO_PER_LN_Z } from '../tensor/impedance';
import { POINTS_PER_DECADE, splitIntoBands, type CurveGrid, type GridPoint } from './curve-grid';
import type { Level } from './kriging/surface-level';

/** What one mode of one station shows of a reference. */
export interface Reading extends Level {
  /** Its phase in the same band, less the survey's. */
  phaseDeg: number;
}

export type ModeReadings = Record<Mode, Reading | null>;

export interface Reference {
  name: string;
  /** `deepest` is the last of several decades. */
  kind: 'topLayer' | 'deepest' | 'other';
  /** By station, as log10 of a resistivity, less the survey's median. */
  readings: ModeReadings[];
}

/** What the phase adds to log10 of the apparent resistivity, to give a property of the ground. */
type PhaseTerm = (phaseRad: number) => number;

/**
 * The two quantities of the ρ*–z* transform (Schmucker 1970, Bull. Scripps Inst. Oceanogr. 13). ρ* is the resistivity
 * beneath a cover that is all resistive (phases above 45°) or a thin conductive sheet (below 45°), so a change of cover
 * leaves it alone. z* is the depth of the induced currents; a shift scales its square as it does a resistivity.
 */
const PROPERTIES: Record<string, PhaseTerm> = {
  'apparent resistivity': () => 0,
  'resistivity beneath the cover': (phase) =>
    phase > Math.PI / 4 ? Math.log10(2 * Math.cos(phase) ** 2) : -Math.log10(2 * Math.sin(phase) ** 2),
  'depth of the currents': (phase) => 2 * Math.log10(Math.sin(phase)),
};

/** Towards 0° and 90° the phase terms grow without limit, and would be all noise. A judgement. */
const PHASE_LIMITS_DEG = { min: 8, max: 82 };

/** No value counts as better than this, whatever its error bar says. A judgement. */
const MIN_RELATIVE_ERROR = 0.01;

/** A station with no data in a band shows its nearest band instead, which is this uncertain for each band between. */
const LOG10_PER_MISSING_BAND = 0.25;

/** For the slope of a phase term, by differences. */
const PHASE_STEP_RAD = 0.01;

function levelAt({ log10Rho, phaseDeg, relativeError }: GridPoint, phaseTerm: PhaseTerm): Level {
  const phase = Math.min(PHASE_LIMITS_DEG.max, Math.max(PHASE_LIMITS_DEG.min, phaseDeg)) * DEG;
  // The phase's error in radians is the relative error of |Z|.
  const error = Math.max(MIN_RELATIVE_ERROR, relativeError);
  const slope = (phaseTerm(phase + PHASE_STEP_RAD) - phaseTerm(phase - PHASE_STEP_RAD)) / (2 * PHASE_STEP_RAD);
  return { value: log10Rho + phaseTerm(phase), variance: (LOG10_RHO_PER_LN_Z ** 2 + slope ** 2) * error ** 2 };
}

/** By station and frequency, less the survey's median at that frequency, so that gaps in a sloping curve bias nothing. */
function departuresOf(grid: CurveGrid, mode: Mode, phaseTerm: PhaseTerm): (Reading | null)[][] {
  const readings = grid.curves.map((station) =>
    station[mode].map((point) => point && { ...levelAt(point, phaseTerm), phaseDeg: point.phaseDeg }),
  );
  const typical = grid.frequencies.map((_, k) => ({
    value: medianOrNull(readings.map((curve) => curve[k]?.value)) ?? 0,
    phaseDeg: medianOrNull(readings.map((curve) => curve[k]?.phaseDeg)) ?? 0,
  }));
  return readings.map((curve) =>
    curve.map((reading, k) => {
      if (!reading) return null;
      const { value, phaseDeg } = typical[k]!;
      return { value: reading.value - value, variance: reading.variance, phaseDeg: reading.phaseDeg - phaseDeg };
    }),
  );
}

/** The mean of a curve over a band, weighted by its errors; null if it has nothing there. */
function bandMean(curve: readonly (Reading | null)[], band: readonly number[]): Reading | null {
  const readings = band.map((k) => curve[k]).filter(isPresent);
  if (readings.length === 0) return null;
  // Good points count alike, so that stations with different error bars still average the same periods.
  const typicalVariance = median(readings.map(({ variance }) => variance));
  const weightOf = ({ variance }: Reading) => 1 / Math.max(variance, typicalVariance);
  const total = sum(readings, weightOf);
  return {
    value: sum(readings, (reading) => weightOf(reading) * reading.value) / total,
    phaseDeg: sum(readings, (reading) => weightOf(reading) * reading.phaseDeg) / total,
    variance: 1 / total,
  };
}

function withGapsFilled(byBand: readonly (Reading | null)[]): (Reading | null)[] {
  const filled = range(byBand.length).filter((band) => byBand[band]);
  return byBand.map((own, band) => {
    if (own || filled.length === 0) return own;
    const [nearest] = filled.toSorted((a, b) => Math.abs(a - band) - Math.abs(b - band)) as [number];
    const reading = byBand[nearest]!;
    return { ...reading, variance: reading.variance + (LOG10_PER_MISSING_BAND * (nearest - band)) ** 2 };
  });
}

function periodsText({ frequencies }: CurveGrid, band: readonly number[]): string {
  const periodOf = (k: number) => Number((1 / frequencies[k]!).toPrecision(2));
  return `${periodOf(band[0]!)} to ${periodOf(band.at(-1)!)} s`;
}

function referencesOfProperty(grid: CurveGrid, property: string, bands: readonly number[][]): Reference[] {
  const [xy, yx] = MODES.map((mode) =>
    departuresOf(grid, mode, PROPERTIES[property]!).map((curve) =>
      withGapsFilled(bands.map((band) => bandMean(curve, band))),
    ),
  ) as [(Reading | null)[][], (Reading | null)[][]];
  return bands.map((band, b) => ({
    name: `the ${property} at ${periodsText(grid, band)}`,
    kind: b > 0 && b === bands.length - 1 ? 'deepest' : 'other',
    readings: xy.map((_, i) => ({ xy: xy[i]![b] ?? null, yx: yx[i]![b] ?? null })),
  }));
}

/** The surface levels, with the phases of the top band. */
function surfaceReference(levels: readonly Record<Mode, Level | null>[], topBand: Reference): Reference {
  const typical = {
    xy: medianOrNull(levels.map(({ xy }) => xy?.value)) ?? 0,
    yx: medianOrNull(levels.map(({ yx }) => yx?.value)) ?? 0,
  };
  function readingOf(station: number, mode: Mode): Reading | null {
    const level = levels[station]![mode];
    const inBand = topBand.readings[station]![mode];
    if (!level || !inBand) return inBand;
    // A curve that starts below the top band has no view of the surface, and its band's variance says so.
    const variance = Math.max(level.variance, inBand.variance);
    return { value: level.value - typical[mode], variance, phaseDeg: inBand.phaseDeg };
  }
  const readings = levels.map((_, station) => ({ xy: readingOf(station, 'xy'), yx: readingOf(station, 'yx') }));
  return { name: 'the resistivity of the top layer', kind: 'topLayer', readings };
}

export interface SurveyReadings {
  /** All have readings at the same stations. */
  references: Reference[];
  /** One reference for each decade, for its phases. */
  decades: Reference[];
}

/** The top layer, each property in each decade, and each over the whole curve. */
export function referencesOf(grid: CurveGrid, surfaceLevels: readonly Record<Mode, Level | null>[]): SurveyReadings {
  const nDecades = Math.max(1, Math.round(grid.frequencies.length / POINTS_PER_DECADE));
  const properties = Object.keys(PROPERTIES);
  const byDecade = properties.flatMap((name) => referencesOfProperty(grid, name, splitIntoBands(grid, nDecades)));
  const wholeCurve = properties.flatMap((name) => referencesOfProperty(grid, name, splitIntoBands(grid, 1)));
  const references = [surfaceReference(surfaceLevels, byDecade[0]!), ...byDecade, ...wholeCurve];
  return { references, decades: byDecade.slice(0, nDecades) };
}
