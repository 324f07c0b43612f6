import { parse } from 'csv-parse/sync';
import { Invert2DAgent, Invert3DAgent, MTLoaderAgent, saveSurvey, StaticShiftAgent } from 'mtflow';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { layeredImpedance } from '../../../src/mt/layered/impedance';
import { loopTransient } from '../../../src/mt/sources/loop';
import { dataOf, describeField, fileWith, readJson, SHARED } from '../../support/data';
import { scratch } from '../../support/drive.cjs';
import { seededTemLine } from '../../support/source-lines.cjs';

const line = seededTemLine({ layeredImpedance, loopTransient }, 2, { nStations: 6 });
const rowsOf = (folder, name) => parse(readFileSync(path.join(folder, name)), { columns: true, cast: true });
const missOf = (factor, truth) => Math.abs(Math.log10(factor / truth));
const inputWith = async (table = line.table) => ({
  sites: await saveSurvey(line.stations),
  tem: fileWith('tem.csv', table),
});

test('TEM gives the shifts with their mean, also at a station between two soundings, and draws each pair', async () => {
  const { status, data } = await new StaticShiftAgent().execute({ ...(await inputWith()), outputDir: scratch() });
  expect(status).toBe('success');
  expect(line.truths.map(({ hasTem }) => hasTem)).toEqual([true, true, false, true, true, true]);
  for (const [i, { xy, yx }] of line.truths.entries())
    expect(Math.max(missOf(data.shiftFactors[i].xy, xy), missOf(data.shiftFactors[i].yx, yx))).toBeLessThan(0.04);
  const figure = data.figurePaths.find((file) => file.endsWith(path.join('tem', 'G1.svg')));
  for (const series of ['xy', 'yx', 'TEM']) expect(readFileSync(figure, 'utf8')).toContain(`>${series}<`);
});

test('a pair that no layered earth fits is named and not used', async () => {
  // As a coil beside a fence gives: the transient falls too slowly.
  const slowed = line.table.replace(/^(T4,.*),(.*),(.*)$/gm, (_, start, timeS, voltage) => `${start},${timeS},${voltage * (timeS / 5e-5) ** 0.8}`); // prettier-ignore
  const { status, warnings, data } = await new StaticShiftAgent().execute(await inputWith(slowed));
  expect(status).toBe('needs_review');
  expect(warnings[0]).toMatch(/TEM is not used at G4 \(T4\): no layered earth fits/);
  expect(missOf(data.shiftFactors[3].xy, line.truths[3].xy)).toBeLessThan(0.06);
});

test('soundings that lie beside no station are refused', async () => {
  const { error } = await new StaticShiftAgent().execute(await inputWith(line.table.replaceAll('10.0003', '10.1')));
  expect(error).toMatch(/No TEM sounding lies within 150 m/);
});

test('the 2-D inversion holds the shifts of TEM, and solves for the rest', async () => {
  const outputDir = scratch();
  await dataOf(new Invert2DAgent(), {
    ...(await inputWith()),
    strike: 90,
    maxIterations: 1,
    periodRange: [0.001, 0.05],
    outputDir,
  });
  const rows = rowsOf(outputDir, 'shifts.csv').toSorted((a, b) => a.station.localeCompare(b.station));
  expect(rows.map(({ measured }) => measured)).toEqual(line.truths.map(({ hasTem }) => (hasTem ? 'te tm' : '')));
  // With the strike to the east, TE is the files' yx.
  expect(Math.max(missOf(rows[0].te, line.truths[0].yx), missOf(rows[0].tm, line.truths[0].xy))).toBeLessThan(0.04);
});

test('so does the 3-D inversion', async () => {
  const outputDir = scratch();
  const small = { strike: 0, maxIterations: 1, periodRange: [0.004, 0.021], cellSizeM: 400 };
  await dataOf(new Invert3DAgent(), { ...(await inputWith()), ...small, outputDir });
  const { shiftX, shiftY } = rowsOf(outputDir, 'distortion.csv').find(({ station }) => station === 'G1');
  expect(Math.max(missOf(shiftX, line.truths[0].xy), missOf(shiftY, line.truths[0].yx))).toBeLessThan(0.05);
});

describeField('tem-shifted', () => {
  test('has a shift error under 0.05, its mean included', async () => {
    const folder = path.join(SHARED, 'synthetic/tem-shifted');
    const { sites } = await dataOf(new MTLoaderAgent(), { path: folder });
    const { shiftFactors } = await dataOf(new StaticShiftAgent(), { sites, tem: path.join(folder, 'tem') });
    const misses = readJson(folder, 'truth.json').stations.flatMap(({ shift }, i) => [
      missOf(shiftFactors[i].xy, shift.factor_te),
      missOf(shiftFactors[i].yx, shift.factor_tm),
    ]);
    expect(Math.hypot(...misses) / Math.sqrt(32)).toBeLessThan(0.05);
  });
});
