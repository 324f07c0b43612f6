import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { routeByWords } from '../../../src/plan/assistant/routing';

const TIED = {
  name: 'tied-section',
  description: 'Ties a section to boreholes.',
  examples: ['Make a tied section of ./edi'],
};
const PROFILES = [...parse(readFileSync('skills/profiles.yaml', 'utf8')), TIED];

const assistantsFor = (request) => routeByWords(request, PROFILES).tasks.map(({ assistant }) => assistant);

test.each(PROFILES)("$name's example goes to it with a survey of any name", ({ name, examples: [example] }) => {
  expect(assistantsFor(`${example.replace('./edi', '"line 7"')}, please`)).toEqual([name]);
});

test.each([
  ['Make a tied section of ./a and QC ./b', ['tied-section', 'qc']],
  ['QC ./a between 0.001 and 1 s and invert ./b with strike 30', ['qc', 'invert2d']],
  ['QC ./a and ./b between 0.001 and 1 s', ['qc']],
  ['Invert ./a using the boreholes in wells.csv', ['invert2d']],
  ['Make a 2-D section of ./a', ['invert2d']],
])('"%s" is for %j', (request, assistants) => expect(assistantsFor(request)).toEqual(assistants));

test.each([
  'QC ./a. With strike 30, invert ./b',
  'Invert ./a with strike 30 and ./b with strike 60',
  'Invert ./a and invert ./b, both between 0.001 and 1 s',
  'Invert ./a in TM and ./b in TE',
  'Invert ./a in 3-D, TM only',
  'Invert ./a, but not TE',
  'Invert ./a with the boreholes',
])('"%s" is not guessed at', (request) => expect(routeByWords(request, PROFILES).notUnderstood).not.toEqual([]));
