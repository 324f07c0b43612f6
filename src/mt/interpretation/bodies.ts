/** The conductors and resistors of a model: each stands out from its own surroundings, and is described by its core. */
import { greatest } from 'd3-array';
import { gridShape, type GroundCell } from '../inversion/grid-model';
import type { Inversion } from '../inversion/inversion';
import { isPresent } from '../numerics/arrays';
import { significant } from '../numerics/rounding';
import { extent, maximum, median, minimum } from '../numerics/statistics';
import { elevationIn } from './columns';
import { findPeaks, type Peak } from './peaks';
import {
  columnsIn,
  floodFrom,
  medianLog10Rho,
  middleM,
  neighboursAmong,
  weighedCells,
  weighedMedian,
  weightOf,
  type WeighedCell,
} from './weighed-cells';

const KINDS = ['conductor', 'resistor'] as const;
type Kind = (typeof KINDS)[number];

/** Its resistivity, depths and extent are those of its core. */
export interface Body {
  kind: Kind;
  /** The median over its cells. */
  resistivity: number;
  /** That of the ground beside it, or for a layer above and below it. */
  surroundings: number;
  /** Its least and greatest depth below the ground. */
  topM: number;
  bottomM: number;
  /** The medians over its columns. */
  typicalTopM: number;
  typicalBottomM: number;
  /** Where it comes nearest the surface. */
  topAtYM: number;
  /** Of its highest and its lowest point. Null where the model's elevation is not known. */
  topElevationM: number | null;
  bottomElevationM: number | null;
  yMinM: number;
  yMaxM: number;
  /** Null in a section. */
  xMinM: number | null;
  xMaxM: number | null;
  /** False where most of it reaches the depth of investigation, so that its base is not seen. */
  closedBelow: boolean;
  /** Indices in the model's `log10Rho`. */
  cells: number[];
  /** The same of the core with the blur around it, out to halfway to its surroundings. */
  wholeCells: number[];
  /** As log10 resistivity, the edges of the two. */
  levels: Record<keyof typeof REACH, number>;
}

/** A body has at least this many cells, and this share of what the data see. Both are judgements. */
const MIN_BODY_CELLS = 3;
const MIN_BODY_SHARE = 0.005;

/**
 * How far from its peak towards its surroundings, in log10 resistivity, a body reaches. Smoothing leaves an edge about
 * halfway, and the core is the part within that which one resistivity describes.
 */
const REACH = { whole: 1 / 2, core: 1 / 3 };

/** Turns log10 resistivity into a height at which bodies of that kind are peaks, and back. */
export const signOf = (kind: Kind): number => (kind === 'resistor' ? 1 : -1);

/** Ground that differs by less than the root of the contrast is one and the same. In decades. */
const minRiseFor = (contrast: number): number => Math.log10(contrast) / 2;

interface Level {
  bottomM: number;
  log10Rho: number;
  weight: number;
}

/** The median across the model at each depth below the ground. */
function typicalColumn(cells: readonly WeighedCell[]): Level[] {
  const columns = columnsIn(cells);
  const deepest = greatest(columns, (column) => column.at(-1)!.bottomM) ?? [];
  return deepest.map((level) => {
    const depthM = middleM(level);
    const across = columns.flatMap((column) => {
      const cell = column.find(({ bottomM }) => bottomM > depthM);
      return cell ? [{ log10Rho: cell.log10Rho, weight: cell.areaM2 }] : [];
    });
    return { bottomM: level.bottomM, weight: level.weight, log10Rho: medianLog10Rho(across) };
  });
}

/**
 * As log10 resistivity; null if the peak does not stand out by `contrast`. A buried body is held against the ground at its
 * own depths. Cover, and a peak that is much like the ground beside it, are held against the layers that differ from them.
 */
function surroundingsOf(peak: Peak, kind: Kind, typical: readonly Level[], contrast: number): number | null {
  const riseOver = (log10Rho: number) => peak.height - signOf(kind) * log10Rho;
  const levelAt = (cell: WeighedCell) => typical.find(({ bottomM }) => bottomM > middleM(cell))!;
  const beside = weighedMedian(peak.cells, (cell) => levelAt(cell).log10Rho);
  const otherLayers = medianLog10Rho(typical.filter(({ log10Rho }) => riseOver(log10Rho) >= minRiseFor(contrast)));
  const cropsOut = peak.cells.some(({ topM }) => topM === 0);
  const inTurn = cropsOut ? [otherLayers, beside] : [beside, otherLayers];
  return inTurn.find((log10Rho) => riseOver(log10Rho) >= Math.log10(contrast)) ?? null;
}

interface Found {
  kind: Kind;
  core: WeighedCell[];
  whole: WeighedCell[];
  levels: Body['levels'];
  log10Surroundings: number;
}

