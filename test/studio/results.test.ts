/** Runs say what they were, what became of them, and whether they still hold. */
import fs from 'node:fs';
import path from 'node:path';
import { describeBrowser } from '../support/browser';
import { synthetic } from '../support/data';
import { mtflow, scratch } from '../support/drive.cjs';
import { smallSurvey } from '../support/finished-run';
import { savedEdits } from '../support/studio.cjs';
import { button, expectAccessible, expectToFit, goTo, inStudio, press, run, stepOf, type, untilRunIs } from './page';

const QUICK = { 'decimate.nPerDecade': 2, 'invert.maxIterations': 2 };

describeBrowser('results in the studio', () => {
  test('runs are named by what sets them apart, say when they are outdated, and an older one asks before it replaces a newer', () =>
    inStudio(smallSurvey(), async (page, studio) => {
      await page.setViewportSize({ width: 1024, height: 768 });
      await savedEdits(studio, { settings: { ...QUICK, strike: 30 } });
      await run(page);
      await page.getByText('To review:').waitFor();
      expect(await page.locator('.verdict li').allInnerTexts()).toContainEqual(
        expect.stringMatching(/^invert .*misfit of [\d.]+ is above/),
      );
      await expectToFit(page);

      await goTo(page, 'Station');
      await press(page, 'c');
      await page.getByText(/The run of .* solved for [\d.]+ and [\d.]+ more. Those are removed too/).waitFor();
      await type(page.getByLabel('Shift factor of xy'), '2');
      await press(page, 'j', 'd');
      await type(page.getByLabel('Strike in degrees'), '40');
      await goTo(page, 'Results');
      await page.getByText('you have changed the masks, the static shifts, strike.').waitFor();
      await run(page);
      expect(await page.getByRole('status', { name: 'Outdated' }).count()).toBe(0);

      await button(page, 'Results').click();
      const stations = await page.getByRole('combobox', { name: 'Station' }).locator('option').allInnerTexts();
      const misfits = stations.map((text) => Number(text.split('RMS ')[1]));
      expect(misfits).toEqual(misfits.toSorted((a, b) => b - a));
      const older = page.getByLabel('Compare with').locator('option', { hasText: 'strike 30' }).first();
      await page.getByLabel('Compare with').selectOption(await older.getAttribute('value'));
      await page.getByRole('img', { name: /^Section: invert2d: strike 30, edits 1/ }).waitFor();
      await page.reload();
      await page.getByRole('img', { name: /^Section: invert2d: strike 30, edits 1/ }).waitFor();
      await expectAccessible(page);
      await expectToFit(page);

      const downloading = page.waitForEvent('download');
      await button(page, 'PDF').click();
      expect(fs.readFileSync(await (await downloading).path(), 'latin1')).toMatch(/^%PDF-.*\/Type \/Page\b/s);
      await button(page, 'Edit its worst point').click();
      await page.getByText(/The fit points at \w+, which is ringed/).waitFor();
      await page.locator('.pointed').first().waitFor();
      await page.locator('[role=option][aria-selected=false]').first().click();
      await page.getByText(/The fit points at/).waitFor({ state: 'detached' });

      await goTo(page, 'Runs');
      await page
        .getByRole('link', { name: /strike 30, edits 1/ })
        .first()
        .click();
      await page.getByRole('status', { name: 'Outdated' }).waitFor();
      await button(page, 'Resume').click();
      expect(await page.getByRole('dialog').innerText()).toMatch(/now holds the run of .*strike 40/);
      await button(page, 'Resume, and replace them').click();
      await stepOf(page, 'hand_shift').getByText('Corrected 1 of').waitFor();
      expect(await page.getByRole('group', { name: 'Settings' }).innerText()).toMatch(/strike 30/);
      await button(page, 'Resume').waitFor();
    }));

  test('a field file that is replaced outdates the result', () => {
    const survey = scratch();
    fs.cpSync(synthetic('layered'), survey, { recursive: true });
    return inStudio(survey, async (page, studio) => {
      await savedEdits(studio, { preset: 'qc' });
      await run(page);
      expect(await page.getByRole('status', { name: 'Outdated' }).count()).toBe(0);
      fs.appendFileSync(path.join(survey, 'L01.edi'), '\n');
      await page.reload();
      await page.getByText('you have changed the field files.').waitFor();
    });
  });

  test('a sweep reuses the plain run before it', () =>
    inStudio(smallSurvey(), async (page, studio) => {
      await savedEdits(studio, { settings: QUICK });
      await run(page);
      await goTo(page, 'Plan');
      await type(page.getByLabel('Vary'), 'invert.maxIterations=1,2');
      await page.getByRole('row', { name: /^shared reuse/ }).waitFor();
      await run(page);
      const reusedIn = async (name) => {
        const { steps } = (await mtflow(['status', path.join(studio.out, 'invert2d-sweep', name), '--json'])).json;
        return steps.filter(({ reused }) => reused).map((step) => step.name);
      };
      expect(await reusedIn('shared')).toEqual(['load', 'qc', 'distortion', 'decimate']);
      expect(await reusedIn('maxIterations=2')).toContain('invert');
      expect(await reusedIn('maxIterations=1')).not.toContain('invert');
      await page.getByRole('link', { name: 'maxIterations=1' }).last().click();
      await page.getByRole('heading', { name: 'maxIterations=1' }).waitFor();
    }));

  test('a pause, a cancel and a failure each say what they are', () =>
    inStudio(synthetic('profile-shifted'), async (page, studio) => {
      await savedEdits(studio, { settings: { 'invert.targetRms': 0.1, 'invert.maxIterations': 100 } });
      await goTo(page, 'Plan');
      await button(page, 'Run').click();
      await page.getByRole('img', { name: /^Section: Iteration [1-9]/ }).waitFor();
      await button(page, 'Pause').click();
      await untilRunIs(page, 'Pauses after invert');
      await button(page, 'Cancel').click();
      await button(page, 'Cancel the run').click();
      await stepOf(page, 'invert').getByRole('img', { name: 'Cancelled' }).waitFor();

      await savedEdits(studio, { settings: { boreholes: path.join(studio.out, 'masks.csv') } });
      await run(page);
      await button(page, 'Results').click();
      expect(await page.getByRole('alert').innerText()).toMatch(/^The step invert failed\..*masks\.csv/s);
      await button(page, 'Resume').waitFor();
    }));
});
