import { scaleLinear } from 'd3-scale';
import { line } from 'd3-shape';
import type { Point, Segment } from '../figure-data';
import { ticksOf, type Axis, type Tick } from './axes';
import { box, element, INK, label, px, segment, SMALL_TEXT, stroke, type Attributes } from './svg';

/** From an axis's units to pixels. The package's own type would be needed by whoever uses mtflow's types. */
interface Scale {
  (value: number): number;
  invert(pixel: number): number;
  domain(): number[];
}

/** In pixels. */
export interface Area {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** A value with the half-length of its error bar. */
export interface Measurement {
  x: number;
  y: number;
  error: number;
}

export type MarkShape = 'round' | 'square';

/** Neighbouring series differ in shape as well as in colour. */
export const markShapeOf = (series: number): MarkShape => (series % 2 === 0 ? 'round' : 'square');

export const pointOf = ({ x, y }: Measurement): Point => [x, y];

const tickLength = ({ text }: Tick): number => (text ? 5 : 2.5);

/** A rectangle of a figure with two axes. Its methods take positions in the axes' units, and give markup. */
export class Panel {
  /** From an axis's units to pixels. */
  readonly x: Scale;
  readonly y: Scale;
  readonly right: number;
  readonly bottom: number;

  constructor(
    readonly area: Area,
    private readonly xAxis: Axis,
    private readonly yAxis: Axis,
  ) {
    this.right = area.left + area.width;
    this.bottom = area.top + area.height;
    this.x = scaleLinear(xAxis.span, [area.left, this.right]);
    this.y = scaleLinear(yAxis.span, [this.bottom, area.top]);
  }

  /** The path of a rectangle, for `filledShapes`. */
  cell(x1: number, y1: number, x2: number, y2: number): string {
    return box(this.x(x1), this.y(y1), this.x(x2), this.y(y2));
  }

  line(points: readonly Point[], colour: string, attributes: Attributes = {}): string {
    const pathThrough = line<Point>()
      .x(([x]) => px(this.x(x)))
      .y(([, y]) => px(this.y(y)));
    return stroke(pathThrough(points) ?? '', colour, { 'stroke-width': 1.6, ...attributes });
  }

  levelLine(y: number, fromX: number, toX: number, colour: string, attributes: Attributes = {}): string {
    const from: Point = [fromX, y];
    const to: Point = [toX, y];
    return this.line([from, to], colour, attributes);
  }

  /** A dashed line at a value to compare with, such as a target. */
  referenceLine(y: number, fromX: number, toX: number): string {
    return this.levelLine(y, fromX, toX, '#777', { 'stroke-dasharray': '4 4', 'stroke-width': 1 });
  }

  segments(segments: readonly Segment[], colour: string, width: number): string {
    const paths = segments.map(([[x1, y1], [x2, y2]]) => segment(this.x(x1), this.y(y1), this.x(x2), this.y(y2)));
    return stroke(paths.join(''), colour, { 'stroke-width': width });
  }

  /** Round or square marks, drawn as the caps of strokes with no length. */
  dots(points: readonly Point[], colour: string, size = 6, shape: MarkShape = 'round'): string {
    const paths = points.map(([x, y]) => `M${px(this.x(x))} ${px(this.y(y))}h.01`);
    return stroke(paths.join(''), colour, { 'stroke-width': size, 'stroke-linecap': shape });
  }

  crosses(points: readonly Point[], colour: string, reach = 3): string {
    const size = 2 * reach;
    const strokes = `l${size} ${size}m0-${size}l-${size} ${size}`;
    const paths = points.map(([x, y]) => `M${px(this.x(x) - reach)} ${px(this.y(y) - reach)}${strokes}`);
    return stroke(paths.join(''), colour);
  }

  errorBars(bars: readonly Measurement[], colour: string): string {
    const paths = bars.map(({ x, y, error }) => `M${px(this.x(x))} ${px(this.y(y - error))}V${px(this.y(y + error))}`);
    return stroke(paths.join(''), colour);
  }

  /** The content, cut to the panel, under its frame, ticks and titles. */
  draw(content: readonly string[], title?: string): string {
    const xTicks = ticksOf(this.xAxis);
    const yTicks = ticksOf(this.yAxis);
    return [
      this.clipped(content),
      this.frame(xTicks, yTicks),
      ...xTicks.filter(({ text }) => text).map((tick) => this.xLabel(tick)),
      ...yTicks.filter(({ text }) => text).map((tick) => this.yLabel(tick)),
      ...this.titles(title),
    ].join('');
  }

  /** An inner svg element cuts off what lies outside it, and needs no id as a clip path would. */
  private clipped(content: readonly string[]): string {
    const { left, top, width, height } = this.area;
    const viewBox = [left, top, width, height].map(px).join(' ');
    return element('svg', { x: left, y: top, width, height, viewBox }, content.join(''));
  }

  private frame(xTicks: readonly Tick[], yTicks: readonly Tick[]): string {
    const { left, top } = this.area;
    let path = box(left, top, this.right, this.bottom);
    for (const tick of xTicks) {
      const x = this.x(tick.value);
      path += segment(x, this.bottom, x, this.bottom + tickLength(tick));
    }
    for (const tick of yTicks) {
      const y = this.y(tick.value);
      path += segment(left, y, left - tickLength(tick), y);
    }
    return stroke(path, INK);
  }

  private xLabel({ value, text }: Tick): string {
    const x = this.x(value);
    if (this.xAxis.upright) return label(text, x + 4, this.bottom + 8, { anchor: 'end', angle: -90, size: SMALL_TEXT });
    return label(text, x, this.bottom + 18, { size: SMALL_TEXT });
  }

  private yLabel({ value, text }: Tick): string {
    return label(text, this.area.left - 8, this.y(value) + 4, { anchor: 'end', size: SMALL_TEXT });
  }

  private titles(title: string | undefined): string[] {
    const { left, top, width, height } = this.area;
    const labels: string[] = [];
    if (this.xAxis.title) labels.push(label(this.xAxis.title, left + width / 2, this.bottom + 36));
    if (this.yAxis.title) labels.push(label(this.yAxis.title, left - 56, top + height / 2, { angle: -90 }));
    if (title) labels.push(label(title, left, top - 7, { anchor: 'start', bold: true }));
    return labels;
  }
}
