import fs from 'node:fs';
import path from 'node:path';

import { parse } from 'yaml';
import { describeBrowser, withPage } from '../support/browser';
import { folderWith, readFolder, synthetic, testLong } from '../support/data';
import { BIN, resultHashes, start, until } from '../support/drive.cjs';
import { smallSurvey } from '../support/finished-run';
import { startStudio } from '../support/studio.cjs';
import {
  button,
  drag,
  expectAccessible,
  goTo,
  inStudio,
  placeIn,
  plot,
  press,
  symbolsIn,
  type,
  untilChecked,
  untilSaved,
  visit,
} from './page';

const configOf = ({ out }) => parse(fs.readFileSync(path.join(out, 'plan.yaml'), 'utf8')).config;

const resistivityOf = ({ values, frequencies }, mode, index) =>
  (0.2 / frequencies[index]) * Math.hypot(...values[mode][index]) ** 2;

describeBrowser('editing in the studio', () => {
  test('what is edited by pointer and by key is what its command runs, and no field file changes', async () => {
    const survey = smallSurvey();
    const hashes = resultHashes(survey);
    const [measured] = await readFolder(survey);
    const { frequencies } = measured;
    await inStudio(survey, async (page, studio) => {
      const masks = () => untilSaved(page).then(() => studio.rows('masks.csv'));
      await untilChecked(page);
      await expectAccessible(page);
      await goTo(page, 'Plan');
      await page.getByLabel('Preset').selectOption('qc');
      await page.locator('summary', { hasText: 'static_shift' }).waitFor();
      await goTo(page, 'Station');
      const curves = plot(page, 'Apparent resistivity');
      await untilChecked(page);

      await press(page, 'ArrowRight', 'ArrowRight', 'y');
      const byKey = `S05,${frequencies[1]},yx,mask`;
      expect(await masks()).toEqual([byKey]);
      await page.getByRole('checkbox', { name: 'yx' }).uncheck();
      await page.mouse.click(...(await symbolsIn(curves, 'xy'))[4]);
      const byClick = `S05,${frequencies[4]},xy,mask`;
      expect(await masks()).toEqual([byKey, byClick]);
      await drag(page, await placeIn(curves, 0.001, 0.001), await placeIn(curves, 0.999, 0.999));
      expect(await masks()).toEqual(['S05,,xy,mask', byKey]);
      await press(page, 'Control+z', 'Control+z');
      expect(await masks()).toEqual([byKey]);
      await press(page, 'Control+Shift+z', 'j', 'd', 'k');
      expect(await masks()).toEqual([byKey, byClick, 'S08,,,mask']);

      await type(page.getByLabel('Shift factor of yx'), '1');
      await type(page.getByLabel('Shift factor of xy'), '4');
      await untilSaved(page);
      const shown = await page.locator('[aria-live] p', { hasText: /^xy/ }).innerText();
      await expectAccessible(page);

      await goTo(page, 'Plan');
      const command = await page.locator('.copy-box code').innerText();
      const { json } = await start('sh', ['-c', `mtflow() { node "$0" "$@"; }; ${command} --json`, BIN]).done;
      const exported = await readFolder(path.join(studio.out, 'qc/export_edi')).then((stations) => {
        return new Map(stations.map((station) => [station.name, station]));
      });
      expect(json.status).not.toBe('failed');
      expect(exported.has('S08')).toBe(false);
      const edited = exported.get('S05');
      expect([edited.values.yx[1], edited.values.xy[4]]).toEqual([null, null]);
      expect(studio.rows('qc/static_shift/shift_factors.csv')[0]).toMatch(/^S05,4,1,/);

      // The page showed, at the period of the click, the value that the run would have made there.
      const factor = resistivityOf(measured, 'xy', 5) / resistivityOf(edited, 'xy', 5);
      expect(factor).toBeGreaterThan(1.5);
      expect(Number(/xy (\S+)/.exec(shown)[1]) / (resistivityOf(measured, 'xy', 4) / factor)).toBeCloseTo(1, 1);
    });
    expect(resultHashes(survey)).toEqual(hashes);
  });

  test('a name from a file stays text', () => {
    const name = '<img src=x onerror=alert(1)>';
    const text = fs.readFileSync(path.join(synthetic('profile-shifted'), 'S05.edi'), 'utf8');
    const survey = folderWith({
      [`${name}.edi`]: text.replace(/DATAID=\S+/, `DATAID="${name}"`),
      '<b>bad.edi': '>HEAD',
    });
    return inStudio(survey, async (page, studio) => {
      await page.getByText('warning').click();
      await page.getByText('<b>bad.edi').waitFor();
      for (const screen of ['Map', 'Pseudosections', 'Station']) {
        await goTo(page, screen);
        await page.getByRole('option', { name }).waitFor();
        expect(await page.locator('img').count()).toBe(0);
      }
      await button(page, 'Mask the station').click();
      await untilSaved(page);
      expect(studio.rows('masks.csv')).toEqual([`${name},,,mask`]);
    });
  });

  test('a reload, a second tab and a killed studio lose no edit', async () => {
    const survey = smallSurvey();
    let studio = await startStudio(survey);
    const wholeStations = (...names) => names.map((name) => `${name},,,mask`);
    await withPage(studio.origin, async (first) => {
      const second = await first.context().newPage();
      for (const page of [first, second]) await visit(page, studio.url).then(() => untilChecked(page));
      await Promise.all([press(first, 'd'), press(second, 'j', 'd')]);
      await first.reload();
      await until(async () => (await first.getByRole('img', { name: 'Edited' }).count()) === 2);
      expect(studio.rows('masks.csv')).toEqual(wholeStations('S05', 'S08'));

      await studio.stop('SIGKILL');
      await press(second, 'j', 'd');
      await second.getByText('This browser keeps 1 edit').waitFor();
      await second.close();
      studio = await startStudio(survey, { out: studio.out, port: new URL(studio.url).port });
      await first.goto(studio.url);
      await untilSaved(first);
      expect(studio.rows('masks.csv')).toEqual(wholeStations('S05', 'S08', 'S11'));
    }).finally(() => studio.stop());
  });

  testLong('flags are explained and overruled, curves are dragged and turned, and a profile is drawn', () =>
    inStudio(null, async (page, { out }) => {
      await type(page.getByLabel('Folder', { exact: true }), synthetic('profile-noisy'));
      await expectAccessible(page);
      await button(page, 'Open').click();
      await untilChecked(page);
      const folder = path.join(out, 'profile-noisy');
      const rows = async (name) => {
        await untilSaved(page);
        return fs.readFileSync(path.join(folder, name), 'utf8').trim().split(/\r?\n/).slice(1);
      };

      await page.getByLabel('Phase tensors').selectOption('phiMin');
      const outline = () => page.locator('.ellipse').first().getAttribute('d');
      const before = await outline();
      await page.getByRole('slider').press('End');
      expect(await outline()).not.toBe(before);
      const ring = page.locator('.selected-site');
      const firstStation = await placeIn(ring);
      await page.getByRole('option').filter({ hasText: /^S05/ }).click();
      await button(page, 'Draw').click();
      await drag(page, firstStation, await placeIn(ring));
      await page.getByText(/^5 stations along/).waitFor();
      expect(configOf({ out: folder })['load.profile']).toMatchObject({ from: 'S01', to: 'S05' });
      await untilChecked(page);

      await goTo(page, 'Pseudosections');
      const section = plot(page, 'Phase, yx');
      await drag(page, await placeIn(section, 0.25, 0.001), await placeIn(section, 0.55, 0.999));
      expect(await rows('masks.csv')).toEqual(['S02,,yx,mask', 'S03,,yx,mask']);
      await expectAccessible(page);
      await press(page, 'Control+z');

      await goTo(page, 'Station');
      const curves = plot(page, 'Apparent resistivity');
      await page.mouse.move(...(await symbolsIn(curves, 'flagged'))[0]);
      expect(await page.getByRole('tooltip').innerText()).toMatch(/Masked by QC\s+\S.*\d/s);
      const keep = page.getByRole('button', { name: /^Keep:/ });
      while ((await keep.count()) > 0) await keep.first().click();
      expect(await symbolsIn(curves, 'flagged')).toEqual([]);
      expect(new Set((await rows('masks.csv')).map((row) => row.replace(/,.*,/, ' ')))).toEqual(new Set(['S05 keep']));

      // From one label of the axis to the next is a decade.
      const labels = curves.locator('..').locator('.plot-frame text[text-anchor=end]');
      const [[, at10], [, at100]] = await Promise.all(
        [/^10$/, /^100$/].map((hasText) => placeIn(labels.filter({ hasText }))),
      );
      await press(page, 's');
      await page.getByRole('checkbox', { name: 'xy' }).uncheck();
      const [[x, y]] = await symbolsIn(curves, 'yx');
      await drag(page, [x, y], [x, y + (at10 - at100) / 2]);
      const [name, xy, yx] = (await rows('factors.csv'))[0].split(',');
      expect([name, Number(xy), Number(yx) / Math.sqrt(10)]).toEqual([
        'S05',
        expect.closeTo(1, 2),
        expect.closeTo(1, 1),
      ]);

      const phases = () => plot(page, 'Phase').innerHTML();
      const unturned = await phases();
      await type(page.getByLabel('Strike in degrees'), '75');
      await press(page, '.');
      await untilSaved(page);
      expect(configOf({ out: folder }).strike).toBe(76);
      expect(await phases()).not.toBe(unturned);

      await press(page, 'Shift+?');
      await page.getByRole('dialog', { name: 'Keys' }).waitFor();
      await expectAccessible(page);
    }),
  );
});
