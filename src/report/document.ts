/** A report as data, which each renderer turns into its own format. */
import { drawFigure, type Figure, type SvgFigure } from '../figures/figure';
import type { Cell } from '../plan/results/provenance';

export type Link = { text: string; anchor: string } | { text: string; href: string };

/** Text is always plain: each renderer escapes it for its own format. */
export type Inline = string | Link | { strong: string };

/** In pixels. */
export interface Size {
  width: number;
  height: number;
}

export interface Picture {
  figure: Figure | SvgFigure;
  /** From the report's folder; null where the figure has no file beside the report. */
  href: string | null;
  anchor?: string;
  /** Such as "Figure 3". */
  label?: string;
  /** It is shrunk as a figure of this size would be, so that pictures on one scale stay on one. */
  scaledAs?: Size;
}

export interface Heading {
  kind: 'heading';
  text: string;
  anchor: string;
  level: 2 | 3;
  /** Such as "2.1" or "Appendix A". */
  number?: string;
  /** Where there are pages. */
  startsPage?: boolean;
  badge?: { text: string; tone: 'caution' | 'problem' };
}

export interface Table {
  kind: 'table';
  caption: Inline[];
  columns: string[];
  rows: (Cell | Inline)[][];
  anchor?: string;
  label?: string;
}

export type Block =
  | Heading
  | Table
  | { kind: 'paragraph'; content: Inline[]; tone?: 'note' | 'problem' | 'model' }
  | { kind: 'list'; items: Inline[][] }
  | { kind: 'pictures'; pictures: Picture[] }
  /** Text with a small picture to its right. */
  | { kind: 'beside'; blocks: Block[]; picture: Picture }
  /** Lists the headings after it. What comes before it is the first page, which it shares if it `runsOn`. */
  | { kind: 'contents'; runsOn?: boolean };

export interface Logo {
  mediaType: 'image/png' | 'image/jpeg' | 'image/svg+xml';
  bytes: Uint8Array;
}

export interface Document {
  title: string;
  /** Lines under the title, such as for whom and by whom. */
  byline?: string[];
  logo?: Logo;
  blocks: Block[];
}

export const heading = (text: string, anchor: string, level: Heading['level'] = 2): Heading => ({
  kind: 'heading',
  level,
  text,
  anchor,
});

export const paragraph = (...content: Inline[]): Block => ({ kind: 'paragraph', content });

export const note = (...content: Inline[]): Block => ({ kind: 'paragraph', tone: 'note', content });

/** No block for no items. */
export const list = (items: Inline[][]): Block[] => (items.length > 0 ? [{ kind: 'list', items }] : []);

export const headingText = ({ number, text }: Heading): string => (number ? `${number}\u2002${text}` : text);

/** The headings that a table of contents lists. */
export function headingsListed(blocks: readonly Block[]): Heading[] {
  const start = blocks.findIndex(({ kind }) => kind === 'contents');
  return blocks.slice(start + 1).filter((block) => block.kind === 'heading');
}

export const captionOf = ({ label, figure }: Picture): Inline[] => labelled(label, [figure.caption]);

export const labelled = (label: string | undefined, caption: readonly Inline[]): Inline[] =>
  label ? [{ strong: `${label}.` }, ' ', ...caption] : [...caption];

/** Two figures that are narrower than this, in pixels, go side by side. */
const MAX_HALF_WIDTH = 500;

/** A custom agent's figure that states no size is given the page's width. */
export function drawn({ figure }: Picture): { svg: string; width: number; height: number; isHalf: boolean } {
  const svg = drawFigure(figure);
  const [, width = 900, height = 400] = /viewBox="0 0 ([\d.]+) ([\d.]+)"/.exec(svg)?.map(Number) ?? [];
  return { svg, width, height, isHalf: width < MAX_HALF_WIDTH };
}

export const isPlain = (part: Inline | Cell): part is Cell => typeof part !== 'object' || part === null;
