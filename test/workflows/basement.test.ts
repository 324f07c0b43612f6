import { EDIExportAgent, saveSurvey } from 'mtflow';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { basinSurvey, rangeScore } from '../support/basins.cjs';
import { dataOf, testInTurn } from '../support/data';
import { hostOf, mtflow, resultHashes, scratch, startMtflow, until } from '../support/drive.cjs';

async function surveyFolder(stations) {
  const outputDir = scratch();
  await dataOf(new EDIExportAgent(), { sites: await saveSurvey(stations), outputDir });
  return outputDir;
}

test('the basement preset goes from the files of a line to depths, map files and a first page', async () => {
  const { stations, depthsM } = basinSurvey(2, { nStations: 5, shiftSize: 0 });
  const out = scratch();
  const { data } = (await mtflow(['run', 'basement', await surveyFolder(stations), '--out', out, '--json'])).json;
  expect(Object.keys(data).slice(-4)).toEqual(['bayes1d', 'horizon', 'export_gis', 'report']);
  expect(rangeScore(data.horizon.data.depths, ({ station }) => depthsM[station]).share).toBeGreaterThanOrEqual(0.8);
  expect(existsSync(path.join(out, 'export_gis/horizon_p50_m.tif'))).toBe(true);
  const [firstPage] = readFileSync(path.join(out, 'report/report.md'), 'utf8').split('## Contents');
  expect(firstPage).toContain('The top of the first resistive unit lies typically');
  expect(firstPage).toContain('horizon/horizon_section.svg');
});

const countsShown = (stderr) => [...stderr.matchAll(/(\d+)\/72 sampling/g)].map(([, done]) => Number(done));

testInTurn(2, 3)(
  'after its worker is killed, the sampling goes on from its last group to the bytes of a calm run',
  async () => {
    const survey = await surveyFolder(basinSurvey(2, { nStations: 72 }).stations);
    const [calm, killed, home] = [scratch(), scratch(), scratch()];
    const command = (out) => ['run', 'basement', survey, '--out', out, '--json', '--set', 'bayes1d.maxRounds=1'];
    await mtflow(command(calm));

    const crashing = startMtflow([...command(killed), '--set', 'bayes1d.threads=1'], { env: { MTFLOW_HOME: home } });
    await until(() => countsShown(crashing.seen.stderr).some((done) => done > 24));
    const nShown = countsShown(crashing.seen.stderr).length;
    process.kill(hostOf(home).worker, 'SIGKILL');
    expect(existsSync(path.join(killed, 'bayes1d'))).toBe(false);
    const later = countsShown((await crashing.done).stderr).slice(nShown);
    expect(later.filter((done) => done < 24)).toEqual([]);
    expect(resultHashes(killed)).toEqual(resultHashes(calm));
  },
);
