/** The figures' own axes, made anew for whatever span is in view. */
import type { ScaleLinear } from 'd3-scale';
import { distanceAxis, logTicks, numberTick, roundNumbers, type Axis } from '../../../figures/drawing/axes';
import { shortened } from '../../../figures/drawing/svg';
import type { Span } from '../../../figures/figure-data';
import { range } from '../../../mt/numerics/arrays';

export interface PlotAxis {
  /** From left to right, or from the bottom up. Of a log axis, in log10. */
  span: Span;
  ticksFor: (span: Span, lengthPx: number) => Omit<Axis, 'span'>;
}

/** To pixels within a plot's frame. */
export interface Scales {
  x: ScaleLinear<number, number>;
  y: ScaleLinear<number, number>;
  width: number;
  height: number;
}

const PIXELS_PER_LABEL = { number: 55, decade: 44, distance: 80, name: 13 };
const MAX_NAME_CHARACTERS = 9;

/** Asked for two round numbers, d3 may give one, which is no scale. */
const MIN_LABELS = 3;

const labelsIn = (lengthPx: number, pixelsEach: number): number =>
  Math.max(MIN_LABELS, Math.floor(lengthPx / pixelsEach));

export const linear = (span: Span, title?: string): PlotAxis => ({
  span,
  ticksFor: (shown, lengthPx) => {
    return { title, ticks: roundNumbers(shown, labelsIn(lengthPx, PIXELS_PER_LABEL.number)).map(numberTick) };
  },
});

export const logarithmic = (span: Span, title?: string): PlotAxis => ({
  span,
  ticksFor: (shown, lengthPx) => ({ title, ticks: logTicks(shown, labelsIn(lengthPx, PIXELS_PER_LABEL.decade) + 1) }),
});

/** With ticks only at whole multiples of one of some steps, which rise. */
export const stepped = (span: Span, steps: readonly number[], title?: string): PlotAxis => ({
  span,
  ticksFor: ([low, high], lengthPx) => {
    const fits = (step: number) => (high - low) / step <= labelsIn(lengthPx, PIXELS_PER_LABEL.decade);
    const step = steps.find(fits) ?? steps.at(-1)!;
    return { title, ticks: range(Math.ceil(low / step), Math.floor(high / step) + 1).map((k) => numberTick(k * step)) };
  },
});

export const distance = (span: Span, name: string): PlotAxis => ({
  span,
  ticksFor: (shown, lengthPx) => distanceAxis(shown, name, labelsIn(lengthPx, PIXELS_PER_LABEL.distance)),
});

/** Of a map, whose two axes must have one unit. */
export const inKilometres = (span: Span, name: string): PlotAxis => ({
  span,
  ticksFor: ([fromM, toM], lengthPx) => {
    const numbers = roundNumbers([fromM / 1000, toM / 1000], labelsIn(lengthPx, PIXELS_PER_LABEL.distance));
    return { title: `${name} (km)`, ticks: numbers.map((km) => ({ value: 1000 * km, text: String(km) })) };
  },
});

/** A column for each name, one unit wide. */
export const columns = (names: readonly string[]): PlotAxis => ({
  span: [0, names.length],
  ticksFor: ([first, last], lengthPx) => {
    const step = Math.ceil((last - first) / labelsIn(lengthPx, PIXELS_PER_LABEL.name));
    const shown = range(0, names.length, step).filter((column) => column + 0.5 > first && column + 0.5 < last);
    const ticks = shown.map((column) => ({
      value: column + 0.5,
      text: shortened(names[column]!, MAX_NAME_CHARACTERS),
    }));
    return { ticks, upright: true };
  },
});

/** For a plot that shares its axis with the one below it. */
export const unlabelled = ({ span, ticksFor }: PlotAxis): PlotAxis => ({
  span,
  ticksFor: (shown, lengthPx) => ({
    ticks: ticksFor(shown, lengthPx).ticks?.map((tick) => ({ ...tick, text: tick.text && ' ' })),
  }),
});