/** The outer edges of some cells along one axis, in whole metres. */
function spanM(cells: readonly GroundCell[], axis: 'ix' | 'iy', edgesM: readonly number[]): [number, number] {
  const [first, last] = extent(cells.map((cell) => cell[axis]));
  return [Math.round(edgesM[first]!), Math.round(edgesM[last + 1]!)];
}

function elevationRangeM(inversion: Inversion, cells: readonly GroundCell[]): [number, number] | [null, null] {
  const { zEdgesM } = inversion.model;
  const elevationsM = cells.flatMap((cell) => [0, 1].map((k) => elevationIn(inversion, cell, zEdgesM[cell.iz + k]!)));
  return elevationsM.every(isPresent) ? extent(elevationsM.map(Math.round)) : [null, null];
}

function describeBody(inversion: Inversion, found: Found, seen: ReadonlySet<number>): Body {
  const { kind, core, whole, levels, log10Surroundings } = found;
  const { model } = inversion;
  const [bottomElevationM, topElevationM] = elevationRangeM(inversion, core);
  const { nx, ny } = gridShape(model);
  const [yMinM, yMaxM] = spanM(core, 'iy', model.yEdgesM);
  const [xMinM, xMaxM] = model.xEdgesM ? spanM(core, 'ix', model.xEdgesM) : [null, null];
  const topM = minimum(core.map((cell) => cell.topM));
  const columns = columnsIn(core).map((cells) => ({ top: cells[0]!, base: cells.at(-1)!, weight: cells[0]!.areaM2 }));
  const closed = columns.filter(({ base }) => seen.has(base.index + nx * ny));
  return {
    kind,
    resistivity: significant(10 ** medianLog10Rho(core), 3),
    surroundings: significant(10 ** log10Surroundings, 3),
    topM: Math.round(topM),
    bottomM: Math.round(maximum(core.map(({ bottomM }) => bottomM))),
    typicalTopM: Math.round(weighedMedian(columns, ({ top }) => top.topM)),
    typicalBottomM: Math.round(weighedMedian(columns, ({ base }) => base.bottomM)),
    topAtYM: Math.round(median(core.filter((cell) => cell.topM === topM).map(({ yM }) => yM))),
    topElevationM,
    bottomElevationM,
    yMinM,
    yMaxM,
    xMinM,
    xMaxM,
    closedBelow: weightOf(closed) > weightOf(columns) / 2,
    cells: core.map(({ index }) => index),
    wholeCells: whole.map(({ index }) => index),
    levels,
  };
}

/** How much of the picture a body takes, times how far it stands out. */
function prominenceOf({ core, log10Surroundings }: Found): number {
  return weightOf(core) * Math.abs(medianLog10Rho(core) - log10Surroundings);
}

/**
 * The bodies whose peaks are at least `contrast` times more or less resistive than their surroundings, the most prominent
 * first. A `background` stands for the surroundings of all. The one returned is otherwise the median of what the data see.
 */
export function findBodies(
  inversion: Inversion,
  contrast: number,
  background?: number,
): { background: number; bodies: Body[] } {
  const cells = weighedCells(inversion);
  const neighboursOf = neighboursAmong(inversion.model, cells);
  const typical = typicalColumn(cells);
  const limits = {
    minCells: MIN_BODY_CELLS,
    minWeight: MIN_BODY_SHARE * weightOf(cells),
    minRise: minRiseFor(contrast),
  };

  function bodiesOf(kind: Kind): Found[] {
    const heightOf = ({ log10Rho }: WeighedCell) => signOf(kind) * log10Rho;
    return findPeaks(cells, heightOf, neighboursOf, limits).flatMap((peak) => {
      const log10Surroundings = background ? Math.log10(background) : surroundingsOf(peak, kind, typical, contrast);
      if (log10Surroundings === null) return [];
      const rise = peak.height - signOf(kind) * log10Surroundings;
      if (rise < Math.log10(contrast)) return [];
      const levelAt = (reach: number) => signOf(kind) * Math.max(peak.height - reach * rise, peak.pass);
      const levels = { core: levelAt(REACH.core), whole: levelAt(REACH.whole) };
      const isBeyond = (level: number) => (cell: WeighedCell) => heightOf(cell) > signOf(kind) * level;
      const whole = floodFrom(peak.cells[0]!, neighboursOf, isBeyond(levels.whole));
      return [{ kind, log10Surroundings, levels, whole, core: whole.filter(isBeyond(levels.core)) }];
    });
  }

  const seen = new Set(cells.map(({ index }) => index));
  const bodies = KINDS.flatMap(bodiesOf)
    .sort((a, b) => prominenceOf(b) - prominenceOf(a))
    .map((found) => describeBody(inversion, found, seen));
  return { background: background ?? significant(10 ** medianLog10Rho(cells), 3), bodies };
}
