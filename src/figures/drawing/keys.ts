/** What says which colour means what. */
import { logTicks, numberTick, roundNumbers, type Tick } from './axes';
import {
  levelColours,
  LEVELS,
  paintOf,
  seriesColour,
  type CategoryScale,
  type ColourScale,
  type ContinuousScale,
} from './colours';
import { box, element, filledShapes, INK, label, segment, SMALL_TEXT, stroke, textWidth } from './svg';

const BAR_WIDTH = 14;
const SWATCH_SIZE = 12;
const ROW_HEIGHT = 18;
const KEY_TEXT = { anchor: 'start', size: SMALL_TEXT } as const;

function ticksOfScale({ kind, span, isLog }: ContinuousScale): Tick[] {
  if (kind === 'resistivity' || isLog) return logTicks(span, 6);
  if (kind === 'phase') return [0, 15, 30, 45, 60, 75, 90].map(numberTick);
  return roundNumbers(span, 5).map(numberTick);
}

function colourBar(scale: ContinuousScale, left: number, top: number, height: number): string {
  const [low, high] = scale.span;
  const right = left + BAR_WIDTH;
  const yAt = (fraction: number) => top + height * (1 - fraction);
  const bands = levelColours(scale).map((colour, level) => ({
    colour,
    path: box(left, yAt(level / LEVELS), right, yAt((level + 1) / LEVELS)),
  }));
  const ticks = ticksOfScale(scale).map(({ value, text }) => ({ y: yAt((value - low) / (high - low)), text }));
  const tickPaths = ticks.map(({ y, text }) => segment(right, y, right + (text ? 4 : 2), y));
  return [
    filledShapes(bands),
    stroke(box(left, top, right, top + height) + tickPaths.join(''), INK),
    ...ticks.filter(({ text }) => text).map(({ y, text }) => label(text, right + 7, y + 4, KEY_TEXT)),
    label(scale.title, right + 60, top + height / 2, { angle: -90 }),
  ].join('');
}

function swatches({ categories }: CategoryScale, left: number, top: number): string {
  const rows = categories.map((category, row) => ({ ...category, y: top + ROW_HEIGHT * row }));
  const squares = rows.map(({ colour, y }) => ({
    colour: paintOf(colour),
    path: box(left, y, left + SWATCH_SIZE, y + SWATCH_SIZE),
  }));
  const names = rows.map(({ name, y }) => label(name, left + SWATCH_SIZE + 5, y + 10, KEY_TEXT));
  return filledShapes(squares, { stroke: INK, 'stroke-width': 0.5 }) + names.join('');
}

export function colourKey(scale: ColourScale, left: number, top: number, height: number): string {
  return scale.kind === 'categories' ? swatches(scale, left, top) : colourBar(scale, left, top, height);
}

const MAX_LEVEL_BAR_LENGTH = 340;
const LEVEL_BAR_HEIGHT = 11;

function levelColourBar(scale: ContinuousScale, middle: number, top: number, length: number): string {
  const [low, high] = scale.span;
  const bottom = top + LEVEL_BAR_HEIGHT;
  const xAt = (fraction: number) => middle + length * (fraction - 0.5);
  const bands = levelColours(scale).map((colour, level) => ({
    colour,
    path: box(xAt(level / LEVELS), top, xAt((level + 1) / LEVELS), bottom),
  }));
  const ticks = ticksOfScale(scale).map(({ value, text }) => ({ x: xAt((value - low) / (high - low)), text }));
  const tickPaths = ticks.map(({ x, text }) => segment(x, bottom, x, bottom + (text ? 4 : 2)));
  return [
    filledShapes(bands),
    stroke(box(xAt(0), top, xAt(1), bottom) + tickPaths.join(''), INK),
    ...ticks.filter(({ text }) => text).map(({ x, text }) => label(text, x, bottom + 14, { size: SMALL_TEXT })),
    label(scale.title, middle, bottom + 30),
  ].join('');
}

/** The categories side by side, in as many rows as they need. */
export function swatchRows({ categories }: CategoryScale, left: number, top: number, width: number) {
  let markup = '';
  let x = left;
  let y = top;
  for (const category of categories) {
    const length = SWATCH_SIZE + textWidth(category.name, SMALL_TEXT) + 24;
    if (x > left && x + length > left + width) [x, y] = [left, y + ROW_HEIGHT];
    markup += swatches({ kind: 'categories', categories: [category] }, x, y);
    x += length;
  }
  return { markup, height: categories.length > 0 ? y + ROW_HEIGHT - top : 0 };
}

/** A key that lies across the page, in a strip of this width. */
export function levelColourKey(scale: ColourScale, left: number, top: number, width: number): string {
  if (scale.kind === 'categories') return swatchRows(scale, left, top, width).markup;
  return levelColourBar(scale, left + width / 2, top, Math.min(MAX_LEVEL_BAR_LENGTH, 0.85 * width));
}

/** A row of the series' names, each after a dot of its colour, that ends at `right`. */
export function legend(names: readonly string[], right: number, y: number): string {
  let markup = '';
  let left = right;
  for (let series = names.length - 1; series >= 0; series--) {
    const name = names[series]!;
    left -= textWidth(name, SMALL_TEXT) + 26;
    markup += element('circle', { cx: left + 14, cy: y - 4, r: 4, fill: seriesColour(series) });
    markup += label(name, left + 22, y, KEY_TEXT);
  }
  return markup;
}
