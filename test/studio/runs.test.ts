import fs from 'node:fs';
import path from 'node:path';
import { describeBrowser } from '../support/browser';
import { toolUse, withClaude } from '../support/claude';
import { readFolder, synthetic, testLong, truthOf } from '../support/data';
import { mtflow, scratch, until } from '../support/drive.cjs';
import { smallSurvey } from '../support/finished-run';
import { temporal, untilStatus } from '../support/temporal';
import { forward, planFile } from '../support/toys';
import {
  button,
  choosePreset,
  ENDED,
  expectAccessible,
  goTo,
  inStudio,
  placeIn,
  plot,
  setOption,
  stepOf,
  type,
  untilRunIs,
  untilSaved,
} from './page';

const TOP_LAYER_OHM_M = truthOf('layered').model.layers[0].resistivity_ohm_m;

const untilAsked = (page, step) => page.getByText(`May ${step} run?`).waitFor();

describeBrowser('runs in the studio', () => {
  test('a run is previewed, approved, refused and resumed, and its report and files are shown', () =>
    inStudio(smallSurvey(), async (page, studio) => {
      await choosePreset(page, 'qc');
      await page.getByLabel('Ask before each step').check();
      await page.getByRole('row', { name: /^export_edi run/ }).waitFor();
      await expectAccessible(page);
      await button(page, 'Run').click();

      await untilAsked(page, 'load');
      await type(page.getByLabel('A note for the run'), '<b>mind the fence');
      await page.getByRole('paragraph').getByText('<b>mind the fence').waitFor();
      await button(page, 'Approve').click();
      await untilAsked(page, 'qc');
      expect(await stepOf(page, 'load').innerText()).toContain('Loaded 6 stations');
      await expectAccessible(page);
      await page.getByLabel('Reason').fill('not today');
      await button(page, 'Refuse').click();
      await untilRunIs(page, 'Failed');
      await page.getByRole('alert').getByText('not today').waitFor();

      await goTo(page, 'Plan');
      await page.getByLabel('Ask before each step').uncheck();
      await page.getByRole('row', { name: /^load reuse/ }).waitFor();
      await button(page, 'Run').click();
      await untilRunIs(page, ENDED);
      expect(await stepOf(page, 'load').innerText()).toContain('reused');

      await button(page, 'Results').click();
      await page.frameLocator('iframe').getByRole('heading', { name: 'Summary' }).waitFor();
      await button(page, 'Files').click();
      const address = await page.getByRole('link', { name: 'export_edi/S05.edi' }).getAttribute('href');
      const served = await (await fetch(address)).text();
      expect(served).toBe(fs.readFileSync(path.join(studio.out, 'qc/export_edi/S05.edi'), 'utf8'));
      expect((await fetch(address.replace(/export_edi.*/, '..%2Fplan.yaml'))).status).toBe(404);
    }));

  testLong('runs from the command line and from Temporal are listed and steered, and outlive the studio', async () => {
    const out = scratch();
    const plan = planFile([forward('a', { approval: true }), forward('b'), forward('c', { approval: true })], {
      name: 'by_command',
    });
    await mtflow(['run', plan, '--out', out, '--detach', '--id', 'by-command']);
    const input = JSON.stringify({
      plan: { name: 'by_temporal', steps: [forward('a')] },
      config: { outputDir: scratch() },
    });
    await temporal(
      'workflow',
      'execute',
      '--type',
      'coordinate',
      '--task-queue',
      'mtflow',
      '--workflow-id',
      'by-temporal',
      '--input',
      input,
    );

    await inStudio(null, async (page) => {
      await goTo(page, 'Runs');
      await page.locator('.run-list a[href*=by-temporal]').click();
      await page.getByRole('heading', { name: 'by_temporal' }).waitFor();
      const link = await page.getByRole('link', { name: 'Web UI' }).getAttribute('href');
      expect(link).toContain(`${process.env.TEST_UI}/namespaces/default/workflows/by-temporal/`);
      await button(page, 'Resume').click();
      await stepOf(page, 'a').getByText('reused').waitFor();

      await page.getByRole('link', { name: 'by_command' }).click();
      await untilAsked(page, 'a');
      await button(page, 'Pause').click();
      await untilRunIs(page, 'Waits for you, and pauses after that step');
      await button(page, 'Approve').click();
      await untilRunIs(page, 'Paused');
      expect(await stepOf(page, 'b').getByRole('img').getAttribute('aria-label')).toBe('Not started');
      await button(page, 'Continue').click();
      await untilAsked(page, 'c');
      await button(page, 'Cancel').click();
      await button(page, 'Cancel the run').click();
      await untilRunIs(page, 'Cancelled');
      await button(page, 'Resume').click();
      await untilAsked(page, 'c');
      expect(await stepOf(page, 'b').innerText()).toContain('reused');
    });
    await mtflow(['approve', 'by-command']);
    await untilStatus('by-command', ({ state }) => state === 'success');
  });

  testLong('an inversion is watched as it goes, and leads from its section to the fit and on to the editor', () =>
    inStudio(synthetic('layered'), async (page, studio) => {
      await goTo(page, 'Plan');
      await setOption(page, 'invert.maxIterations', '6');
      await setOption(page, 'invert.targetRms', '0.1');
      await button(page, 'Run').click();
      await page.getByRole('img', { name: /^Section: Iteration [1-5], RMS/ }).waitFor();
      await plot(page, 'Misfit by iteration').waitFor();
      await untilRunIs(page, ENDED);
      await button(page, 'Results').click();

      const section = page.getByRole('img', { name: /^Section: invert · RMS/ });
      const { rms } = (await mtflow(['result', path.join(studio.out, 'invert2d'), '--json'])).json.data.invert.data;
      expect(await section.getAttribute('aria-label')).toContain(`RMS ${rms.toFixed(2)}`);
      await type(page.getByLabel('Depth'), '100');
      await page.mouse.move(...(await placeIn(section)));
      const shown = parseFloat(await page.getByRole('tooltip').innerText());
      expect(Math.abs(Math.log10(shown / TOP_LAYER_OHM_M))).toBeLessThan(0.2);

      const picture = () => section.locator('canvas').evaluate((canvas) => canvas.toDataURL());
      const before = await picture();
      await type(page.getByLabel('Highest resistivity'), '100000');
      expect(await picture()).not.toBe(before);
      await expectAccessible(page);

      await page.mouse.click(...(await placeIn(section, 0.99)));
      const station = await page.getByRole('combobox', { name: 'Station' }).inputValue();
      expect(station).toBe((await readFolder(synthetic('layered'))).at(-1).name);
      const point = await placeIn(plot(page, 'Fit of the phase').locator('.xy .marker').nth(3));
      await page.mouse.move(...point);
      const frequency = Number(/\((\S+) Hz/.exec(await page.getByRole('tooltip').innerText())[1]);
      await page.mouse.click(...point);
      await page.getByRole('heading', { name: station }).waitFor();
      await page.keyboard.press('a');
      await untilSaved(page);
      const [name, masked] = studio.rows('masks.csv')[0].split(',');
      expect([name, Math.log10(masked / frequency)]).toEqual([station, expect.closeTo(0, 0.5)]);
    }),
  );

  testLong("variants stand side by side, and an ensemble's spread beside its median", () =>
    inStudio(smallSurvey(), async (page) => {
      const sections = page.getByRole('img', { name: /^Section:/ });
      await goTo(page, 'Plan');
      await setOption(page, 'invert.maxIterations', '2');
      await setOption(page, 'decimate.nPerDecade', '2');
      await type(page.getByLabel('Vary'), 'invert.modes=[tm],[te]');
      await until(async () => (await page.locator('.copy-box').innerText()).includes('mtflow sweep'));
      await button(page, 'Run').click();
      await untilRunIs(page, ENDED);
      const timeline = page.getByRole('list', { name: 'Timeline' });
      await until(async () => /^\s*shared.*modes=t.*RMS \d.*modes=t.*RMS \d.*sweep/s.test(await timeline.innerText()));
      await timeline.getByRole('link').last().click();
      await stepOf(page, 'invert').waitFor();
      await button(page, 'Parent').click();
      await button(page, 'Resume').waitFor();
      await button(page, 'Results').click();
      await page.getByLabel('Compare with').selectOption({ index: 1 });
      await until(async () => (await sections.count()) === 2);
      const [first, second] = await sections.evaluateAll((all) => all.map((one) => one.getAttribute('aria-label')));
      expect([first, second].sort()).toEqual([
        expect.stringMatching(/te\S* · RMS/),
        expect.stringMatching(/tm\S* · RMS/),
      ]);

      await goTo(page, 'Plan');
      await type(page.getByLabel('Vary'), '');
      await type(page.getByLabel('Ensemble of'), '4');
      await button(page, 'Run').click();
      await untilRunIs(page, ENDED);
      await button(page, 'Results').click();
      async function readOut(name) {
        await page.mouse.move(...(await placeIn(page.getByRole('img', { name }))));
        return page.getByRole('tooltip').innerText();
      }
      expect(await readOut(/^Section: Its spread/)).toMatch(/^0\.\d+ decades/);
      const ohmMs = [];
      for (const end of ['low', 'high']) {
        await page.getByLabel('Compare with').selectOption(end);
        ohmMs.push(parseFloat(await readOut(`Section: The ${end} end`)));
      }
      const median = parseFloat(await readOut(/^Section: ensemble/));
      expect([ohmMs[0] < median, median < ohmMs[1]]).toEqual([true, true]);
      await button(page, 'Files').click();
      await page.getByRole('link', { name: 'export_gis/model.vtk' }).waitFor();
    }),
  );

  testLong("the assistant's decisions and its question show on the timeline, and it uses the edits", () => {
    const replies = [
      toolUse('MTLoaderAgent'),
      toolUse('ask_user', { question: 'Which mode?', options: ['tm', 'te'] }),
      toolUse('DataQCAgent'),
      toolUse('blocked'),
    ];
    return withClaude(replies, (requests, variables) =>
      inStudio(
        smallSurvey(),
        async (page, studio) => {
          await button(page, 'Show its curves').click();
          await button(page, 'Mask the station').click();
          await goTo(page, 'Plan');
          await page.getByLabel('Request').fill('Check the quality of the data');
          await button(page, 'Send').click();
          await button(page, 'te').click();
          await button(page, 'Resume').waitFor();
          const timeline = await page.getByRole('list', { name: 'Timeline' }).innerText();
          expect(timeline).toMatch(
            /chooses MTLoaderAgent.*\$0\.0045.*Loaded 6.*asks: Which mode.*chooses DataQCAgent.*Masked/s,
          );
          expect(JSON.stringify(requests[2].messages)).toMatch(/answered.*\bte\b/);
          expect(studio.rows('asked/qc/flags.csv')).toContainEqual(expect.stringMatching(/^S05,.*user_mask/));
        },
        { env: { ...variables, MTFLOW_HOME: scratch() } },
      ),
    );
  });
});
