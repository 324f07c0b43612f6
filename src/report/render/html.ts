import { escapeMarkup } from '../../figures/drawing/svg';
import type { Cell } from '../../plan/results/provenance';
import {
  captionOf,
  drawn,
  headingsListed,
  headingText,
  isPlain,
  labelled,
  type Block,
  type Document,
  type Heading,
  type Inline,
  type Picture,
  type Table,
} from '../document';
import { STYLE } from './html-style';
import { dataUri, piecesOf, staysOnOneLine, targetOf, textOf } from './inline';

/** The page can load nothing and run nothing, whatever is in it. */
const POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

function prose(text: string): string {
  const pieces = piecesOf(text).map(({ text, isName }) =>
    isName ? `<span class="name">${escapeMarkup(text)}</span>` : escapeMarkup(text),
  );
  return pieces.join('');
}

function inline(part: Inline | Cell, markup = prose): string {
  const content = markup(textOf(part));
  if (isPlain(part)) return content;
  return 'strong' in part ? `<strong>${content}</strong>` : `<a href="${escapeMarkup(targetOf(part))}">${content}</a>`;
}

const inlines = (parts: readonly Inline[]): string => parts.map((part) => inline(part)).join('');

/** Nothing for an attribute with no value. */
const attribute = (name: string, value: string | undefined): string => (value ? ` ${name}="${value}"` : '');

function heading(item: Heading): string {
  const { anchor, level, badge } = item;
  const mark = badge ? ` <span class="badge ${badge.tone}">${badge.text}</span>` : '';
  return `<h${level} id="${anchor}">${escapeMarkup(headingText(item))}${mark}</h${level}>`;
}

/** As an image, in which a browser runs no script that the SVG may hold. */
function picture(item: Picture): string {
  const { svg, width, height, isHalf } = drawn(item);
  const attributes = attribute('id', item.anchor) + attribute('class', isHalf ? 'half' : undefined);
  const size = `width="${Math.round(width)}" height="${Math.round(height)}"`;
  const limit = item.scaledAs && `max-width:${((100 * width) / item.scaledAs.width).toFixed(2)}%`;
  const image = `<img ${size}${attribute('style', limit)} alt="${escapeMarkup(item.figure.caption)}" src="${dataUri(svg)}">`;
  return `<figure${attributes}>${image}<figcaption>${inlines(captionOf(item))}</figcaption></figure>`;
}

function tableCell(cell: Inline | Cell): string {
  if (!staysOnOneLine(cell)) return `<td class="long">${inline(cell)}</td>`;
  return `<td${attribute('class', typeof cell === 'number' ? 'n' : undefined)}>${inline(cell, escapeMarkup)}</td>`;
}

function table({ caption, columns, rows, anchor, label }: Table): string {
  const classOf = (k: number) => (rows.some((row) => typeof row[k] === 'number') ? 'n' : undefined);
  const head = columns.map((column, k) => `<th${attribute('class', classOf(k))}>${escapeMarkup(column)}</th>`).join('');
  const body = rows.map((row) => `<tr>${row.map(tableCell).join('')}</tr>`).join('\n');
  const content = `<caption>${inlines(labelled(label, caption))}</caption><thead><tr>${head}</tr></thead><tbody>${body}</tbody>`;
  return `<div class="table"${attribute('id', anchor)}><table>${content}</table></div>`;
}

function contents(blocks: readonly Block[]): string {
  const links = headingsListed(blocks).map(
    (item) => `<a class="level-${item.level}" href="#${item.anchor}">${escapeMarkup(headingText(item))}</a>`,
  );
  return `<nav aria-label="Contents"><h2>Contents</h2><div>${links.join('')}</div></nav>`;
}

function block(item: Block, all: readonly Block[]): string {
  switch (item.kind) {
    case 'heading':
      return heading(item);
    case 'paragraph':
      return `<p${attribute('class', item.tone)}>${inlines(item.content)}</p>`;
    case 'list': {
      const items = item.items.map((parts) => `<li>${inlines(parts)}</li>`);
      return `<ul>${items.join('')}</ul>`;
    }
    case 'pictures':
      return item.pictures.map(picture).join('');
    case 'table':
      return table(item);
    case 'beside': {
      const text = item.blocks.map((inner) => block(inner, all)).join('');
      return `<div class="beside"><div>${text}</div>${picture(item.picture)}</div>`;
    }
    case 'contents':
      return contents(all);
  }
}

function header({ title, byline = [], logo }: Document): string {
  const lines = byline.map((line) => `<p>${escapeMarkup(line)}</p>`).join('');
  const image = logo ? `<img alt="Logo" src="${dataUri(logo.bytes, logo.mediaType)}">` : '';
  return `<header><div><h1>${escapeMarkup(title)}</h1>${lines}</div>${image}</header>`;
}

/** One file that needs no other, and no network. */
export function renderHtml(document: Document): string {
  const { title, blocks } = document;
  return [
    '<!DOCTYPE html>',
    '<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">',
    `<meta http-equiv="Content-Security-Policy" content="${POLICY}"><link rel="icon" href="data:,">`,
    `<title>${escapeMarkup(title)}</title><style>${STYLE}</style></head><body>`,
    header(document),
    ...blocks.map((item) => block(item, blocks)),
    '</body></html>\n',
  ].join('\n');
}
