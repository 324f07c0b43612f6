/** The test of a body: whether the data can be fitted with its place held at the resistivity of its surroundings. */
import { DataError } from '../data-error';
import { signOf, type Body } from './bodies';
import { floodFrom, neighboursAmong, sensedCells, weightOf, type WeighedCell } from './weighed-cells';
import { robustWeights } from '../inversion/data-misfit';
import type { Iterate } from '../inversion/optimiser';
import type { CellCentre } from '../inversion/parameters';
import type { Problem } from '../inversion/problem';
import { isAcceptableMisfit, allowedResidualOf, allowedRmsOf, rmsOf } from '../model/fit';
import { gridShape, groundDepthsM } from '../model/grid';
import type { Inversion } from '../model/inversion';
import { gridOf } from '../model/model';
import { groupBy } from '../numerics/arrays';
import { cellAt } from '../numerics/cells';
import { median, rms } from '../numerics/statistics';

export const VERDICTS = ['needed', 'rougher', 'moved', 'not_needed', 'undecided'] as const;

export interface BodyVerdict {
  verdict: (typeof VERDICTS)[number];
  /** How many data see the body. The two misfits are of those, and outliers count for less in them. */
  nSeeing: number;
  seeingRmsWith: number;
  seeingRmsWithout: number;
}

/** An inversion and one of its bodies. */
export interface TestedBody {
  inversion: Inversion;
  body: Body;
}

/** A datum sees a body if taking that away changes it by this many errors. */
const SEEN_CHANGE = 1;

/** The most changed data make up this number, since the RMS of fewer would rise by a tenth too easily. */
const MIN_SEEING = 50;

/** A body has moved if new ground of its kind, of this share of its size, stands out against its place. */
const MOVED_SHARE = 0.25;

/** Almost any data can be fitted by a wild enough model. One this many times as rough is no rival. A judgement. */
const MAX_ROUGHNESS_RATIO = 3;

/** The inversion without a body. */
export interface Trial {
  /** Just after the body was taken away. */
  replaced: Inversion;
  refitted: Inversion;
  /** Over that of the model with the body. */
  roughnessRatio: number;
  /** False if it ran out of iterations. */
  hasEnded: boolean;
}

function isLike(body: Body, { model }: Inversion, { index }: WeighedCell): boolean {
  return signOf(body.kind) * (gridOf(model).values[index]! - body.levels.blur) > 0;
}

/** The body with the blur around it, and with what goes on from it below the depths at which bodies are sought. */
export function placeOf({ inversion, body }: TestedBody): Set<number> {
  const sensed = sensedCells(inversion);
  const core = new Set(body.cells);
  const seed = sensed.find(({ index }) => core.has(index))!;
  const place = floodFrom(seed, neighboursAmong(inversion.model.mesh, sensed), (cell) => isLike(body, inversion, cell));
  return new Set(place.map(({ index }) => index));
}

/** For each row of the grid, the median beside the body; or its surroundings, where the body is most of the row. */
function surroundingsOf({ inversion, body }: TestedBody, own: ReadonlySet<number>): Map<number, number> {
  function around(cells: readonly WeighedCell[]): number {
    const beside = cells.filter(({ index }) => !own.has(index)).map(({ log10Rho }) => log10Rho);
    return beside.length > cells.length / 2 ? median(beside) : Math.log10(body.surroundings);
  }
  const rows = groupBy(sensedCells(inversion), ({ iz }) => iz);
  return new Map([...rows].map(([row, cells]) => [row, around(cells)]));
}

