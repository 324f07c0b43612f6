/** Nothing that is typed is lost, and a run is what the screen says. */
import fs from 'node:fs';
import path from 'node:path';
import { inPageWords } from '../../src/studio/app/page-words';
import { describeBrowser, withPage } from '../support/browser';
import { synthetic } from '../support/data';
import { until } from '../support/drive.cjs';
import { smallSurvey } from '../support/finished-run';
import { savedEdits, startStudio } from '../support/studio.cjs';
import {
  button,
  choosePreset,
  expectAccessible,
  expectToFit,
  fieldOf,
  goTo,
  inStudio,
  press,
  setOption,
  type,
  untilChecked,
  untilSaved,
  visit,
} from './page';

/** Those for which the page has a control. */
const FLAG = / --(set|resume|vary|ensemble|force|profile)\b/;

const messageOf = async (page, field) => {
  await until(async () => (await field.getAttribute('aria-invalid')) === 'true');
  return page.locator(`[id="${await field.getAttribute('aria-errormessage')}"]`).innerText();
};

describeBrowser('typing in the studio', () => {
  test('a refused value stays in its field with its reason, on any screen, and nothing runs until it is mended', () =>
    inStudio(smallSurvey(), async (page, studio) => {
      await page.setViewportSize({ width: 1024, height: 768 });
      await goTo(page, 'Plan');
      const strike = await fieldOf(page, 'strike');
      await strike.fill('30°');
      await button(page, 'Run').click();
      expect(await messageOf(page, strike)).toMatch(/^strike cannot be "30°" \(expected number/);
      await strike.fill('');
      await page.getByLabel('Vary').fill('strike 20,30');
      await button(page, 'Run').click();
      expect(await messageOf(page, page.getByLabel('Vary'))).toMatch(
        /is not KEY=A,B,C. Write it as in strike=20,30,40/,
      );
      await expectAccessible(page);
      await expectToFit(page);

      await goTo(page, 'Station');
      await type(page.getByLabel('Shift factor of xy'), '1e9');
      expect(await messageOf(page, page.getByLabel('Shift factor of xy'))).toContain('No static shift is a factor of');
      await expectToFit(page);
      await goTo(page, 'Plan');
      await page.reload();
      expect(await page.getByLabel('Vary').inputValue()).toBe('strike 20,30');
      await page.locator('.obstacle', { hasText: 'the xy shift of S05' }).getByRole('button').first().click();
      expect(await button(page, 'Run').isDisabled()).toBe(true);
      expect(fs.readdirSync(studio.out).filter((name) => name.startsWith('invert2d'))).toEqual([]);

      // The click itself makes the field give up its mended text.
      await page.getByLabel('Ask before each step').check();
      await page.getByLabel('Vary').fill('strike=20,30');
      await button(page, 'Run').click({ force: true });
      await page.getByRole('group', { name: 'Settings' }).getByText('[20,30]').waitFor();
      await button(page, 'Cancel').click();
      await button(page, 'Cancel the run').click();
      await button(page, 'Resume').waitFor();
    }));

  test("each preset keeps its own solver's settings, and one tab loses nothing that was typed in another", () =>
    inStudio(smallSurvey(), async (page, studio) => {
      await goTo(page, 'Plan');
      await setOption(page, 'strike', '30');
      await setOption(page, 'invert.maxIterations', '3');
      await choosePreset(page, 'invert3d');
      expect((await savedEdits(studio)).settings).toEqual({ strike: 30 });
      await setOption(page, 'invert.maxIterations', '2');
      await choosePreset(page, 'invert2d');
      expect((await savedEdits(studio)).settings).toEqual({ strike: 30, 'invert.maxIterations': 3 });

      const other = await page.context().newPage();
      await other.goto(page.url());
      await other.getByLabel('Vary').waitFor();
      await type(page.getByLabel('Vary'), 'strike=20,40');
      await until(async () => (await other.getByLabel('Vary').inputValue()) === 'strike=20,40');
      const saved = other.waitForResponse(/memory\/page-drafts/);
      await other.getByLabel('Ask before each step').check();
      await saved;
      await page.reload();
      expect(await page.getByLabel('Vary').inputValue()).toBe('strike=20,40');
      expect(await page.getByLabel('Ask before each step').isChecked()).toBe(true);
    }));

  test("choices, other presets' settings, undo and the list of surveys outlast a restart on another port", async () => {
    const first = await startStudio(smallSurvey());
    await withPage(first.origin, async (page) => {
      await visit(page, first.url);
      await untilChecked(page);
      await press(page, 'd');
      await goTo(page, 'Plan');
      await setOption(page, 'invert.maxIterations', '7');
      await choosePreset(page, 'qc');
      await type(page.getByLabel('Vary'), 'strike=20,30');
      await page.getByLabel('Ask before each step').check();
      await page.getByLabel('Request').fill('Check the data');
      await button(page, 'Open a folder').click();
      await type(page.getByLabel('Folder', { exact: true }), synthetic('layered'));
      await button(page, 'Open').click();
      await page.getByText('3 stations', { exact: true }).waitFor();
    }).finally(() => first.stop());

    const studio = await startStudio(null, { out: first.out });
    await withPage(studio.origin, async (page) => {
      await visit(page, studio.url);
      await goTo(page, 'Plan');
      expect(await page.getByLabel('Survey', { exact: true }).innerText()).toMatch(/^mtflow-\w+\s+layered$/);
      expect(await page.getByLabel('Vary').inputValue()).toBe('strike=20,30');
      expect(await page.getByLabel('Ask before each step').isChecked()).toBe(true);
      expect(await page.getByLabel('Request').inputValue()).toBe('Check the data');
      expect((await savedEdits(studio)).settings).toEqual({});
      await choosePreset(page, 'invert2d');
      expect((await savedEdits(studio)).settings).toEqual({ 'invert.maxIterations': 7 });

      expect(studio.rows('masks.csv')).toEqual(['S05,,,mask']);
      for (let i = 0; i < 4; i++) await button(page, 'Undo').click();
      await untilSaved(page);
      expect(studio.rows('masks.csv')).toEqual([]);
    }).finally(() => studio.stop());
  });
});

test("no hint of a step names a flag once it is in the page's words", () => {
  const sources = [
    'src/agents',
    'src/mt',
    'src/formats',
    'src/plan/sweep',
    'src/plan/results',
    'workflows/run',
  ].flatMap((folder) =>
    fs
      .readdirSync(folder, { recursive: true })
      .filter((name) => name.endsWith('.ts'))
      .map((name) => fs.readFileSync(path.join(folder, name), 'utf8')),
  );
  const lines = sources.flatMap((source) => source.split('\n')).filter((line) => !/^\s*(\/?\*|\/\/)/.test(line));
  const hints = lines.filter((line) => FLAG.test(line));
  expect(hints.length).toBeGreaterThan(15);
  expect(hints.map((hint) => inPageWords(hint.replace(/\$\{\w+\}/g, 'x'))).filter((hint) => FLAG.test(hint))).toEqual(
    [],
  );
});
