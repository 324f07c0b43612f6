import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describeIf, SHARED, testInTurn, testLong } from '../support/data';
import { hostOf, mtflow, resultHashes, scratch, startMtflow, until } from '../support/drive.cjs';
import { truthIn } from '../support/earths.cjs';
import { modelError, sectionSampler, SMALL_SURVEY } from '../support/section-earths.cjs';
import { planFile, ref } from '../support/toys';
import { SMALL_ARRAY, volumeError, volumeSampler, volumeTruthIn } from '../support/volume-earths.cjs';

const DESIGNS = { '2D': [SMALL_SURVEY, { cellsPerSpacing: 6 }], '3D': [SMALL_ARRAY, {}] };

const planIn = (dimension) =>
  planFile([
    { name: 'design', agent: `Forward${dimension}Agent`, input: DESIGNS[dimension][0] },
    {
      name: 'invert',
      agent: `Invert${dimension}Agent`,
      input: { sites: ref('steps.design.data.sites'), ...DESIGNS[dimension][1] },
    },
    { name: 'evaluate', agent: 'InversionEvaluationAgent', input: { inversion: ref('steps.invert.data.inversion') } },
  ]);

const iterationsShown = (stderr) => [...stderr.matchAll(/iteration (\d+), RMS/g)].map(([, number]) => Number(number));

const goesOnIn = (dimension) => async () => {
  const plan = () => planIn(dimension);
  const [calm, killed, raised] = [scratch(), scratch(), scratch()];
  const run = (out, ...flags) => mtflow(['run', plan(), '--out', out, '--json', ...flags]);
  expect((await run(calm)).json.data.invert.data.iterations).toBeGreaterThan(3);

  const home = scratch();
  const env = { MTFLOW_HOME: home };
  const crashing = startMtflow(['run', plan(), '--out', killed, '--json', '--set', 'invert.threads=1'], { env });
  await until(() => iterationsShown(crashing.seen.stderr).some((iteration) => iteration > 0));
  process.kill(hostOf(home).worker, 'SIGKILL');
  expect(existsSync(path.join(killed, 'invert'))).toBe(false);
  const shown = iterationsShown((await crashing.done).stderr);
  expect(shown).toEqual(shown.toSorted((a, b) => a - b));
  expect(resultHashes(killed)).toEqual(resultHashes(calm));

  await run(raised, '--set', 'invert.maxIterations=2');
  expect(iterationsShown((await run(raised, '--resume')).stderr)).not.toContain(1);
  expect(resultHashes(raised)).toEqual(resultHashes(calm));
};

testInTurn(0, 3)(
  'in 2-D, after its worker is killed and after a raised limit, it has the bytes of a calm run',
  goesOnIn('2D'),
);
testLong('and so it has in 3-D', goesOnIn('3D'));

const recovers = (name, limit) => async () => {
  const survey = path.join(SHARED, 'synthetic', name);
  const out = scratch();
  const { data } = (await mtflow(['run', 'invert2d', survey, '--out', out, '--json'])).json;
  const { earth, stations, scored_depth_m: depthM } = truthIn(survey);
  const truth = { earth, offsetsM: stations.map(({ y_m: yM }) => yM), scoredDepthsM: [40, depthM] };
  expect(Object.keys(data).slice(-4)).toEqual(['invert', 'evaluate', 'export_gis', 'report']);
  expect(data.export_gis.data.files).toContain(path.join(out, 'export_gis/model.vtk'));
  expect(data.invert.data.rms).toBeLessThan(1.05);
  expect(modelError(sectionSampler(path.join(out, 'evaluate')), truth)).toBeLessThan(limit);
  // The dipping conductor, the deep layer and the resistor. The rest is cover.
  const buried = data.evaluate.data.bodies.filter(({ topM }) => topM > 0);
  expect(buried.map(({ kind }) => kind).sort()).toEqual(['conductor', 'conductor', 'resistor']);
  expect(readFileSync(path.join(out, 'report/report.md'), 'utf8')).toContain("Occam's inversion");
};

describeIf(existsSync(SHARED))(
  'the defaults fit, with a small model error and no invented body (needs ../shared)',
  () => {
    test('profile-rough', recovers('profile-rough', 0.33));
    testLong('profile-distorted', recovers('profile-distorted', 0.3));
  },
);

describeIf(existsSync(SHARED))('the preset invert3d (needs ../shared)', () => {
  const survey = path.join(SHARED, 'synthetic', 'array-distorted');

  test('a dry run gives the mesh, the memory and the time, or why the mesh would be refused, and writes nothing', async () => {
    const out = path.join(scratch(), 'out');
    async function estimateWith(...flags) {
      const { json } = await mtflow(['run', 'invert3d', survey, '--out', out, '--dry-run', '--json', ...flags]);
      return json.data.steps.find(({ name }) => name === 'invert').estimate;
    }
    expect(await estimateWith('--set', 'periodRange=0.01,1')).toMatch(
      /^\d+ × \d+ × \d+ cells .* 49 stations at 7 periods: .* \d+ MB and \d+ min/,
    );
    expect(await estimateWith('--set', 'invert.cellSizeM=8')).toMatch(/^it would fail: The mesh .* Raise cellSizeM/);
    expect(existsSync(out)).toBe(false);
  });

  testLong(
    'its defaults fit a distorted array, with a small model error',
    async () => {
      const out = scratch();
      const { data } = (await mtflow(['run', 'invert3d', survey, '--out', out, '--json'])).json;
      const truth = volumeTruthIn(survey);
      expect(data.invert.data.rms).toBeLessThan(1.05);
      expect(volumeError(volumeSampler(path.join(out, 'evaluate'), truth.positionsM), truth)).toBeLessThan(0.34);
    },
    900_000,
  );
});
