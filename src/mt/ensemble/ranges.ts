/**
 * Each cell's 90 % range. Members that fit the same data blur a boundary alike, so their scatter misses most of the error. The
 * range therefore also holds every value that the median has within the distance that the data cannot resolve. The constants
 * were fitted on known earths; docs/benchmarks.md says which.
 */
import { asMapPoint, typicalSpacingM } from '../geometry/map-points';
import {
  medianLog10Rho,
  weighedCells,
  weighedMedian,
  weightOf,
  type WeighedCell,
} from '../interpretation/weighed-cells';
import type { CellCentre } from '../inversion/parameters';
import { LOG_ERROR } from '../known/on-mesh';
import { groundCells, groundDepthsM, valueAt, type Grid, type GroundCell } from '../model/grid';
import type { Inversion } from '../model/inversion';
import { gridOf } from '../model/model';
import { groupBy } from '../numerics/arrays';
import { cellAt } from '../numerics/cells';
import { clamp } from '../numerics/rounding';
import { extent, minimum, rms, sum, Z_OF_90_PERCENT } from '../numerics/statistics';

/** All are of log10 ρ. */
export interface Ranges {
  low: Grid;
  high: Grid;
  /** The standard deviation of the median's error. */
  spread: Grid;
}

/** What the members say, beyond their median. */
export interface Scatter {
  /** Their standard deviation. */
  deviation: Grid;
  /** The standard error of the level of the whole model, which the static shifts leave open. */
  levelError: number;
  /** Their typical misfit. */
  rms: number;
}

/** Up and down are in ln depth: a smooth model trails its features downwards. Sideways is in depths, plus station spacings. */
const UNRESOLVED_IN_SECTION = { up: 0.38, down: 0.7, depths: 0.15, spacings: 0.24 };

/** A volume has fewer periods and stations that are further apart, and carries a cover far down. */
const UNRESOLVED_IN_VOLUME = { ...UNRESOLVED_IN_SECTION, up: 1.46, spacings: 0.34 };

/** A smooth model falls short of a contrast too, and the more so the greater its mean contrast within that distance. */
const GAIN = { atUnitContrast: 1.33, power: 0.38, least: 0.8 };

/** The data say little of how resistive a resistor is. It may be this share of its excess over the usual ground higher still. */
const RESISTOR_SHARE = 0.6;

/**
 * The members' random earths have one strength, and the real earth its own. So in what the data see their scatter is scaled
 * by the mean contrast of the median within that distance, or by no less than `leastPerRms` times their misfit.
 */
const SCATTER_SCALE = { perContrast: 2, leastPerRms: 0.6 };

/** The first two members hold no random earth, and may agree to 2 %. This is about the least scatter of those that do. */
const LEAST_REACH = 0.06;

/** More than for a Gaussian, since most cells near a boundary are on the side of it that the median says. */
const REACH_PER_SPREAD = 1.9;

/** A log is felt over so many times the unresolved distance. At the hole itself it leaves its own error. */
const LOG_REACH = 2;

type Direction = readonly [x: number, y: number, down: number];

const SLANT = Math.SQRT1_2;

function directionsIn({ model }: Inversion): Direction[] {
  const level = [[0, 1], [0, -1], ...(model.kind === 'volume' ? [[1, 0], [-1, 0]] : [])] as const; // prettier-ignore
  const whole = [1, -1].flatMap((down): Direction[] => [
    [0, 0, down],
    ...level.map(([x, y]): Direction => [SLANT * x, SLANT * y, SLANT * down]),
  ]);
  whole.push(...level.map(([x, y]): Direction => [x, y, 0]));
  return [...whole, ...whole.map(([x, y, down]): Direction => [x / 2, y / 2, down / 2])];
}

/** Gives the distance from a place to the nearest hole whose log reaches its depth. */
function distanceToLog(logged: readonly CellCentre[]): (place: CellCentre) => number {
  const holes = [...groupBy(logged, ({ xM, yM }) => `${xM} ${yM}`).values()].map((cells) => ({
    ...cells[0]!,
    depthsM: extent(cells.map(({ depthM }) => depthM)),
  }));
  return ({ xM, yM, depthM }) => {
    const deepEnough = holes.filter(({ depthsM }) => depthM >= depthsM[0] && depthM <= depthsM[1]);
    return minimum(deepEnough.map((hole) => Math.hypot(hole.xM - xM, hole.yM - yM)));
  };
}

