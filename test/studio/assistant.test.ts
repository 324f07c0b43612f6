import path from 'node:path';
import { describeBrowser } from '../support/browser';
import { followRoute, streamed, thinking, toolUse, withClaude } from '../support/claude';
import { synthetic } from '../support/data';
import { ROOT, scratch } from '../support/drive.cjs';
import { button, expectAccessible, goTo, inStudio } from './page';

const THOUGHT = 'The holes are no use before the soundings are read.';
const INVERSION_PATIENCE_MS = 120_000;

describeBrowser('in a browser', () => {
  test("a plug-in's assistant is picked, given its boreholes, and watched from its first thought to its report", () => {
    let release;
    const seen = new Promise((resolve) => (release = resolve));
    const replies = {
      1: streamed(thinking(THOUGHT, toolUse('MTLoaderAgent')), () => seen),
      3: toolUse('DataQCAgent', { periodRange: [0.001, 1], reason: 'The holes reach only 700 m.' }),
    };
    const reply = (request, n) => replies[n] ?? followRoute(request);

    async function work(page) {
      await goTo(page, 'Plan');
      const assistant = (name) => page.getByRole('radiogroup', { name: 'Assistant' }).getByRole('radio', { name });
      expect(await assistant(/modem-invert.*set MTFLOW_MODEM/).isDisabled()).toBe(true);
      await assistant('tied-section').check();
      await page.reload();
      expect(await assistant('tied-section').isChecked()).toBe(true);

      await button(page, 'Make a tied section of this survey').click();
      expect(await button(page, 'Send').isDisabled()).toBe(true);
      const chooser = page.waitForEvent('filechooser');
      await button(page, 'Add a file for boreholes').click();
      await (await chooser).setFiles(path.join(ROOT, 'examples/profile-wells.csv'));
      await expectAccessible(page);
      await button(page, 'Send').click();

      await page.getByRole('status', { name: 'What the model thinks' }).getByText(THOUGHT).waitFor();
      const route = await page.getByRole('list', { name: 'Route' }).innerText();
      expect(route).toMatch(/load.*qc.*invert.*tie.*report/s);
      release();

      const proposal = page.getByRole('alert').filter({ hasText: 'May the assistant run qc again' });
      expect(await proposal.innerText()).toContain('The holes reach only 700 m.');
      await button(page, 'Approve').click();
      await button(page, 'Resume').waitFor({ timeout: INVERSION_PATIENCE_MS });
      expect(await page.getByRole('list', { name: 'Timeline' }).innerText()).toMatch(
        /follows 2 of 2 logs.*Because of ReportAgent/s,
      );
    }

    return withClaude(reply, (_, variables) => {
      const env = { ...variables, MTFLOW_HOME: scratch(), MTFLOW_MODEM: '' };
      return inStudio(synthetic('profile-shifted'), work, { env, plugin: 'examples/tied-section.ts' });
    });
  });
});