/** The problem with the body's cells held at their surroundings. It starts from the iteration that has the body. */
export function withoutBody<Plain extends Problem>(
  problem: Plain,
  { from, centres }: { from: Iterate; centres: readonly CellCentre[] },
  tested: TestedBody,
): Plain {
  const grid = gridOf(tested.inversion.model);
  const { nx, ny } = gridShape(grid);
  const groundOf = groundDepthsM(grid);
  const own = placeOf(tested);
  const surroundings = surroundingsOf(tested, own);
  const held = new Map<number, number>();
  for (const [cell, { xM, yM, depthM }] of centres.entries()) {
    const ix = cellAt(grid.xEdgesM, xM);
    const iy = cellAt(grid.yEdgesM, yM);
    const row = cellAt(grid.zEdgesM, groundOf({ ix, iy }) + depthM);
    if (own.has((row * nx + ix) * ny + iy)) held.set(cell, surroundings.get(row)!);
  }
  if (held.size === 0) {
    throw new DataError(
      'The body is too thin to test: it holds the centre of no cell.',
      'Lower layerGrowth or firstLayerM.',
    );
  }
  const fixed = new Map([...problem.parameters.fixed, ...held]);
  return { ...problem, parameters: { ...problem.parameters, fixed }, start: from.unknowns };
}

/** The indices of the data that see the body. */
function dataSeeing({ fit }: Inversion, replaced: Inversion): number[] {
  const changes = fit.map((row, i) => Math.abs(allowedResidualOf(replaced.fit[i]!) - allowedResidualOf(row)));
  const nSeeing = Math.max(MIN_SEEING, changes.filter((change) => change >= SEEN_CHANGE).length);
  return [...changes.keys()].sort((a, b) => changes[b]! - changes[a]!).slice(0, nSeeing);
}

function hasMoved(tested: TestedBody, refitted: Inversion): boolean {
  const { inversion, body } = tested;
  const sensed = sensedCells(inversion);
  const own = placeOf(tested);
  const place = sensed.filter(({ index }) => own.has(index));
  const belongs = (cell: WeighedCell) => own.has(cell.index) || isLike(body, refitted, cell);
  const joined = floodFrom(place[0]!, neighboursAmong(inversion.model.mesh, sensed), belongs);
  const grown = joined.filter((cell) => !isLike(body, inversion, cell));
  return weightOf(grown) >= MOVED_SHARE * weightOf(place);
}

/**
 * The data are still fitted if neither all of them nor those that see the body fit over a tenth worse than before, or than
 * the target. That clears a body only where they were fitted at first: what a poor fit can do without, a good one may need.
 */
export function judgeBody(
  tested: TestedBody,
  { replaced, refitted, roughnessRatio, hasEnded }: Trial,
  aim: { robust: boolean; targetRms: number },
): BodyVerdict {
  const { inversion } = tested;
  const { weights } = robustWeights(Float64Array.from(inversion.fit, allowedResidualOf), aim);
  // The misfits here are with allowances, and the target is for the plain one.
  const targetRms = aim.targetRms * (allowedRmsOf(inversion.fit) / rmsOf(inversion.fit) || 1);
  const misfitOf = ({ fit }: Inversion, indices: readonly number[]) =>
    rms(indices.map((i) => weights[i]! * allowedResidualOf(fit[i]!)));
  const isStillFitted = (indices: readonly number[]) =>
    isAcceptableMisfit(misfitOf(refitted, indices), Math.max(targetRms, misfitOf(inversion, indices)));
  const all = [...inversion.fit.keys()];
  const seeing = dataSeeing(inversion, replaced);

  function verdictOf(): BodyVerdict['verdict'] {
    if (!isStillFitted(all) || !isStillFitted(seeing)) return hasEnded ? 'needed' : 'undecided';
    if (!isAcceptableMisfit(misfitOf(inversion, all), targetRms)) return 'undecided';
    if (roughnessRatio > MAX_ROUGHNESS_RATIO) return 'rougher';
    return hasMoved(tested, refitted) ? 'moved' : 'not_needed';
  }
  return {
    verdict: verdictOf(),
    nSeeing: seeing.length,
    seeingRmsWith: misfitOf(inversion, seeing),
    seeingRmsWithout: misfitOf(refitted, seeing),
  };
}
