/** The curves that the studio calls corrected are those that a run makes, and a drag moves what is held. */
import * as m from 'mtflow';
import path from 'node:path';
import { describeBrowser } from '../support/browser';
import { dataOf, describeField, field, readFolder, SHARED, synthetic, testLong } from '../support/data';
import { mtflow } from '../support/drive.cjs';
import { smallSurvey } from '../support/finished-run';
import { savedEdits, studioEstimates } from '../support/studio.cjs';
import { drag, goTo, inStudio, placeIn, plot, press, run, symbolsIn, type, untilChecked, untilSaved } from './page';

const DISTORTED = path.join(SHARED, 'synthetic/profile-distorted');

const resistivityOf = ({ values, frequencies }, mode, index) =>
  (0.2 / frequencies[index]) * Math.hypot(...values[mode][index]) ** 2;

/** At the period that the keys have selected. */
const shownResistivity = async (page, mode) =>
  parseFloat((await page.locator('[aria-live] p', { hasText: new RegExp(`^${mode}`) }).innerText()).slice(3));

const untilEstimated = (page) => page.getByText(/The data give/).waitFor();

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Drags the xy curve up, and gives how far each curve has moved before it is let go. */
async function dragUp(page, pixels, beforeRelease) {
  const curves = plot(page, 'Apparent resistivity');
  const heights = async () =>
    Promise.all(['xy', 'yx'].map(async (mode) => (await symbolsIn(curves, mode)).map(([, y]) => y)));
  await page.getByRole('checkbox', { name: 'yx' }).uncheck();
  const [x, y] = (await symbolsIn(curves, 'xy'))[10];
  await page.getByRole('checkbox', { name: 'yx' }).check();
  const before = await heights();
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x, y - pixels, { steps: 3 });
  const during = await heights();
  await beforeRelease?.();
  await page.mouse.up();
  return before.map((own, mode) => Math.round(median(own.map((height, i) => height - during[mode][i]))) + 0);
}

