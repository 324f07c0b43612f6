import { layoutOf, type PlacedStation } from '../geometry/layout';
import { offsetAlongM } from '../geometry/map-points';
import { DEG } from '../numerics/angles';
import { isPresent } from '../numerics/arrays';
import { significant } from '../numerics/rounding';
import { mean } from '../numerics/statistics';
import { inPeriodRange, type PeriodRange } from '../survey/frequencies';
import { hasImpedance, MODES, type Mode, type Station, type Survey } from '../survey/station';
import { inFirstQuadrant, soundingCurve, type SoundingPoint } from '../tensor/impedance';
import { curveGridOf } from './curve-grid';
import { inShiftAxes, type ShiftAxes } from './shift-axes';
import { filterShifts, type SpatialFilter } from './shift-filters';
import { krigeShifts, type KrigedShifts, type ModeShifts } from './kriging/shift-kriging';
import { MIN_STATIONS } from './kriging/shift-part';
import { referencesOf } from './shift-references';
import { surfaceLevelEstimator, type Level } from './kriging/surface-level';

export const SHIFT_METHODS = ['kriging', 'ama', 'loess', 'refmedian', 'bilateral', 'none'] as const;

/** The factors by which a station's apparent resistivities are too high, in axes turned `axes` degrees east of north. */
export interface ShiftFactors {
  station: string;
  xy: number | null;
  yx: number | null;
  axes: number;
  /** Standard deviations of log10 of the factors. The survey's mean shift is unknowable, and is not in them. */
  xyLog10Error: number | null;
  yxLog10Error: number | null;
}

export interface ShiftOptions {
  method: 'kriging' | SpatialFilter;
  halfWindow: number;
  axes: ShiftAxes;
  periodRange?: PeriodRange;
}

/** Only kriging gives more than the factors. */
export interface ShiftEstimate extends Partial<Omit<KrigedShifts, 'shifts'>> {
  factors: ShiftFactors[];
  /** How many decades of period the typical station gave. */
  spanDecades?: number;
}

/** A station as it was given, with its curves in the axes of the correction. */
interface Site extends PlacedStation {
  axesDeg: number;
  curves: Record<Mode, SoundingPoint[]>;
  /** Distance along the line, or null where the survey is no profile. */
  offsetM: number | null;
}

/** The part of a curve that the shift is estimated from. */
function curveInBand(station: Station, mode: Mode, { periodRange, method }: ShiftOptions): SoundingPoint[] {
  const curve = soundingCurve(station, mode);
  if (periodRange) return curve.filter((point) => inPeriodRange(point.frequency, periodRange));
  if (method === 'kriging') return curve;
  // The spatial filters compare the top decade, for that is where geology varies least.
  return curve.filter((point) => point.frequency >= curve[0]!.frequency / 10);
}

/** The stations that have a position, and a phase in its quadrant. */
function usableSites(survey: Survey, options: ShiftOptions): Site[] {
  const layout = layoutOf(survey);
  const sites = layout.placed.map((point): Site => {
    const turned = inShiftAxes(point.station, options.axes);
    return {
      ...point,
      axesDeg: turned.rotation[0]!,
      curves: { xy: curveInBand(turned, 'xy', options), yx: curveInBand(turned, 'yx', options) },
      offsetM: layout.isProfile ? offsetAlongM(point, layout.azimuthDeg) : null,
    };
  });
  return sites.filter(({ curves }) => [...curves.xy, ...curves.yx].some(inFirstQuadrant));
}

const hasEitherMode = ({ xy, yx }: ModeShifts): boolean => xy !== null || yx !== null;

function filterBothModes(sites: readonly Site[], filter: SpatialFilter, halfWindow: number): ModeShifts[] {
  const curvesIn = (mode: Mode) => sites.map((site) => ({ ...site, curve: site.curves[mode] }));
  const xy = filterShifts(curvesIn('xy'), filter, halfWindow);
  const yx = filterShifts(curvesIn('yx'), filter, halfWindow);
  return sites.map((_, i) => ({ xy: xy[i] ?? null, yx: yx[i] ?? null }));
}

