import { readFileSync } from 'node:fs';
import path from 'node:path';
import { WORKS } from '../../src/agents/framework/works';
import { note, doubt, asWarning } from '../../src/mt/finding';
import { topicOf } from '../../src/report/run/topics';
import { forClient, cellInWords } from '../../src/report/words/codes';
import { columnHeading } from '../../src/report/words/columns';
import { filesIn, ROOT } from '../support/drive.cjs';

test.each([
  ['fracOk', 'Share kept'],
  ['meanDepthM', 'Mean depth (m)'],
  ['resistivity_ohm_m', 'Resistivity (Ω·m)'],
  ['nStations', 'Stations'],
  ['Cu (ppm)', 'Cu (ppm)'],
  ['constructor', 'Constructor'],
])('the column %s is headed %s', (name, words) => {
  expect(columnHeading(name)).toBe(words);
});

test("codes become words, but a station's name is left alone", () => {
  expect(cellInWords('flags', 'dead_band 5; high_error 1')).toBe('dead band 5; large error 1');
  expect(cellInWords('station', 'dead_band')).toBe('dead_band');
});

test("a client gets a flag's words, and no fix", () => {
  const flagged = (code, stations) => note(code, 'For the terminal.', { stations, fix: 'Set qc.mask to keep it.' });
  expect(forClient(flagged('junk_station', ['near_field']), ['text', 'detail'])).toMatch(
    /^Unusable station \(.*\): near_field\.$/,
  );
  expect(forClient(flagged('low_coverage', ['A']), ['text'])).toBe('Few usable values are left: A.');
});

test('a value takes its place as it is, though it look like another', () => {
  const finding = doubt('any', '{file} fits to {rms:2} at {stations}.', {
    ...{ file: '{rms}$&', rms: 1.2, stations: ['A', 'B'] },
    ...{ detail: '{constructor} is no value.', fix: 'Mend {file}.' },
  });
  expect(asWarning(finding)).toBe('{rms}$& fits to 1.20 at A, B. {constructor} is no value. Mend {rms}$&.');
});

test('every work that an agent names is among those that it cites', () => {
  const folder = path.join(ROOT, 'src/agents');
  const files = filesIn(folder).filter((file) => !file.endsWith('works.ts'));
  const uncited = files.flatMap((file) => {
    const code = readFileSync(path.join(folder, file), 'utf8').replace(/\/\*[^]*?\*\/|^\s*\/\/.*/gm, '');
    const cited = [...code.matchAll(/WORKS\.(\w+)/g)].map(([, key]) => WORKS[key]);
    const named = code.matchAll(/([\p{L}-]+)(?:(?:, | and )\p{Lu}[\p{L}-]+)*(?: et al\.)? \(?((?:19|20)\d\d)[,)]/gu);
    const isCited = ([, author, year]) => cited.some((work) => work.startsWith(author) && work.includes(`(${year})`));
    return [...named].map((match) => (isCited(match) ? null : `${file}: ${match[0]}`));
  });
  expect(uncited.length).toBeGreaterThan(25);
  expect(uncited.filter(Boolean)).toEqual([]);
});

test.each([NaN, Infinity, null])('a value of %s reads the same from the store as in the terminal', (value) => {
  const finding = note('any', 'It is {value}.', { value });
  expect(asWarning(finding)).toBe(`It is ${value}.`);
  expect(forClient(JSON.parse(JSON.stringify(finding)), ['text'])).toBe(`It is ${value}.`);
});

test('a step whose topic is misspelt is among the further results', () => {
  const stepOn = (topic) => ({ result: { status: 'success', data: {} }, provenance: { inReport: { topic } } });
  expect(topicOf(stepOn('model'))).toBe('model');
  expect(topicOf(stepOn('models'))).toBe('other');
});