/** How far below and above its own value a cell's neighbourhood reaches, and how far a log leaves that open: from 0 to 1. */
interface Blur {
  below: number;
  above: number;
  openness: number;
}

function blurIn(median: Inversion): (cell: GroundCell) => Blur {
  const grid = gridOf(median.model);
  const groundOf = groundDepthsM(grid);
  const directions = directionsIn(median);
  const unresolved = median.model.kind === 'volume' ? UNRESOLVED_IN_VOLUME : UNRESOLVED_IN_SECTION;
  const spacingM = typicalSpacingM(median.stations.map(asMapPoint)) ?? 0;
  const toLogM = distanceToLog(median.logged ?? []);
  return (cell) => {
    const depthM = cell.zM - groundOf(cell);
    const reachM = unresolved.depths * depthM + unresolved.spacings * spacingM;
    const openness = Math.min(1, toLogM({ ...cell, depthM }) / (LOG_REACH * reachM));
    const blur = { below: 0, above: 0, openness };
    for (const [x, y, down] of directions) {
      const ix = cellAt(grid.xEdgesM, cell.xM + openness * x * reachM);
      const iy = cellAt(grid.yEdgesM, cell.yM + openness * y * reachM);
      const atM = depthM * Math.exp(openness * down * (down > 0 ? unresolved.down : unresolved.up));
      const value = valueAt(grid, ix, iy, cellAt(grid.zEdgesM, groundOf({ ix, iy }) + atM)) ?? cell.log10Rho;
      blur.below = Math.max(blur.below, cell.log10Rho - value);
      blur.above = Math.max(blur.above, value - cell.log10Rho);
    }
    return blur;
  };
}

/** Within the unresolved distance. It describes the earth, so no log changes it. */
function meanContrast(median: Inversion, seen: readonly WeighedCell[]): number {
  const blurAt = blurIn({ ...median, logged: [] });
  const blurs = seen.map(blurAt);
  return sum(blurs, ({ below, above }, i) => seen[i]!.weight * (below + above)) / weightOf(seen) || 0;
}

export function rangesOf(median: Inversion, { deviation, levelError, rms: misfit }: Scatter): Ranges {
  const grid = gridOf(median.model);
  const blurAt = blurIn(median);
  const seen = weighedCells(median);
  const contrast = meanContrast(median, seen);
  const usualDeviation = weighedMedian(seen, ({ index }) => deviation.values[index]!) || 0;
  const leastScale = clamp(SCATTER_SCALE.leastPerRms * misfit, SCATTER_SCALE.leastPerRms, Z_OF_90_PERCENT);
  const scale = Math.max(leastScale, SCATTER_SCALE.perContrast * contrast);
  const gain = Math.max(GAIN.least, GAIN.atUnitContrast * contrast ** GAIN.power);
  const usualLog10Rho = medianLog10Rho(seen);

  const blank = (): Grid => ({ ...grid, values: grid.values.map(() => NaN) });
  const ranges = { low: blank(), high: blank(), spread: blank() };
  for (const cell of groundCells(grid)) {
    const { index, log10Rho } = cell;
    const { below, above, openness } = blurAt(cell);
    const own = deviation.values[index]!;
    // Scatter beyond the usual comes of ground that the data do not see, and is never scaled down.
    const ofMembers = Math.max(scale * own, Z_OF_90_PERCENT * (own - usualDeviation));
    const ofLevel = Math.max(openness * levelError, (1 - openness) * LOG_ERROR.own);
    const eitherWay = Math.max(ofMembers, Z_OF_90_PERCENT * ofLevel, LEAST_REACH);
    const ofResistor = openness * RESISTOR_SHARE * Math.max(0, log10Rho - usualLog10Rho);
    const reaches = [Math.hypot(gain * below, eitherWay), Math.hypot(gain * above, eitherWay, ofResistor)];
    ranges.low.values[index] = log10Rho - reaches[0]!;
    ranges.high.values[index] = log10Rho + reaches[1]!;
    ranges.spread.values[index] = rms(reaches) / REACH_PER_SPREAD;
  }
  return ranges;
}
