import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { strikeRose } from '../../../src/figures/tensors/strike-rose';
import { heading, paragraph } from '../../../src/report/document';
import { renderPdf } from '../../../src/report/render/pdf/pdf';
import { describeIf, fileWith, onPath } from '../../support/data';
import { ROOT } from '../../support/drive.cjs';

const pathOf = (file) => path.join(ROOT, 'dist/fonts', file);
const render = (document) => renderPdf(document, { pathOf, read: (file) => readFileSync(pathOf(file)) });
const picture = (figure) => ({ kind: 'pictures', pictures: [{ figure, href: null, label: 'Figure 1' }] });

const NAMES = ['Müller-7', 'Байкал', '铜坑01', 'Ωμέγα', '측점', '<b>&amp;'];
const rows = Array.from({ length: 150 }, (_, i) => [`18-${String(i).padStart(3, '0')}A`, 'a few words '.repeat(9), i]);
const document = {
  title: 'Linie 3',
  byline: ['Prepared for Acme'],
  blocks: [
    paragraph(NAMES.join(' ')),
    picture(strikeRose([30], 30)),
    { kind: 'contents' },
    { ...heading('Early', 'early'), number: '1' },
    { kind: 'table', caption: ['Long.'], columns: ['Station', 'Notes', 'Depth (m)'], rows },
    { ...heading('Late', 'late'), number: '2' },
    paragraph('The end.'),
  ],
};

describeIf(onPath('pdftotext'))('as poppler reads it (needs poppler-utils)', () => {
  let file;
  let pages;
  beforeAll(async () => {
    file = fileWith('report.pdf', (await render(document)).bytes);
    pages = execFileSync('pdftotext', ['-layout', file, '-'], { encoding: 'utf8' }).split('\f').slice(0, -1);
  });

  test('names in other scripts print, and markup stays text', () => {
    for (const name of NAMES) expect(pages[0].replaceAll(' ', '')).toContain(name);
  });

  test('every page is numbered, and the contents give the page of each heading', () => {
    for (const [i, page] of pages.entries()) expect(page).toContain(`Page ${i + 1} of ${pages.length}`);
    const listedAt = Number(/Late +(\d+)/.exec(pages[1])[1]);
    expect(listedAt).toBeGreaterThan(3);
    expect(pages[listedAt - 1]).toMatch(/Late\s+The end/);
  });

  test('pictures on one scale are shrunk alike, until each part that starts a page is one page', async () => {
    function part(name, width, nParagraphs) {
      const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} 800"><text x="20" y="60" font-size="40">Ruler</text></svg>`;
      const pictures = [{ figure: { name, caption: name, svg }, href: null, scaledAs: { width: 900, height: 800 } }];
      const words = Array.from({ length: nParagraphs }, () => paragraph('Words.'));
      return [{ ...heading(name, name), startsPage: true }, { kind: 'pictures', pictures }, ...words];
    }
    const blocks = [
      paragraph('Lines.'),
      { kind: 'contents', runsOn: true },
      ...part('long', 900, 1),
      ...part('short', 600, 20),
    ];
    const lines = fileWith('lines.pdf', (await render({ title: 'Lines', blocks })).bytes);
    const boxes = execFileSync('pdftotext', ['-bbox', lines, '-'], { encoding: 'utf8' });
    const rulers = [...boxes.matchAll(/xMin="([\d.]+)".*xMax="([\d.]+)".*>Ruler</g)];
    const [long, short] = rulers.map(([, left, right]) => right - left);
    expect(short).toBeCloseTo(long, 1);
    expect(boxes.match(/<page /g)).toHaveLength(3);
  });

  test('a long table repeats its heading, and no name in it is broken', () => {
    expect(pages[2]).toMatch(/^\s*Station +Notes +Depth/);
    expect(pages.join().match(/18-\d{3}A/g)).toHaveLength(rows.length);
  });

  test('figures are vectors', () => {
    expect(pages[0]).toContain('330°');
    const [, , ...images] = execFileSync('pdfimages', ['-list', file], { encoding: 'utf8' }).trim().split('\n');
    expect(images).toEqual([]);
  });
});

test('equal documents give equal bytes, and a character that no font has is named', async () => {
  const short = { title: 'T', blocks: [paragraph('a \u{10FFFD}')] };
  const first = await render(short);
  expect(first.unprintable).toEqual(['\u{10FFFD}']);
  expect((await render(short)).bytes.equals(first.bytes)).toBe(true);
});

test("a custom agent's figure cannot draw a file of this machine into the PDF", async () => {
  const pixel = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==';
  const secret = fileWith('secret.png', Buffer.from(pixel, 'base64'));
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 90 40"><image width="9" height="9" href="${secret}"/></svg>`;
  const blocks = [picture({ name: 'own', caption: 'Own.', svg })];
  await expect(render({ title: 'T', blocks })).rejects.toThrow(/Access to local file denied/);
});

describeIf(onPath('pdftotext'))('a first page with much to say (needs poppler-utils)', () => {
  test('draws its figure smaller, and stays one page', async () => {
    const svg = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 900 700"></svg>';
    const lines = Array.from({ length: 22 }, () => paragraph('A line.'));
    const blocks = [...lines, picture({ name: 'model', caption: 'Model.', svg }), paragraph('The last caution.')];
    const { bytes } = await render({ title: 'Title', blocks: [...blocks, { kind: 'contents' }] });
    const text = execFileSync('pdftotext', [fileWith('report.pdf', bytes), '-'], { encoding: 'utf8' });
    expect(text.split('\f')[0]).toContain('The last caution.');
  });
});
