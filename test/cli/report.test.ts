import { runPlan } from 'mtflow';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { describeBrowser, withPage } from '../support/browser';
import { folderWith, readJson, synthetic } from '../support/data';
import { filesIn, mtflow, ROOT, scratch } from '../support/drive.cjs';
import { ref } from '../support/toys';

const out = scratch();
const read = (file) => fs.readFileSync(path.join(out, file), 'utf8');
const HOSTILE = { S22: '<script>alert(1)', S06: '=1+1', S01: '[a](b)|*x*' };

beforeAll(async () => {
  const source = synthetic('profile-noisy');
  const survey = folderWith(
    Object.fromEntries(
      filesIn(source).map((file) => [
        file.replace(/^S\d\d/, (name) => HOSTILE[name] ?? name),
        fs.readFileSync(path.join(source, file)),
      ]),
    ),
  );
  const plan = readJson(ROOT, 'dist/catalogue.json').presets.qc;
  plan.steps.splice(
    -1,
    0,
    { name: 'broken', agent: 'DenoisingAgent', required: false, input: { sites: ref('steps.load.data.nStations') } },
    {
      name: 'after',
      agent: 'SensitivityAgent',
      required: false,
      input: { sites: ref('steps.broken.data.denoisedSites') },
    },
  );
  await runPlan(plan, { path: survey }, { outputDir: out });
});

test('station names stay text in SVG, Markdown and CSV', () => {
  expect(filesIn(out).filter((file) => /\.(svg|md|html)$/.test(file) && read(file).includes('<script'))).toEqual([]);
  expect(read('report/report.md')).toContain('\\[a\\](b)\\|\\*x\\*');
  expect(read('qc/flags.csv')).toContain("'=1+1,,xy,reversed_polarity");
  expect(read('static_shift/shift_factors.csv')).toMatch(/^station,xy,yx,axes\n/);
});

test('it opens with a summary and the cautions, shows failed and skipped steps, and ends with methods and provenance', () => {
  const markdown = read('report/report.md');
  expect(markdown).toMatch(
    /Summary.*Cautions.*Contents.*Broken \(failed\).*After \(skipped\).*Unusable station.*Methods.*References.*Caldwell.*Provenance.*workflow mtflow-.*method = "kriging".*[0-9a-f]{64}/s,
  );
  const beforeAppendices = markdown.slice(0, markdown.indexOf('## Appendix A'));
  expect(beforeAppendices).not.toMatch(/needs.review|fracOk|junk_station|--set/);
  const images = [...markdown.matchAll(/^!\[.*\]\((\S+)\)$/gm)].map(([, href]) =>
    path.join(out, 'report', decodeURIComponent(href)),
  );
  expect(images.length).toBeGreaterThan(30);
  expect(images.filter((image) => !fs.existsSync(image))).toEqual([]);
});

test('mtflow report writes the report of a run that failed before its own, and links to its files', async () => {
  const failed = scratch();
  const again = scratch();
  const flags = ['--out', failed, '--set', 'periodRange=1e7,1e8'];
  expect((await mtflow(['run', 'qc', synthetic('layered'), ...flags])).stdout).toMatch(
    /aborted at step 'qc': 1\/6 .* Failed: qc/,
  );
  expect((await mtflow(['report', failed, '--out', again, '--set', 'report.client=2025'])).code).toBe(0);
  const markdown = fs.readFileSync(path.join(again, 'report/report.md'), 'utf8');
  expect(markdown).toMatch(/Prepared for 2025.*could not be done.*It failed. No data lie in the period range/s);
  const [, href] = /^!\[.*\]\((\.\S+)\)$/m.exec(markdown);
  expect(path.join(again, 'report', href)).toExist();

  expect(await mtflow(['report', failed, '--out', failed])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('folder of its own'),
  });
  expect(await mtflow(['report', scratch(), '--out', again])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('holds no run'),
  });
});

describeBrowser('in a browser (needs chromium)', () => {
  test("it loads with no error and no request, draws every figure, and one click leads to a flagged station's curves", () => {
    const url = pathToFileURL(path.join(out, 'report/report.html')).href;
    return withPage(url, async (page, seen) => {
      await page.goto(url);
      await page.getByRole('link', { name: HOSTILE.S22 }).first().click();
      expect(await page.locator('figure:target').innerText()).toContain(HOSTILE.S22);
      const images = await page.$$eval('img', (all) => all.map(({ alt, naturalWidth }) => ({ alt, naturalWidth })));
      expect(images.length).toBeGreaterThan(30);
      expect(images.filter(({ naturalWidth }) => naturalWidth === 0)).toEqual([]);
      expect(seen).toEqual([]);
    });
  });
});
