/** The report on A4 pages, laid out by pdfmake. Equal documents give equal bytes. */
import pdfmake from 'pdfmake';
import type { Content, NodeQueries, TDocumentDefinitions, Node } from 'pdfmake/interfaces';
import { shortened } from '../../../figures/drawing/svg';
import { headingText, type Block, type Document, type Heading, type Logo } from '../../document';
import { dataUri } from '../inline';
import { COLUMN_GAP, pdfFigure, pdfFigureRows } from './figures';
import { pdfTable } from './tables';
import { CAPTION, INK, MARGIN, richText, TEXT_WIDTH } from './text';
import { FONT_FILES, MAIN_FAMILY, Typefaces } from './typefaces';

export interface FontFolder {
  pathOf(file: string): string;
  read(file: string): Uint8Array;
}

/** In points. The main figure has the first of its heights with which the page holds all that it should. */
const FIRST_PAGE = { map: { width: 190, height: 185 }, figureHeights: [335, 305, 275, 245, 215] };
const OWN_PAGE_FIGURE_HEIGHTS = [480, 440, 400, 360, 320, 280, 240];
const LOGO_SIZE: [number, number] = [130, 50];

const MAX_FOOTER_CHARACTERS = 90;
const BADGE_COLOURS = { caution: '#8a5a00', problem: '#8f2410' };
const TONES = {
  note: { ...CAPTION, fontSize: 8.5 },
  problem: { color: BADGE_COLOURS.problem },
  model: { color: INK.faint },
};

/** A heading with less of the page below it than this share goes to the next. A section's leaves room for its first part's. */
const MIN_ROOM_BELOW = { section: 0.17, part: 0.09 };

interface Setting {
  typefaces: Typefaces;
  isFirstPage: boolean;
  /** The default is whatever fills pages best. */
  figureHeight: number | undefined;
}

function heading(item: Heading, { typefaces, isFirstPage }: Setting): Content[] {
  const isSection = item.level === 2;
  const title = {
    text: richText([headingText(item)], typefaces),
    id: item.anchor,
    bold: true,
    color: INK.heading,
    fontSize: isSection ? 14 : 11,
    marginTop: isSection ? 16 : 8,
    marginBottom: 3,
  };
  if (isFirstPage) return [title];
  const listed = {
    ...title,
    headlineLevel: item.level,
    ...(item.startsPage && { pageBreak: 'before' }),
    tocItem: true,
    tocStyle: { bold: isSection },
    tocMargin: isSection ? [0, 5, 0, 0] : [14, 0, 0, 0],
    outline: true,
    outlineText: headingText(item),
  } as Content;
  if (!item.badge) return [listed];
  const { text, tone } = item.badge;
  return [listed, { text, bold: true, fontSize: 8, color: BADGE_COLOURS[tone], marginBottom: 2 }];
}

function contentOf(item: Block, setting: Setting): Content[] {
  const { typefaces, figureHeight } = setting;
  switch (item.kind) {
    case 'heading':
      return heading(item, setting);
    case 'paragraph':
      return [{ text: richText(item.content, typefaces), marginBottom: 5, ...(item.tone && TONES[item.tone]) }];
    case 'list':
      return [
        { ul: item.items.map((parts) => ({ text: richText(parts, typefaces), marginBottom: 2 })), marginBottom: 4 },
      ];
    case 'pictures':
      return pdfFigureRows(item.pictures, figureHeight, typefaces);
    case 'table':
      return pdfTable(item, typefaces);
    case 'beside': {
      const stack = item.blocks.flatMap((inner) => contentOf(inner, setting));
      const map = { ...pdfFigure(item.picture, FIRST_PAGE.map, typefaces), marginTop: 8, marginBottom: 6 };
      return [{ columns: [{ stack, width: '*' }, map], columnGap: COLUMN_GAP }];
    }
    case 'contents': {
      const title = { text: 'Contents', bold: true, fontSize: 14, color: INK.heading };
      const start = item.runsOn ? { marginTop: 16 } : ({ pageBreak: 'before' } as const);
      return [
        { ...title, ...start },
        { toc: {}, marginBottom: 10 },
      ];
    }
  }
}

function logoOf({ mediaType, bytes }: Logo): Content {
  const image =
    mediaType === 'image/svg+xml' ? { svg: Buffer.from(bytes).toString() } : { image: dataUri(bytes, mediaType) };
  return { ...image, fit: LOGO_SIZE, alignment: 'right' };
}

function header({ title, byline = [], logo }: Document, typefaces: Typefaces): Content[] {
  const stack = [
    {
      text: richText([title], typefaces),
      bold: true,
      fontSize: 19,
      lineHeight: 1,
      color: INK.heading,
      marginBottom: 3,
    },
    { text: richText([byline.join('  ·  ')], typefaces), color: INK.faint },
  ];
  const columns = [{ stack, width: '*' }, ...(logo ? [{ stack: [logoOf(logo)], width: LOGO_SIZE[0] }] : [])];
  const rule = { type: 'line', x1: 0, y1: 4, x2: TEXT_WIDTH, y2: 4, lineWidth: 1.5, lineColor: INK.heading } as const;
  return [{ columns, columnGap: COLUMN_GAP }, { canvas: [rule] }];
}

