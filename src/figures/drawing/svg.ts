/** SVG markup as text. Positions here are in pixels, from the top left. */
import { sum } from '../../mt/numerics/statistics';

/** A figure's size, and the markup that fills it. */
export interface Drawing {
  width: number;
  height: number;
  parts: readonly string[];
}

export type Attributes = Record<string, string | number | undefined>;

/** The colour of text, frames and ticks. */
export const INK = '#222';

/** For tick labels and keys. Other text is 12 pixels high. */
export const SMALL_TEXT = 11;

/** For stations' names. Anything smaller cannot be read in print. */
export const TINY_TEXT = 10;

const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

/** Most texts are paths and colours, and one search of them is quicker than two replacements. */
const MAY_NEED_ESCAPES = /[^ !#-%(-;=?-~]/;

/** Makes text safe inside XML or HTML, in content and in attributes. XML forbids most control characters. */
export function escapeMarkup(text: string): string {
  if (!MAY_NEED_ESCAPES.test(text)) return text;
  return text.replace(/[&<>"']/g, (character) => ESCAPES[character]!).replace(/(?![\n\t])\p{Cc}/gu, ' ');
}

/** A coordinate, to a tenth of a pixel. */
export const px = (value: number): number => Math.round(value * 10) / 10;

/** `content` is markup. Users' text goes through `label`. */
export function element(tag: string, attributes: Attributes, content = ''): string {
  let markup = `<${tag}`;
  for (const key in attributes) {
    const value = attributes[key];
    if (value === undefined) continue;
    markup += ` ${key}="${typeof value === 'number' ? px(value) : escapeMarkup(value)}"`;
  }
  return content ? `${markup}>${content}</${tag}>` : `${markup}/>`;
}

export interface LabelStyle {
  anchor?: 'start' | 'middle' | 'end';
  angle?: number;
  size?: number;
  bold?: boolean;
}

export function label(text: string, x: number, y: number, style: LabelStyle = {}): string {
  const { anchor = 'middle', angle, size, bold } = style;
  const attributes = {
    x,
    y,
    'text-anchor': anchor,
    transform: angle ? `rotate(${angle} ${px(x)} ${px(y)})` : undefined,
    'font-size': size,
    'font-weight': bold ? 'bold' : undefined,
  };
  return element('text', attributes, escapeMarkup(text));
}

/** Text cannot be measured without its font. These widths, as shares of its size, are a little over Helvetica's. */
function characterWidth(character: string): number {
  if (/[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}MWm…]/u.test(character)) return 1;
  if (/[ .,:;'()fijlrt-]/.test(character)) return 0.33;
  return /\p{Lu}/u.test(character) ? 0.7 : 0.57;
}

export const textWidth = (text: string, size: number): number => size * sum([...text], characterWidth);

/** Text that starts at `x`, on a white ground so that it can be read over anything. */
export function backedLabel(text: string, x: number, y: number, size = SMALL_TEXT): string {
  const ground = box(x - 2, y - size + 1, x + textWidth(text, size) + 2, y + 2.5);
  const style = { anchor: 'start', size } as const;
  return element('path', { d: ground, fill: '#fff', 'fill-opacity': 0.85 }) + label(text, x, y, style);
}

export function shortened(text: string, maxCharacters: number): string {
  const characters = [...text];
  if (characters.length <= maxCharacters) return text;
  return `${characters.slice(0, maxCharacters - 1).join('')}…`;
}

/** The path of a straight line. Paths are joined by putting one after another. */
export function segment(x1: number, y1: number, x2: number, y2: number): string {
  return `M${px(x1)} ${px(y1)}L${px(x2)} ${px(y2)}`;
}

/** The path of the rectangle between two corners. */
export function box(x1: number, y1: number, x2: number, y2: number): string {
  return `M${px(x1)} ${px(y1)}H${px(x2)}V${px(y2)}H${px(x1)}z`;
}

/** Draws a path as a line; an empty path draws nothing. */
export function stroke(path: string, colour: string, attributes: Attributes = {}): string {
  return path ? element('path', { d: path, fill: 'none', stroke: colour, ...attributes }) : '';
}

export interface Shape {
  colour: string;
  path: string;
}

/** A rim of a shape's own colour covers the hairlines of background that would show between neighbours. */
const RIM_WIDTH = 0.6;

/**
 * Shapes of many colours, as one path a colour: that keeps a large section small and quick to draw. Without
 * `attributes` they are cells, which join without a seam.
 */
export function filledShapes(shapes: readonly Shape[], attributes?: Attributes): string {
  const pathByColour = new Map<string, string>();
  for (const { colour, path } of shapes) pathByColour.set(colour, (pathByColour.get(colour) ?? '') + path);
  const paths = [...pathByColour].map(([colour, path]) => {
    const rim = attributes ? '' : ` stroke="${colour}"`;
    return `<path fill="${colour}"${rim} d="${path}"/>`;
  });
  return element('g', attributes ?? { 'stroke-width': RIM_WIDTH }, paths.join(''));
}

export function svgDocument(title: string, { width, height, parts }: Drawing): string {
  const attributes = {
    xmlns: 'http://www.w3.org/2000/svg',
    viewBox: `0 0 ${px(width)} ${px(height)}`,
    width,
    height,
    'font-family': 'Helvetica, Arial, Liberation Sans, DejaVu Sans, sans-serif',
    'font-size': 12,
    fill: INK,
  };
  const background = element('rect', { width, height, fill: '#fff' });
  const content = [element('title', {}, escapeMarkup(title)), background, ...parts].join('');
  return `${element('svg', attributes, content)}\n`;
}
