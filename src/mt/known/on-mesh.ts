/** What is known of the ground, cell by cell. */
import { least } from 'd3-array';
import type { Constraints, LoggedCell } from '../inversion/priors/constraints';
import type { CellCentre } from '../inversion/parameters';
import { groupBy, range } from '../numerics/arrays';
import { sum } from '../numerics/statistics';
import type { Known } from './known';
import { meanLog10Rho, middleM, thicknessM, type PlacedLog } from './logs';
import type { PlacedSurface } from './surfaces';

/**
 * A log is taken to give log10 ρ to `own`, over a stretch whose base is `stretch` times as deep as its top. That grows by
 * `perSpacing` with its distance from the model. Judgements.
 */
export const LOG_ERROR = { own: 0.07, perSpacing: 0.3, stretch: 1.2 };

interface Column {
  xM: number;
  yM: number;
  /** Those of ground, from the top down. */
  cells: number[];
}

function columnsOf(centres: readonly CellCentre[]): Column[] {
  const ofGround = range(centres.length).filter((cell) => centres[cell]!.depthM > 0);
  const byPlace = groupBy(ofGround, (cell) => `${centres[cell]!.xM} ${centres[cell]!.yM}`);
  return [...byPlace.values()].map((cells) => ({ ...centres[cells[0]!]!, cells }));
}

function loggedCells(log: PlacedLog, columns: readonly Column[], centres: readonly CellCentre[]): LoggedCell[] {
  const error = Math.hypot(LOG_ERROR.own, LOG_ERROR.perSpacing * log.aside);
  const byCell = groupBy(log.samples, (sample) => {
    const { cells } = least(columns, ({ xM, yM }) => (xM - sample.xM) ** 2 + (yM - sample.yM) ** 2)!;
    return least(cells, (cell) => Math.abs(centres[cell]!.depthM - middleM(sample)))!;
  });
  return [...byCell].map(([cell, samples]) => {
    const nStretches = sum(samples, thicknessM) / centres[cell]!.depthM / Math.log(LOG_ERROR.stretch);
    return { cell, log10Rho: meanLog10Rho(samples), error: error / Math.sqrt(Math.min(1, nStretches)) };
  });
}

/** By cell: −1 above it, 1 below it, and 0 where it is not known. */
function sidesOf(surface: PlacedSurface, columns: readonly Column[], centres: readonly CellCentre[]): Int8Array {
  const sides = new Int8Array(centres.length);
  for (const column of columns) {
    const found = surface.at(column);
    if (!found) continue;
    for (const cell of column.cells) sides[cell] = centres[cell]!.depthM < found.depthM ? -1 : 1;
  }
  return sides;
}

/**
 * Soundings that are `rms` times their errors from any model are smoothed so much harder, and the logs are held harder with
 * that.
 */
export function constraintsOn(centres: readonly CellCentre[], { logs, surfaces }: Known, rms: number): Constraints {
  const columns = columnsOf(centres);
  const logged = logs.flatMap((log) => loggedCells(log, columns, centres));
  return {
    logged: logged.map((one) => ({ ...one, error: one.error / Math.max(1, rms) })),
    sides: surfaces.map((surface) => sidesOf(surface, columns, centres)),
  };
}