function krigeSites(sites: readonly Site[], axes: ShiftAxes) {
  const grid = curveGridOf(sites.map(({ curves }) => curves));
  if (grid.frequencies.length === 0) return null;
  const levelOf = surfaceLevelEstimator();
  const surfaceLevels = sites.map(({ curves }) => ({ xy: levelOf(curves.xy), yx: levelOf(curves.yx) }));
  const kriged = krigeShifts(sites, referencesOf(grid, surfaceLevels), axes.kind !== 'measured');
  return kriged && { ...kriged, spanDecades: Math.log10(grid.frequencies[0]! / grid.frequencies.at(-1)!) };
}

/** One factor for both modes moves no phase in any axes. */
function commonPart({ xy, yx }: ModeShifts): ModeShifts {
  const modes = [xy, yx].filter(isPresent);
  const common = {
    value: mean(modes.map(({ value }) => value)),
    variance: mean(modes.map(({ variance }) => variance)),
  };
  return { xy: common, yx: common };
}

const changesAxes = ({ rotation }: Station): boolean => rotation.some((angle) => angle !== rotation[0]);

function toFactors({ station, axesDeg }: Site, shifts: ModeShifts, axes: ShiftAxes): ShiftFactors {
  const { xy, yx } = axes.kind === 'measured' && changesAxes(station) ? commonPart(shifts) : shifts;
  const factorOf = (shift: Level | null) => (shift ? significant(10 ** shift.value, 6) : null);
  const errorOf = (shift: Level | null) => (shift ? significant(Math.sqrt(shift.variance), 3) : null);
  return {
    station: station.name,
    xy: factorOf(xy),
    yx: factorOf(yx),
    axes: axesDeg,
    xyLog10Error: errorOf(xy),
    yxLog10Error: errorOf(yx),
  };
}

/** Factors for every station that has a position and an impedance; none if there are too few to compare. */
export function estimateShifts(survey: Survey, options: ShiftOptions): ShiftEstimate {
  const { method, halfWindow, axes } = options;
  const sites = usableSites(survey, options);
  if (sites.length < MIN_STATIONS) return { factors: [] };
  const found = method === 'kriging' ? krigeSites(sites, axes) : { shifts: filterBothModes(sites, method, halfWindow) };
  if (!found) return { factors: [] };
  const { shifts, ...basis } = found;
  const factors = sites.flatMap((site, i) => (hasEitherMode(shifts[i]!) ? toFactors(site, shifts[i]!, axes) : []));
  return { factors, ...basis };
}

/** Factors of 1, in each file's own axes. */
export function unitFactors(survey: Survey): ShiftFactors[] {
  return survey.filter(hasImpedance).map(({ name, rotation }) => {
    return { station: name, xy: 1, yx: 1, axes: rotation[0]!, xyLog10Error: null, yxLog10Error: null };
  });
}

/** `share` of each factor, in the logarithm. What is left out is added to its error. */
export function scaleFactors(factors: ShiftFactors, share: number): ShiftFactors {
  const scaled = { ...factors };
  for (const mode of MODES) {
    const factor = factors[mode];
    if (factor === null) continue;
    const error = Math.hypot(factors[`${mode}Log10Error`] ?? 0, (1 - share) * Math.log10(factor));
    scaled[mode] = significant(factor ** share, 6);
    scaled[`${mode}Log10Error`] = significant(error, 3);
  }
  return scaled;
}

/** A shift that is this near to one of the factors' axes does not depend on the other's factor. */
const NEGLIGIBLE_SHARE = Math.sin(10 * DEG) ** 2;

/**
 * The factor on the resistivity of an electric field along an azimuth: the squared length that the two gains give it.
 * They turn it too, but that is twist and shear. Null if it depends on a factor that is not given.
 */
export function factorAlong({ xy, yx, axes }: Pick<ShiftFactors, 'xy' | 'yx' | 'axes'>, azimuthDeg: number) {
  const shareOfY = Math.sin((azimuthDeg - axes) * DEG) ** 2;
  if (xy !== null && yx !== null) return (1 - shareOfY) * xy + shareOfY * yx;
  if (shareOfY <= NEGLIGIBLE_SHARE) return xy;
  return 1 - shareOfY <= NEGLIGIBLE_SHARE ? yx : null;
}
