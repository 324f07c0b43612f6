/** How many members have a body of the median model, and how they differ on it. */
import { greatest } from 'd3-array';
import { signOf, type Body } from '../interpretation/bodies';
import { medianLog10Rho, weighedCells, weightOf, type WeighedCell } from '../interpretation/weighed-cells';
import type { Inversion } from '../model/inversion';
import { gridOf } from '../model/model';
import { groupBy, runsWhere } from '../numerics/arrays';
import { significant } from '../numerics/rounding';
import { extent, median as medianOf, minimum, sum } from '../numerics/statistics';

/** The ranges and the conductance are over the members that have the body, and null if none has. */
export interface BodySupport {
  support: number;
  topMinM: number | null;
  topMaxM: number | null;
  /** The median, straight down through the body at `conductanceAtYM`. */
  conductanceS: number | null;
  conductanceMinS: number | null;
  conductanceMaxS: number | null;
  conductanceAtYM: number;
}

/** A member has a body if this share of its core lies within the body's edge there too. */
const MIN_SHARED = 0.5;

const thicknessM = ({ topM, bottomM }: WeighedCell): number => bottomM - topM;

const conductanceOf = (cells: readonly WeighedCell[]): number =>
  sum(cells, (cell) => thicknessM(cell) / 10 ** cell.log10Rho);

/** Where a conductor has its greatest conductance, or a resistor its greatest transverse resistance. */
function strongestColumn(body: Body, cells: readonly WeighedCell[]): WeighedCell[] {
  const strengthOf = (column: WeighedCell[]) =>
    sum(column, (cell) => thicknessM(cell) * 10 ** (signOf(body.kind) * cell.log10Rho));
  return greatest(groupBy(cells, ({ iy }) => iy).values(), strengthOf)!;
}

/** The body in one member: in each of its columns, the unbroken runs of cells that are beyond a level and meet its core. */
function counterpartIn(seen: readonly WeighedCell[], body: Body, level: number): WeighedCell[] {
  const own = new Set(body.cells);
  const standsOut = ({ log10Rho }: WeighedCell) => signOf(body.kind) * (log10Rho - level) > 0;
  return [...groupBy(seen, ({ iy }) => iy).values()]
    .flatMap((column) => runsWhere(column, standsOut))
    .filter((run) => run.some(({ index }) => own.has(index)))
    .flat();
}

function rangeOf(values: readonly number[]): [number, number] | [null, null] {
  return values.length > 0 ? extent(values) : [null, null];
}

/** All members are judged by the edges of the median's bodies, and down to its depth of investigation. */
export function bodySupports(median: Inversion, members: readonly Inversion[], bodies: readonly Body[]): BodySupport[] {
  const seen = weighedCells(median);
  const seenByMember = members.map(({ model }) => {
    const { values } = gridOf(model);
    return seen.map((cell) => ({ ...cell, log10Rho: values[cell.index]! }));
  });
  return bodies.map((body) => {
    const own = new Set(body.cells);
    const within = (cells: readonly WeighedCell[]) => cells.filter(({ index }) => own.has(index));
    const bodyCells = within(seen);
    const wholeIn = (cells: readonly WeighedCell[]) => counterpartIn(cells, body, body.levels.whole);
    const having = seenByMember.filter((cells) => weightOf(within(wholeIn(cells))) >= MIN_SHARED * weightOf(bodyCells));
    const counterparts = having.map(wholeIn);
    // Where the body is weaker or stronger, so is the edge of its core.
    const cores = having.map((cells) => {
      const change = medianLog10Rho(within(cells)) - medianLog10Rho(bodyCells);
      return counterpartIn(cells, body, body.levels.core + change);
    });

    const { iy, yM } = strongestColumn(body, bodyCells)[0]!;
    const topsM = cores.map((cells) => Math.round(minimum(cells.map(({ topM }) => topM))));
    const conductancesS = counterparts.map((cells) => conductanceOf(cells.filter((cell) => cell.iy === iy)));
    const [topMinM, topMaxM] = rangeOf(topsM);
    const [conductanceMinS, conductanceMaxS] = rangeOf(conductancesS.map((value) => significant(value, 3)));
    return {
      support: significant(counterparts.length / members.length, 3),
      topMinM,
      topMaxM,
      conductanceS: counterparts.length > 0 ? significant(medianOf(conductancesS), 3) : null,
      conductanceMinS,
      conductanceMaxS,
      conductanceAtYM: Math.round(yM),
    };
  });
}
