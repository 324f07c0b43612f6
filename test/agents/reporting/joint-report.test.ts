import { EDIExportAgent, Forward2DAgent, runBatch } from 'mtflow';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { dataOf } from '../../support/data';
import { scratch } from '../../support/drive.cjs';
import { SMALL_SURVEY } from '../../support/section-earths.cjs';

/** A folder of EDI files over two layers, `stretch` times as long as the small survey. */
async function lineOver(topOhmM, stretch) {
  const layers = [
    { topM: 0, resistivity: topOhmM },
    { topM: 300, resistivity: 10 * topOhmM },
  ];
  const offsetsM = SMALL_SURVEY.offsetsM.map((offsetM) => stretch * offsetM);
  const { sites } = await dataOf(new Forward2DAgent(), { ...SMALL_SURVEY, earth: { layers }, offsetsM });
  return path.dirname((await dataOf(new EDIExportAgent(), { sites })).files[0]);
}

/** The numbers on a section's vertical axis, which stand left of its frame, and those on its colour key. */
function scalesIn(svg) {
  const texts = [...svg.matchAll(/<text[^>]*? x="([\d.]+)"[^>]*>([^<]*)/g)].map(([, x, text]) => ({
    x: Number(x),
    text,
  }));
  const placeOf = (title) => texts.findIndex(({ text }) => text.startsWith(title));
  const axes = texts.slice(0, placeOf('Distance'));
  const afterMap = texts.slice(placeOf('Easting'));
  return {
    depths: axes.filter(({ x }) => x < 70).map(({ text }) => text),
    colours: afterMap.map(({ text }) => text).filter((text) => /^\d+$/.test(text)),
  };
}

test('the lines of a batch get one report, with the same depths and colours', async () => {
  const outputDir = scratch();
  const surveys = [
    { name: 'short', path: await lineOver(10, 1) },
    { name: 'long', path: await lineOver(300, 2) },
    { name: 'empty', path: scratch() },
  ];
  await runBatch('occam1d', surveys, { 'report.client': 'Acme' }, { outputDir, concurrency: 1 });
  const read = (file) => readFileSync(path.join(outputDir, file), 'utf8');
  const scalesOf = (file) => scalesIn(read(file));

  const [ownShort, ownLong] = ['short', 'long'].map((name) => scalesOf(`${name}/occam1d/section.svg`));
  expect(ownShort.depths).not.toEqual(ownLong.depths);
  expect(ownShort.colours).not.toEqual(ownLong.colours);
  const shared = scalesOf('summary/section_short.svg');
  expect(scalesOf('summary/section_long.svg')).toEqual(shared);
  expect(shared.depths).toEqual(ownLong.depths);
  expect(shared.colours).toEqual(expect.arrayContaining(['10', '1000']));

  const report = read('summary/report.md');
  expect(report).toMatch(/Prepared for Acme.*no section of empty.*section_short.svg.*section_long.svg/s);
  const images = [...read('summary/report.html').matchAll(/<img width="(\d+)"[^>]*?max-width:([\d.]+)%/g)];
  const [short, long] = images.map(([, width, percent]) => width / percent);
  expect(short).toBeCloseTo(long, 1);
  expect(read('summary/summary.html')).toContain('href="report.html"');
});
