/** Volumes, posteriors, TEM soundings and transmitters in the studio. */
import * as m from 'mtflow';
import fs from 'node:fs';
import path from 'node:path';
import { isosurface } from '../../src/studio/app/volume/isosurface';
import { describeBrowser } from '../support/browser';
import { dataOf, describeField, SHARED, synthetic, truthOf } from '../support/data';
import { scratch, until } from '../support/drive.cjs';
import { savedEdits } from '../support/studio.cjs';
import { SMALL_ARRAY } from '../support/volume-earths.cjs';
import {
  button,
  drag,
  expectAccessible,
  expectToFit,
  goTo,
  inStudio,
  placeIn,
  plot,
  press,
  run,
  type,
  untilChecked,
} from './page';

async function smallArray() {
  const outputDir = scratch();
  await dataOf(new m.EDIExportAgent(), { sites: (await dataOf(new m.Forward3DAgent(), SMALL_ARRAY)).sites, outputDir });
  return outputDir;
}

async function readOut(page, element, across, down) {
  await page.mouse.move(...(await placeIn(element, across, down)));
  return parseFloat(await page.getByRole('tooltip').innerText());
}

describeBrowser('views in the studio', () => {
  test('a volume is sliced, cut along a drawn line and turned in 3-D, from its first iterations on', async () => {
    const survey = await smallArray();
    const boreholes = path.join(survey, 'holes.csv');
    const [station] = fs.readdirSync(survey).filter((name) => name.endsWith('.edi'));
    fs.writeFileSync(boreholes, `borehole,station,from,to,resistivity\nDH,${path.parse(station).name},0,600,100\n`);
    await inStudio(survey, async (page, studio) => {
      await savedEdits(studio, { preset: 'invert3d', settings: { boreholes } });
      await goTo(page, 'Plan');
      await button(page, 'Run').click();
      await page.getByRole('img', { name: /^Section: Iteration/ }).waitFor({ timeout: 120_000 });
      await plot(page, 'Depth slice').waitFor();
      await button(page, 'Resume').waitFor({ timeout: 240_000 });
      await page.setViewportSize({ width: 1024, height: 768 });
      await button(page, 'Results').click();

      // The conductor lies under the middle, from 300 to 900 m.
      const slice = plot(page, 'Depth slice');
      const slider = page.getByRole('slider', { name: 'Depth of the slice' });
      await slider.press('Home');
      expect(await readOut(page, slice)).toBeGreaterThan(50);
      while (parseFloat(await slider.getAttribute('aria-valuetext')) < 500) await slider.press('ArrowRight');
      expect(await readOut(page, slice)).toBeLessThan(20);

      const section = page.getByRole('img', { name: /^Section: invert/ });
      await type(page.getByLabel('Depth', { exact: false }).and(page.getByRole('textbox')), '1000');
      expect(await readOut(page, section)).toBeLessThan(20);
      await expectToFit(page);
      await expectAccessible(page);
      await drag(page, await placeIn(slice, 0.3, 0.95), await placeIn(slice, 0.7, 0.95));
      await until(async () => (await readOut(page, section)) > 40);

      await button(page, '3-D').click();
      const scene = page.getByRole('application', { name: 'The model in 3-D' });
      const pictures = new Set();
      const expectNewPicture = () =>
        until(async () => pictures.size < pictures.add((await scene.screenshot()).toString('base64')).size, 10_000);
      await expectNewPicture();
      await page.getByRole('checkbox', { name: 'Slice' }).uncheck();
      await expectNewPicture();
      await page.getByRole('checkbox', { name: 'Isosurface' }).uncheck();
      await expectNewPicture();
      await scene.press('Shift+ArrowLeft');
      await expectNewPicture();
      await expectToFit(page);
    });
  });

  test("a depth to basement is drawn with its ranges, beside the station's posterior", () =>
    inStudio(synthetic('layered'), async (page, studio) => {
      await savedEdits(studio, { preset: 'basement' });
      await run(page);
      await button(page, 'Results').click();
      const bars = await page.locator('.horizon .error-bar').getAttribute('d');
      expect(bars.match(/V/g)).toHaveLength(truthOf('layered').stations.length);
      const figure = page.locator('.station-figure img');
      const first = await figure.getAttribute('src');
      await press(page, 'j');
      expect([first, await figure.getAttribute('src')]).toEqual([
        expect.stringMatching(/bayes1d\/stations/),
        expect.not.stringContaining(first),
      ]);
    }));

  describeField('on shared data', () => {
    test('TEM stands beside the curves, and Corrected takes its shifts', () => {
      const survey = path.join(SHARED, 'synthetic/tem-shifted');
      return inStudio(survey, async (page, studio) => {
        await savedEdits(studio, { preset: 'qc', settings: { 'static_shift.tem': path.join(survey, 'tem') } });
        await goTo(page, 'Station');
        await page.getByText(/^Estimated by TEM/).waitFor({ timeout: 120_000 });
        await until(async () => (await page.locator('.plot .tem').count()) > 5 || (await press(page, 'j')));
        await press(page, 'c');
      });
    });

    test('a transmitter is placed by a drag on the map', () =>
      inStudio(path.join(SHARED, 'synthetic/csamt-line'), async (page, studio) => {
        await untilChecked(page);
        await button(page, 'Place it').click();
        const map = plot(page, 'Map of the stations');
        await drag(page, await placeIn(map, 0.49, 0.4), await placeIn(map, 0.51, 0.4));
        await page.getByText(/^Placed by you: 2\.\d km/).waitFor();
        await map.getByText('Transmitter', { exact: true }).waitFor();
        expect(Object.keys((await savedEdits(studio)).settings['load.transmitter'])).toEqual(['from', 'to']);
      }));
  });
});

test("the isosurface of the distance from a point is a sphere, with a sphere's area", () => {
  const centresM = Array.from({ length: 31 }, (_, i) => Math.sign(i - 15) * Math.abs(i - 15) ** 1.2);
  const values = Float32Array.from(
    centresM.flatMap((z) => centresM.flatMap((x) => centresM.map((y) => Math.hypot(x - 2, y + 1, z)))),
  );
  const points = isosurface({ xsM: centresM, ysM: centresM, zsM: centresM }, values, 15);
  let area = 0;
  for (let i = 0; i < points.length; i += 9) {
    const [u, v] = [3, 6].map((corner) => [0, 1, 2].map((axis) => points[i + corner + axis] - points[i + axis]));
    area += Math.hypot(u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]) / 2;
    expect(Math.hypot(points[i] - 2, points[i + 1] + 1, points[i + 2])).toBeCloseTo(15, 0);
  }
  expect(area / (4 * Math.PI * 15 ** 2)).toBeCloseTo(1, 1);
});
