import { readSurvey, runAssistant, runPlan } from 'mtflow';
import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'yaml';
import { synthetic, truthOf } from '../support/data';
import { ROOT, scratch } from '../support/drive.cjs';
import { shiftError } from '../support/earths.cjs';
import { ref } from '../support/plans';
import { savedEdits, studioEstimates, withStudio } from '../support/studio.cjs';

const survey = synthetic('profile-shifted');
const periodRange = [0.01, 1];
const trueShifts = truthOf('profile-shifted').stations.map(({ shift }) => ({ te: shift.log10_te, tm: shift.log10_tm }));

/** From that band alone over 0.1 is left. */
const MOST_SHIFT_LEFT = 0.05;

test('every preset that corrects static shift estimates it from the uncut curves', () => {
  const presets = fs.readdirSync(path.join(ROOT, 'presets'));
  const steps = presets.flatMap((file) => parse(fs.readFileSync(path.join(ROOT, 'presets', file), 'utf8')).steps);
  const sources = steps.filter(({ agent }) => agent === 'StaticShiftAgent').map(({ input }) => input.wholeSites);
  expect(new Set(sources)).toEqual(new Set([ref('steps.qc.data.wholeSites')]));
});

test.each([
  ['a preset', (options) => runPlan('occam2d', { path: survey, periodRange }, options)],
  ['the assistant', (options) => runAssistant(`Prepare Occam2D inputs from "${survey}", period 0.01 to 1 s`, options)],
])('with a band, %s finds the true shifts, and counts and passes on that band alone', async (_, run) => {
  const { qc, static_shift, decimate } = (await run({ outputDir: scratch() })).data;
  expect(static_shift.status).toBe('success');
  expect(shiftError(static_shift.data.shiftFactors, trueShifts)).toBeLessThan(MOST_SHIFT_LEFT);

  const inBand = truthOf('profile-shifted').frequencies_hz.filter((frequency) => frequency >= 1 && frequency <= 100);
  const [first] = await readSurvey(static_shift.data.correctedSites);
  expect(first.frequencies).toEqual(inBand.map((frequency) => expect.closeTo(frequency, 2)));
  expect(qc.data.qcTable[0].nValues).toBe(6 * inBand.length);
  expect(decimate.data.nOriginal).toBe(inBand.length);
});

test('the studio shows the same shifts', async () => {
  const { shifts } = await withStudio(survey, {}, async (studio) => {
    await savedEdits(studio, { preset: 'occam2d', settings: { periodRange } });
    return studioEstimates(studio);
  });
  expect(shiftError(shifts, trueShifts)).toBeLessThan(MOST_SHIFT_LEFT);
});
