/** The colours of a section: as its cells, or interpolated between their centres. */
import { groupBy, range } from '../../mt/numerics/arrays';
import { colouring, GREY, levelColours, LEVELS, type ContinuousScale } from '../drawing/colours';
import { element, filledShapes } from '../drawing/svg';
import type { SectionFrame } from './frame';
import { groundOf, type SectionColumn } from './ground';
import { rasterOf, ringsPath, type RingFinder } from './raster';
import type { ModelSection, SectionData } from './section-figure';

interface Cell {
  path: string;
  value: number;
  fade: number;
}

function cellsOf({ panel, onAxes }: SectionFrame, column: SectionColumn, zEdgesM: readonly number[]): Cell[] {
  const { fromM, toM, dropM, values, fades } = column;
  const levels = zEdgesM.map((zM) => onAxes([fromM, zM + dropM], groundOf(column, zEdgesM) ?? 0)[1]);
  return values.flatMap((value, iz) => {
    if (value === null || panel.y(levels[iz]!) > panel.bottom) return [];
    return [{ value, fade: fades[iz] ?? 0, path: panel.cell(fromM, levels[iz]!, toM, levels[iz + 1]!) }];
  });
}

const sheet = (path: string, colour: string, opacity?: number): string =>
  path ? element('path', { d: path, fill: colour, 'fill-opacity': opacity?.toFixed(2) }) : '';

export function drawCells(frame: SectionFrame, { data, style }: ModelSection): string {
  const colourOf = colouring(style.colours);
  const cells = data.columns.flatMap((column) => cellsOf(frame, column, data.zEdgesM));
  const faded = cells.filter(({ fade }) => fade > 0);
  const greys = [...groupBy(faded, ({ fade }) => fade)].map(([fade, alike]) =>
    sheet(alike.map(({ path }) => path).join(''), GREY, fade),
  );
  return filledShapes(cells.map(({ value, path }) => ({ colour: colourOf(value), path }))) + greys.join('');
}

const N_GREY_SHEETS = 10;

/** Sheets of grey, each over a part of the one before. Where k of the n lie on each other, they hide k / n of it. */
function greySheets(frame: SectionFrame, data: SectionData): string {
  if (data.columns.every(({ fades }) => fades.length === 0)) return '';
  const ringsAbove = rasterOf(frame, data, ({ fades }) => fades);
  const sheets = range(N_GREY_SHEETS).map((k) =>
    sheet(ringsPath(ringsAbove((k + 0.5) / N_GREY_SHEETS)), GREY, 1 / (N_GREY_SHEETS - k)),
  );
  return sheets.join('');
}

/** Each colour is painted over the ones below it, so no gaps can show between them. It fills the sky too. */
export function drawSmooth(
  frame: SectionFrame,
  data: SectionData,
  scale: ContinuousScale,
  ringsAbove: RingFinder,
): string {
  const [low, high] = scale.span;
  const bands = levelColours(scale).map((colour, level) => {
    const threshold = level === 0 ? -Number.MAX_VALUE : low + (level * (high - low)) / LEVELS;
    return sheet(ringsPath(ringsAbove(threshold)), colour);
  });
  return bands.join('') + greySheets(frame, data);
}

/** White over what interpolation has filled below the ground where the model has nothing. */
export function blankOutGaps(frame: SectionFrame, { columns, zEdgesM }: SectionData): string {
  const { panel, onAxes } = frame;
  const gaps = columns.flatMap((column) => {
    const { fromM, toM, dropM, values } = column;
    const groundM = groundOf(column, zEdgesM);
    if (groundM === null) return [panel.cell(fromM, panel.y.invert(panel.area.top), toM, panel.y.invert(panel.bottom))];
    const levelAt = (edge: number) => onAxes([fromM, zEdgesM[edge]! + dropM], groundM)[1];
    const isGap = (iz: number) => values[iz] === null && zEdgesM[iz]! + dropM > groundM;
    return range(values.length)
      .filter(isGap)
      .map((iz) => panel.cell(fromM, levelAt(iz), toM, levelAt(iz + 1)));
  });
  return sheet(gaps.join(''), '#fff');
}
