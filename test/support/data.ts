import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { readFieldFiles } from '../../src/formats/stations/survey';
import { asksForReview } from '../../src/mt/finding';
import { ROOT, scratch } from './drive.cjs';
import { truthIn } from './earths.cjs';

export const fixture = (...parts) => path.join(ROOT, 'test/fixtures', ...parts);
export const synthetic = (name) =>
  name === 'profile-shifted' ? path.join(ROOT, 'examples/profile') : fixture('synthetic', name);
export const readJson = (...parts) => JSON.parse(readFileSync(path.join(...parts), 'utf8'));
export const truthOf = (name) => truthIn(synthetic(name));

/** Real surveys belong to others and are kept beside the project, in ../shared. Their tests show as skipped without it. */
export const SHARED = path.join(ROOT, '../shared/data');
export const field = (...parts) => path.join(SHARED, 'field', ...parts);
export const describeIf = (condition) => (condition ? describe : describe.skip);
/** `npm run test:long` sets this. */
export const IS_LONG = Boolean(process.env.TEST_LONG);
export const describeLong = (name, tests) => describeIf(IS_LONG)(`${name} (npm run test:long)`, tests);
export const testLong = (name, ...rest) => (IS_LONG ? test : test.skip)(`${name} (npm run test:long)`, ...rest);
testLong.each =
  (cases) =>
  (name, ...rest) =>
    (IS_LONG ? test : test.skip).each(cases)(`${name} (npm run test:long)`, ...rest);
/** `.ci/run` makes this another for each commit. */
export const SEED = Number(process.env.TEST_SEED ?? 0);
/** For one of `nTurns` slow tests of a kind. Every run takes the one that the seed picks, and a long run takes all. */
export const testInTurn = (turn, nTurns) => (SEED % nTurns === turn ? test : testLong);
export const describeField = describeIf(existsSync(field()));

export const onPath = (name) =>
  process.env.PATH.split(path.delimiter)
    .map((folder) => path.join(folder, name))
    .find(existsSync);

export const sourceOf = (name, content, named = true) => ({
  name,
  size: content.length,
  named,
  read: async () => Buffer.from(content),
});
export const readText = async (text, name = 'test.edi') => (await readFieldFiles([sourceOf(name, text)])).stations[0];
export const readFolder = async (folder) =>
  (
    await readFieldFiles(
      readdirSync(folder).map((name) => sourceOf(name, readFileSync(path.join(folder, name)), false)),
    )
  ).stations;

/** Writes files into a new folder, and gives the folder. */
export function folderWith(files) {
  const folder = scratch();
  for (const [name, content] of Object.entries(files)) writeFileSync(path.join(folder, name), content);
  return folder;
}

export const fileWith = (name, content) => path.join(folderWith({ [name]: content }), name);

/** Every number in `actual` is within a relative tolerance of its place in `expected`; the rest is equal. */
export function expectClose(actual, expected, tolerance = 1e-6, floor = 1e-9) {
  const settle = (a, b) => {
    if (typeof a === 'number' && typeof b === 'number')
      return Math.abs(a - b) <= tolerance * Math.abs(b) + floor ? b : a;
    if (Array.isArray(a)) return a.map((item, i) => settle(item, b?.[i]));
    return a && typeof a === 'object'
      ? Object.fromEntries(Object.entries(a).map(([key, item]) => [key, settle(item, b?.[key])]))
      : a;
  };
  expect(settle(actual, expected)).toEqual(expected);
}

/** An agent's data, once it is known not to have failed. */
export async function dataOf(agent, input) {
  const result = await agent.execute(input);
  expect(result.error).toBeNull();
  return result.data;
}

/** The survey, and whether a step that loaded it would ask for a review. */
export async function readChecked(source, options?) {
  const survey = await readFieldFiles(source, options);
  return { ...survey, needsReview: survey.findings.some(asksForReview) };
}
