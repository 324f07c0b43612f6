/**
 * The peaks of a field over a model's cells, as on a map of hills. A level is lowered through the field, and the patches
 * above it grow and join (Edelsbrunner, Letscher and Zomorodian 2002, Discrete and Computational Geometry 28, 511).
 */
import type { Neighbours, WeighedCell } from './weighed-cells';

export interface Peak {
  /** The level at which its patch first has the least size. So one wild cell makes no peak, and raises none. */
  height: number;
  /** That patch. */
  cells: WeighedCell[];
  /** The level at which it first joins another peak. It is -Infinity if there is no other. */
  pass: number;
}

export interface PeakLimits {
  minCells: number;
  minWeight: number;
  /** A peak that rises less than this above its pass to a higher one is part of that one. */
  minRise: number;
}

interface Patch {
  cells: WeighedCell[];
  weight: number;
  /** Its highest. Null while it is too small to have one. */
  peak: Peak | null;
}

export function findPeaks(
  cells: readonly WeighedCell[],
  heightOf: (cell: WeighedCell) => number,
  neighboursOf: Neighbours,
  { minCells, minWeight, minRise }: PeakLimits,
): Peak[] {
  const patchOf = new Map<WeighedCell, Patch>();
  const peaks = new Set<Peak>();

  function higherPeak(a: Peak | null, b: Peak | null, level: number): Peak | null {
    if (!a || !b) return a ?? b;
    const [higher, lower] = a.height >= b.height ? [a, b] : [b, a];
    if (lower.height - level < minRise) {
      peaks.delete(lower);
      return higher;
    }
    for (const peak of [higher, lower]) peak.pass = Math.max(peak.pass, level);
    return higher;
  }

  function join(a: Patch, b: Patch, level: number): Patch {
    const [larger, smaller] = a.cells.length >= b.cells.length ? [a, b] : [b, a];
    for (const cell of smaller.cells) {
      larger.cells.push(cell);
      patchOf.set(cell, larger);
    }
    larger.weight += smaller.weight;
    larger.peak = higherPeak(a.peak, b.peak, level);
    return larger;
  }

  for (const cell of cells.toSorted((a, b) => heightOf(b) - heightOf(a))) {
    const level = heightOf(cell);
    let patch: Patch = { cells: [cell], weight: cell.weight, peak: null };
    patchOf.set(cell, patch);
    for (const neighbour of neighboursOf(cell)) {
      const other = patchOf.get(neighbour);
      if (other && other !== patch) patch = join(other, patch, level);
    }
    if (patch.peak || patch.cells.length < minCells || patch.weight < minWeight) continue;
    patch.peak = { height: level, cells: [...patch.cells], pass: -Infinity };
    peaks.add(patch.peak);
  }
  return [...peaks];
}