function isStrandedHeading({ headlineLevel, startPosition }: Node, following: NodeQueries): boolean {
  if (!headlineLevel) return false;
  const isLow = startPosition.verticalRatio > 1 - MIN_ROOM_BELOW[headlineLevel === 2 ? 'section' : 'part'];
  return isLow || following.getFollowingNodesOnPage().every((node) => node.headlineLevel);
}

function definitionOf(document: Document, body: Content[], typefaces: Typefaces): TDocumentDefinitions {
  const { title } = document;
  return {
    pageSize: 'A4',
    pageMargins: MARGIN,
    language: 'en-GB',
    // The time of writing would make each copy differ.
    info: { title, creator: 'mtflow', creationDate: new Date(0) },
    defaultStyle: { font: MAIN_FAMILY, fontSize: 9.5, lineHeight: 1.15, color: INK.text },
    content: [...header(document, typefaces), ...body],
    pageBreakBefore: isStrandedHeading,
    footer: (page, nPages) => ({
      columns: [
        { text: richText([shortened(title, MAX_FOOTER_CHARACTERS)], typefaces) },
        { text: `Page ${page} of ${nPages}`, alignment: 'right', width: 80 },
      ],
      ...CAPTION,
      margin: [MARGIN, 16],
    }),
  };
}

function firstPageOf({ blocks }: Document): Block[] {
  const contentsAt = blocks.findIndex(({ kind }) => kind === 'contents');
  return blocks.slice(0, Math.max(0, contentsAt));
}

/** The blocks from each heading that starts a page up to the next. */
function ownPagesOf({ blocks }: Document): Block[][] {
  const starts = blocks.flatMap((block, i) => (block.kind === 'heading' && block.startsPage ? [i] : []));
  return starts.map((start, k) => blocks.slice(start, starts[k + 1]));
}

async function isOnePage(definition: TDocumentDefinitions): Promise<boolean> {
  let nPages = 1;
  function footer(_: number, count: number): string {
    nPages = count;
    return '';
  }
  await pdfmake.createPdf({ ...definition, footer }).getBuffer();
  return nPages === 1;
}

/** Lays out the first page alone, until it is one page. */
async function mainFigureHeightFor(document: Document, typefaces: Typefaces): Promise<number> {
  const blocks = firstPageOf(document);
  for (const figureHeight of FIRST_PAGE.figureHeights) {
    const body = blocks.flatMap((block) => contentOf(block, { typefaces, isFirstPage: true, figureHeight }));
    if (await isOnePage(definitionOf(document, body, typefaces))) return figureHeight;
  }
  return FIRST_PAGE.figureHeights.at(-1)!;
}

/** One height for the figures of all the parts that start a page: the greatest with which each part is one page. */
async function sharedFigureHeightFor(document: Document, typefaces: Typefaces): Promise<number | undefined> {
  const pages = ownPagesOf(document);
  if (pages.length === 0) return undefined;
  const heights = [...OWN_PAGE_FIGURE_HEIGHTS];

  function fits(blocks: readonly Block[], figureHeight: number): Promise<boolean> {
    // As on a first page, its heading makes no break before it.
    const content = blocks.flatMap((block) => contentOf(block, { typefaces, isFirstPage: true, figureHeight }));
    return isOnePage({ ...definitionOf(document, [], typefaces), content });
  }

  for (const blocks of pages) {
    while (heights.length > 1 && !(await fits(blocks, heights[0]!))) heights.shift();
  }
  return heights[0];
}

export async function renderPdf(
  document: Document,
  fonts: FontFolder,
): Promise<{ bytes: Buffer; unprintable: string[] }> {
  const families = Object.entries(FONT_FILES).map(([family, files]) => {
    const [normal, bold] = [fonts.pathOf(files.normal), fonts.pathOf(files.bold)];
    return [family, { normal, bold, italics: normal, bolditalics: bold }] as const;
  });
  const fontPaths = families.flatMap(([, { normal, bold }]) => [normal, bold]);
  pdfmake.setFonts(Object.fromEntries(families));
  // A logo or a custom figure may name other files, or addresses.
  pdfmake.setLocalAccessPolicy((path) => fontPaths.includes(path));
  pdfmake.setUrlAccessPolicy(() => false);

  const typefaces = new Typefaces((file) => fonts.read(file));
  const mainFigureHeight = await mainFigureHeightFor(document, typefaces);
  const nFirst = firstPageOf(document).length;
  const first = { typefaces, isFirstPage: true, figureHeight: mainFigureHeight };
  const later = { typefaces, isFirstPage: false, figureHeight: await sharedFigureHeightFor(document, typefaces) };
  const body = document.blocks.flatMap((block, i) => contentOf(block, i < nFirst ? first : later));
  const bytes = await pdfmake.createPdf(definitionOf(document, body, typefaces)).getBuffer();
  return { bytes, unprintable: [...typefaces.unprintable] };
}
