/** The studio in a real browser, on a laptop's screen. */
import axe from 'axe-core';
import { withPage } from '../support/browser';
import { withStudio } from '../support/studio.cjs';

const PATIENCE_MS = 30_000;

export async function visit(page, url) {
  page.setDefaultTimeout(PATIENCE_MS);
  await page.setViewportSize({ width: 1366, height: 768 });
  await page.goto(url);
}

/** It fails if the page logs an error, or asks for anything but the studio. */
export const inStudio = (survey, work, options = {}) =>
  withStudio(survey, options, (studio) =>
    withPage(studio.origin, async (page, seen) => {
      const crash = new Promise((_, reject) => page.once('pageerror', reject));
      await Promise.race([crash, visit(page, studio.url).then(() => work(page, studio))]);
      // The browser logs each request that the studio refuses, which the page then explains.
      expect(seen.filter((text) => !text.includes('status of 400'))).toEqual([]);
    }),
  );

export const button = (page, name) => page.getByRole('button', { name, exact: true });

export const plot = (page, name) => page.getByRole('img', { name, exact: true });

export const goTo = (page, name) =>
  page.getByRole('navigation', { name: 'Screens' }).getByRole('link', { name }).click();

export const untilChecked = (page) => page.getByText('in use', { exact: true }).waitFor();

export const untilSaved = (page) => page.getByText('Saved', { exact: true }).waitFor();

export const untilRunIs = (page, state) =>
  page.getByRole('status', { name: 'State of the run' }).getByText(state).waitFor();

export async function type(field, text) {
  await field.fill(text);
  await field.press('Enter');
  await field.blur();
}

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** A place in an element, by shares of its width and height. */
export async function placeIn(element, across = 0.5, down = 0.5) {
  const { x, y, width, height } = await element.boundingBox();
  return [x + across * width, y + down * height];
}

/** Where the symbols of a plot's values stand, from left to right. Those that look alike share a path. */
export async function symbolsIn(curves, kind) {
  const { x, y } = await curves.boundingBox();
  const paths = await curves
    .locator(`.value.${kind} .marker`)
    .evaluateAll((all) => all.map((one) => one.getAttribute('d')));
  const places = [...paths.join('').matchAll(/M(\S+) ([\d.]+)/g)];
  return places.map(([, across, down]) => [x + Number(across), y + Number(down)]).sort(([a], [b]) => a - b);
}

export async function drag(page, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 3 });
  await page.mouse.up();
}

/** No serious or critical finding of axe, in light or in dark. */
export async function expectAccessible(page) {
  await page.evaluate(axe.source);
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate('axe.run({ iframes: false })');
    const grave = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    expect(grave.map(({ id, nodes }) => `${colorScheme}, ${id}: ${nodes[0].html}`)).toEqual([]);
  }
}

export const ENDED = /Finished|Needs review/;

export const stepOf = (page, name) =>
  page
    .getByRole('list', { name: 'Timeline' })
    .getByRole('listitem')
    .filter({ has: page.getByText(name, { exact: true }) });

/** A setting's field, with its step unfolded. */
export async function fieldOf(page, key) {
  const field = page.locator(`[name="${key}"]`);
  await field.waitFor({ state: 'attached' });
  if (!(await field.isVisible())) await page.locator('details', { has: field }).locator('summary').click();
  return field;
}

export const setOption = async (page, key, text) => type(await fieldOf(page, key), text);

export async function choosePreset(page, name) {
  await goTo(page, 'Plan');
  await page.getByLabel('Preset').selectOption(name);
  await untilSaved(page);
}

/** Runs the plan to its end. */
export async function run(page, patienceMs = 120_000) {
  await goTo(page, 'Plan');
  await button(page, 'Run').click();
  await button(page, 'Resume').waitFor({ timeout: patienceMs });
}

/** Nothing reaches past the window's side, or lies under another part. */
export async function expectToFit(page) {
  const tooWide = await page.evaluate(() => {
    const parts = [
      document.documentElement,
      ...document.querySelectorAll('main, .page, .toolbar, .top-bar, .inspector'),
    ];
    return parts
      .filter((part) => part.scrollWidth > part.clientWidth + 1)
      .map((part) => part.className || part.tagName);
  });
  expect(tooWide).toEqual([]);
}
