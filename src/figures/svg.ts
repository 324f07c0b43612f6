export interface Figure {
  /** The file's name without its ending. */
  name: string;
  caption: string;
  svg: string;
}

type Attributes = Record<string, string | number | undefined>;

const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

/** Makes text safe inside XML or HTML, in content and in attributes. */
export const escapeMarkup = (text: string): string =>
  text.replace(/[&<>"']/g, (c) => ESCAPES[c]!).replace(/(?![\n\t])\p{Cc}/gu, ' ');

/** A coordinate, to a tenth of a pixel. */
export const px = (value: number): number => Math.round(value * 10) / 10;

/** `content` is markup. Users' text goes through `label`. */
export function element(tag: string, attributes: Attributes, content = ''): string {
  let markup = `<${tag}`;
  for (const key in attributes) {
    const value = attributes[key];
    if (value !== undefined) markup += ` ${key}="${typeof value === 'number' ? px(value) : escapeMarkup(value)}"`;
  }
  return content ? `${markup}>${content}</${tag}>` : `${markup}/>`;
}

export interface LabelStyle {
  anchor?: 'start' | 'middle' | 'end';
  angle?: number;
  size?: number;
  bold?: boolean;
}

export function label(
  text: string,
  x: number,
  y: number,
  { anchor = 'middle', angle, size, bold }: LabelStyle = {},
): string {
  const transform = angle ? `rotate(${angle} ${px(x)} ${px(y)})` : undefined;
  return element(
    'text',
    { x, y, 'text-anchor': anchor, transform, 'font-size': size, 'font-weight': bold ? 'bold' : undefined },
    escapeMarkup(text),
  );
}

export const shortened = (text: string, most: number): string =>
  [...text].length > most ? `${[...text].slice(0, most - 1).join('')}…` : text;

export const stroke = (d: string, colour: string, more: Attributes = {}): string =>
  d ? element('path', { d, fill: 'none', stroke: colour, ...more }) : '';
export const segment = (x1: number, y1: number, x2: number, y2: number): string =>
  `M${px(x1)} ${px(y1)}L${px(x2)} ${px(y2)}`;
export const box = (x1: number, y1: number, x2: number, y2: number): string =>
  `M${px(x1)} ${px(y1)}H${px(x2)}V${px(y2)}H${px(x1)}z`;

/** Shapes of many colours, as one path a colour: that keeps a large section small and quick to draw. */
export function filledShapes(
  shapes: Iterable<readonly [colour: string, path: string]>,
  attributes: Attributes = { 'shape-rendering': 'crispEdges' },
): string {
  const paths = new Map<string, string>();
  for (const [colour, path] of shapes) paths.set(colour, (paths.get(colour) ?? '') + path);
  return element('g', attributes, [...paths].map(([fill, d]) => `<path fill="${fill}" d="${d}"/>`).join(''));
}

export function figure(
  name: string,
  caption: string,
  [width, height]: readonly [number, number],
  parts: readonly string[],
): Figure {
  const attributes = {
    xmlns: 'http://www.w3.org/2000/svg',
    viewBox: `0 0 ${px(width)} ${px(height)}`,
    width,
    height,
    'font-family': 'Helvetica, Arial, Liberation Sans, DejaVu Sans, sans-serif',
    'font-size': 12,
    fill: '#222',
  };
  const content = [
    element('title', {}, escapeMarkup(caption)),
    element('rect', { width, height, fill: '#fff' }),
    ...parts,
  ].join('');
  return { name, caption, svg: `${element('svg', attributes, content)}\n` };
}