describeBrowser('corrected curves in the studio', () => {
  test('in strike axes the held curve follows the pointer alone, Escape gives up, and the Shift tool never masks', () =>
    inStudio(smallSurvey(), async (page, studio) => {
      await savedEdits(studio, {
        preset: 'qc',
        settings: { strike: 45 },
        shifts: [{ station: 'S05', shift: { xy: 3, yx: 0.7, axes: 0 } }],
      });
      await page.reload();
      await goTo(page, 'Station');
      await untilEstimated(page);
      await press(page, 's', 't');
      const before = studio.rows('factors.csv');
      await dragUp(page, 30, () => press(page, 'Escape'));
      await drag(page, await placeIn(plot(page, 'Phase'), 0.1, 0.1), await placeIn(plot(page, 'Phase'), 0.9, 0.9));
      await press(page, 'c');
      const curves = plot(page, 'Apparent resistivity');
      await drag(page, await placeIn(curves, 0.1, 0.1), await placeIn(curves, 0.9, 0.9));
      await press(page, 'c');
      await untilSaved(page);
      expect([studio.rows('factors.csv'), studio.rows('masks.csv')]).toEqual([before, []]);

      expect(await dragUp(page, 30)).toEqual([30, 0]);
      await untilSaved(page);
      expect(studio.rows('factors.csv')[0]).toMatch(/,45$/);
    }));

  test('Keep leaves a mask of the user alone, and a pseudosection tells what a drag takes', () =>
    inStudio(synthetic('profile-noisy'), async (page, studio) => {
      await untilChecked(page);
      await page.getByRole('option').filter({ hasText: /^S05/ }).click();
      await goTo(page, 'Station');
      const curves = plot(page, 'Apparent resistivity');
      const [x, y] = (await symbolsIn(curves, 'flagged'))[0];
      await drag(page, [x - 3, y - 3], [x + 3, y + 3]);
      await untilSaved(page);
      const [own] = studio.rows('masks.csv');
      const keep = page.getByRole('button', { name: /^Keep:/ });
      while ((await keep.count()) > 0) await keep.first().click();
      await untilSaved(page);
      expect(studio.rows('masks.csv').filter((row) => row.endsWith('mask'))).toEqual([own]);

      await goTo(page, 'Pseudosections');
      const section = plot(page, 'Phase, yx');
      await page.getByText('Frequency (Hz)').first().waitFor();
      await page.mouse.move(...(await placeIn(section, 0.01, 0.01)));
      await page.mouse.down();
      await page.mouse.move(...(await placeIn(section, 0.99, 0.5)), { steps: 3 });
      expect(await page.getByRole('tooltip').innerText()).toMatch(
        /^S01 to S\d+: [\d,]+ values\s+0.001 s \(1000 Hz\) to /,
      );
      await press(page, 'Escape');
      await page.mouse.up();

      await page.getByLabel('All components').check();
      await drag(page, await placeIn(section, 0.005, 0.001), await placeIn(section, 0.02, 0.9));
      await page.getByRole('option').filter({ hasText: /^S01/ }).getByRole('img', { name: 'Poor' }).waitFor();
    }));

  testLong.each(['invert2d', 'invert3d'])('a shift by hand reaches the solver of %s', (preset) =>
    inStudio(smallSurvey(), async (page, studio) => {
      const settings = { 'decimate.nPerDecade': 1, 'invert.maxIterations': 1, periodRange: [0.01, 1], strike: 30 };
      await savedEdits(studio, { preset, settings });
      const observed = async () => {
        await run(page);
        const { data } = (await mtflow(['result', path.join(studio.out, preset), '--json'])).json;
        const [station] = await m.readSurvey(data.decimate.data.decimatedSites);
        return resistivityOf(station, 'xy', 0);
      };
      const before = await observed();
      await goTo(page, 'Station');
      await type(page.getByLabel('Shift factor of xy'), '4');
      expect(before / (await observed())).toBeCloseTo(4, 1);
    }),
  );

  describeField('on shared data', () => {
    test("invert2d's corrected curves are those of its distortion step, and a drag moves one of them", () =>
      inStudio(DISTORTED, async (page, studio) => {
        await goTo(page, 'Station');
        await untilEstimated(page);
        await press(page, 'j', 'j', 's', 'ArrowRight');
        expect(await dragUp(page, 40)).toEqual([40, 0]);
        await untilSaved(page);
        await page.getByText(/A twist of .* are removed/).waitFor();
        const shown = [await shownResistivity(page, 'xy'), await shownResistivity(page, 'yx')];

        const { sites } = await dataOf(new m.MTLoaderAgent(), { path: DISTORTED });
        const { cleanSites } = await dataOf(new m.DataQCAgent(), { sites });
        const { regionalSites, axesDeg } = await dataOf(new m.DistortionAgent(), { sites: cleanSites });
        const factors = path.join(studio.out, 'factors.csv');
        const { correctedSites } = await dataOf(new m.StaticShiftAgent(), {
          sites: regionalSites,
          factors,
          method: 'none',
          estimateRest: true,
        });
        const name = studio.rows('factors.csv')[0].split(',')[0];
        const station = (await m.readSurvey(correctedSites)).find((one) => one.name === name);
        expect((await studioEstimates(studio)).axesDeg).toBeCloseTo(axesDeg, 0);
        expect(['xy', 'yx'].map((mode, i) => shown[i] / resistivityOf(station, mode, 0))).toEqual([
          expect.closeTo(1, 1),
          expect.closeTo(1, 1),
        ]);
      }));

    test('on data that are not 2-D a typed factor is the one that the solver gets, and moves nothing else', () =>
      inStudio(field('willy-l18'), async (page, studio) => {
        const settings = { 'decimate.nPerDecade': 1, 'invert.maxIterations': 1, strike: 30, 'load.include': '18-00*' };
        await savedEdits(studio, { settings });
        async function given() {
          await run(page);
          const { data } = (await mtflow(['result', path.join(studio.out, 'invert2d'), '--json'])).json;
          return (await m.readSurvey(data.decimate.data.decimatedSites))[0].values;
        }
        const before = await given();
        await goTo(page, 'Station');
        const solved = page.getByText(/solved for [\d.]+ and/);
        await solved.waitFor();
        await type(page.getByLabel('Shift factor of xy'), '4');
        await solved.waitFor({ state: 'detached' });
        await untilSaved(page);
        expect(studio.rows('factors.csv')).toEqual(['18-001A,4,1,30']);
        const after = await given();
        // Decimation weighs by errors, whose floors the shift moves a little.
        const ratios = (mode) => after[mode].flatMap((z, i) => z?.map((part, k) => part / before[mode][i][k]) ?? []);
        for (const ratio of ratios('xy')) expect(ratio).toBeCloseTo(0.5, 2);
        for (const ratio of ratios('yx')) expect(ratio).toBeCloseTo(1, 2);
        await goTo(page, 'Station');
        await solved.waitFor();
      }));

    test('values that the correction drops have a symbol and a reason, and are not counted as in use', () =>
      inStudio(field('willy-l18'), async (page, studio) => {
        await savedEdits(studio, {
          preset: 'qc',
          shifts: [{ station: '18-022U', shift: { xy: 8, yx: 0.3, axes: 45 } }],
        });
        await run(page);
        const count = ({ values }) => Object.values(values).flat().filter(Boolean).length;
        const [measured, exported] = await Promise.all(
          [field('willy-l18'), path.join(studio.out, 'qc/export_edi')].map(async (folder) =>
            (await readFolder(folder)).find(({ name }) => name.endsWith('022U')),
          ),
        );
        await goTo(page, 'Map');
        await page.getByLabel('Phase tensors').selectOption('phiMin');
        await page.getByLabel('Find a station').fill('022U');
        await page.getByRole('option', { name: /022U/ }).click();
        await goTo(page, 'Station');
        await page
          .getByText(`${Math.round((100 * count(exported)) / count(measured))} % of its values in use`)
          .waitFor();
        await page.getByLabel('Corrected').check();
        await page.mouse.move(...(await symbolsIn(plot(page, 'Apparent resistivity'), 'dropped'))[0]);
        expect(await page.getByRole('tooltip').innerText()).toMatch(/Dropped by the correction\. Correcting it/);
      }));
  });
});
