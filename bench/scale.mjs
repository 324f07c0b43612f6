// Time, memory and history as the survey grows: willy-l18 repeated along a longer line.
import { Client, Connection } from '@temporalio/client';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { BIN, hostOf, mtflow, scratch, start } from '../test/support/drive.cjs';
import { peakMb, seconds, withServer } from './processes.mjs';
import { FIELD, printTable, skip } from './table.mjs';

const PLAN = 'bench/large.yaml';

function surveyOf(count) {
  const source = path.join(FIELD, 'willy-l18');
  const folder = scratch();
  const texts = readdirSync(source).map((file) => readFileSync(path.join(source, file), 'latin1'));
  for (let i = 0; i < count; i++)
    writeFileSync(
      path.join(folder, `S${i}.edi`),
      texts[i % 28].replace(/\bLAT=\S+/, `LAT=${30 + i / 1100}`).replace(/DATAID=\S+/, `DATAID=S${i}`),
    );
  return folder;
}

async function openingSeconds(file) {
  const executablePath = process.env.PATH.split(path.delimiter)
    .map((folder) => path.join(folder, 'chromium'))
    .find(existsSync);
  if (!executablePath) return null;
  const browser = await chromium.launch({ executablePath, args: ['--disable-background-networking'] });
  const page = await browser.newPage();
  return seconds(() => page.goto(pathToFileURL(file).href).then(() => ({ code: 0 }))).finally(() => browser.close());
}

export default async function scale() {
  if (!existsSync(FIELD)) return skip('scale', '../shared');
  const rows = [];
  const stepSeconds = [];
  for (const count of [28, 280, 2800]) {
    const survey = surveyOf(count);
    const out = scratch();
    const home = scratch();
    const options = { env: { MTFLOW_HOME: home } };
    await withServer(options, async () => {
      await mtflow(['doctor'], options);
      let result;
      const args = ['run', PLAN, survey, '--out', out, '--id', 'scale', '--json'];
      const time = await seconds(async () => (result = await mtflow(args, options)));
      const steps = Object.entries(result.json.data);
      stepSeconds.push({
        stations: count,
        ...Object.fromEntries(steps.map(([name, step]) => [name, step.elapsedSeconds])),
      });
      const connection = await Connection.connect({ address: hostOf(home).address });
      const { historySize } = await new Client({ connection }).workflow
        .getHandle('scale')
        .describe()
        .finally(() => connection.close());
      const report = path.join(out, 'report/report.html');
      rows.push([
        count,
        time,
        peakMb(hostOf(home).worker),
        Math.round(historySize / steps.length),
        statSync(report).size / 1e6,
        await openingSeconds(report),
      ]);
    });
    for (const folder of [survey, out, home]) rmSync(folder, { recursive: true });
  }
  printTable(
    'As the survey grows',
    ['stations', 's', "worker's peak MB", 'history bytes a step', 'report MB', 's to open it'],
    rows,
  );

  printTable('Seconds by step', Object.keys(stepSeconds[0]), stepSeconds.map(Object.values));

  const reading = [];
  const reportsMemory = "data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";
  for (const count of [1000, 10_000]) {
    const survey = surveyOf(count);
    let result;
    const time = await seconds(
      async () => (result = await start(process.execPath, ['--import', reportsMemory, BIN, 'inspect', survey]).done),
    );
    reading.push([count, time, Math.round(result.stderr / 1024)]);
    rmSync(survey, { recursive: true });
  }
  printTable('Reading (mtflow inspect)', ['stations', 's', 'peak MB'], reading);
}
