import { EDIExportAgent, saveSurvey } from 'mtflow';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { basinSurvey, rangeScore } from '../support/basins.cjs';
import { dataOf, testInTurn } from '../support/data';
import { hostOf, mtflow, resultHashes, scratch, startMtflow, until } from '../support/drive.cjs';
import { untilStatus } from '../support/temporal';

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

testInTurn(2, 3)(
  'after its worker is killed, the sampling goes on from its last group to the bytes of a calm run',
  async () => {
    const survey = await surveyFolder(basinSurvey(2, { nStations: 48 }).stations);
    const [calm, killed, home] = [scratch(), scratch(), scratch()];
    const command = (out) => ['run', 'basement', survey, '--out', out, '--json', '--set', 'bayes1d.maxRounds=1'];
    await mtflow(command(calm));

    const options = { env: { MTFLOW_HOME: home } };
    const crashing = startMtflow([...command(killed), '--set', 'bayes1d.threads=1'], options);
    const samplingIn = ({ steps }) => steps.find(({ name }) => name === 'bayes1d');
    await until(() => crashing.seen.stderr.includes('bayes1d'));
    await untilStatus(killed, (status) => samplingIn(status).progress?.done > 24, options);
    process.kill(hostOf(home).worker, 'SIGKILL');
    expect(existsSync(path.join(killed, 'bayes1d'))).toBe(false);
    const counts = [];
    await untilStatus(
      killed,
      (status) => {
        counts.push(samplingIn(status).progress?.done ?? Infinity);
        return samplingIn(status).state !== 'running';
      },
      options,
    );
    await crashing.done;
    expect(Math.min(...counts)).toBeGreaterThanOrEqual(24);
    expect(resultHashes(killed)).toEqual(resultHashes(calm));
  },
);
