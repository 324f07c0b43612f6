/** Figures as vectors, each on one page with its caption. */
import type { Content, ContentStack } from 'pdfmake/interfaces';
import { captionOf, drawn, type Picture } from '../../document';
import { CAPTION, richText, TEXT_WIDTH } from './text';
import { MAIN_FAMILY, type Typefaces } from './typefaces';

export const COLUMN_GAP = 10;

/** In points: the heights at which one, two and three rows of figures fit a page, with their captions. */
const HEIGHT = { whole: 620, half: 330, third: 210 };

/** A figure is shrunk to no less than this share of its size to let another row onto the page. */
const MIN_SHRINKING = 0.78;

const HALF_WIDTH = (TEXT_WIDTH - COLUMN_GAP) / 2;

const PLAIN_TEXT_ELEMENT = /(<text\b[^>]*>)([^<]+)/g;

function withFonts(svg: string, typefaces: Typefaces): string {
  return svg.replace(PLAIN_TEXT_ELEMENT, (_, start: string, content: string) => {
    const runs = typefaces.runsOf(content);
    const spans = runs.map(({ text, font }) =>
      font === MAIN_FAMILY ? text : `<tspan font-family="${font}">${text}</tspan>`,
    );
    return start + spans.join('');
  });
}

export interface Room {
  /** The default is the page's, or half of it for a narrow figure. */
  width?: number;
  /** The default is whatever fills pages best. */
  height?: number;
}

function usualHeight(fullHeight: number): number {
  const fitting = [HEIGHT.third, HEIGHT.half].find((height) => height >= MIN_SHRINKING * fullHeight);
  return fitting ?? HEIGHT.whole;
}

export function pdfFigure(picture: Picture, room: Room, typefaces: Typefaces): ContentStack & { width: number } {
  const { svg, width, height, isHalf } = drawn(picture);
  const roomWidth = room.width ?? (isHalf ? HALF_WIDTH : TEXT_WIDTH);
  const fitted = picture.scaledAs ?? { width, height };
  const roomHeight = room.height ?? usualHeight((fitted.height * roomWidth) / fitted.width);
  const scale = Math.min(roomWidth / fitted.width, roomHeight / fitted.height);
  const size = { width: scale * width, height: scale * height };
  const caption = { text: richText(captionOf(picture), typefaces), ...CAPTION, lineHeight: 1.05, marginTop: 2 };
  const image: Content = { svg: withFonts(svg, typefaces), ...size, alignment: 'center', font: MAIN_FAMILY };
  // A link leads to text, so the figure gets an empty line above it.
  const target = picture.anchor ? [{ text: ' ', fontSize: 1, id: picture.anchor }] : [];
  return { stack: [...target, image, caption], width: roomWidth };
}

/** Two narrow figures share a row. */
export function pdfFigureRows(
  pictures: readonly Picture[],
  maxHeight: number | undefined,
  typefaces: Typefaces,
): Content[] {
  const rows: ReturnType<typeof pdfFigure>[][] = [];
  for (const picture of pictures) {
    const figure = pdfFigure(picture, { height: maxHeight }, typefaces);
    const last = rows.at(-1);
    if (last?.length === 1 && last[0]!.width === HALF_WIDTH && figure.width === HALF_WIDTH) last.push(figure);
    else rows.push([figure]);
  }
  return rows.map((columns) => ({ columns, columnGap: COLUMN_GAP, unbreakable: true, marginTop: 4, marginBottom: 6 }));
}
