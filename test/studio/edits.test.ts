import fc from 'fast-check';
import { COMPONENTS } from '../../src/mt/survey/station';
import { readTables, writeTables } from '../../src/studio/server/project/tables';
import { applyChange, editsOf, inverseOf } from '../../src/studio/shared/edits';
import { markKey } from '../../src/studio/shared/marks';
import { surveyAt } from '../support/half-space';

const NAMES = ['A1', 'a, "b"', '007', '-100', '=1+1', '#3', 'L[1]*'];
const FREQUENCIES = [1234.5678, 10, 0.1];
const survey = surveyAt(
  NAMES.map((_, i) => [0, 100 * i, 0]),
  FREQUENCIES,
).map((station, i) => ({ ...station, name: NAMES[i] }));
const byName = new Map(survey.map((station) => [station.name, station]));

const station = fc.constantFrom(...NAMES);
const keys = fc.subarray(FREQUENCIES.flatMap((frequency) => COMPONENTS.map((one) => markKey(frequency, one))));
const factor = fc.constantFrom(0.25, 1, 3.142);
const change = fc.record({
  marks: fc.uniqueArray(fc.record({ station, keys: fc.option(keys), action: fc.constantFrom('mask', 'keep', null) }), {
    selector: (marking) => marking.station,
  }),
  shifts: fc.array(fc.record({ station, shift: fc.option(fc.record({ xy: factor, yx: factor, axes: fc.nat(179) })) })),
  settings: fc.dictionary(fc.constantFrom('strike', 'qc.minFracOk'), fc.option(fc.nat(90))),
});
const UNEDITED = { preset: 'qc', settings: {}, stations: new Map() };
const someEdits = fc.array(change, { maxLength: 4 }).map((changes) => {
  return changes.reduce((edits, next) => applyChange(edits, next, byName), UNEDITED);
});

const ofStations = (edits) => NAMES.map((name) => editsOf(edits, name));
const meaningOf = (edits) => [edits.settings, ofStations(edits)];

test('any change is undone by its inverse, and does no more when it is sent twice', () => {
  fc.assert(
    fc.property(someEdits, change, (before, next) => {
      const after = applyChange(before, next, byName);
      expect(meaningOf(applyChange(after, inverseOf(before, next, byName), byName))).toEqual(meaningOf(before));
      expect(meaningOf(applyChange(after, next, byName))).toEqual(meaningOf(after));
    }),
  );
});

test("any edits come back from their tables through the steps' own readers, whatever the stations are called", () => {
  fc.assert(
    fc.property(someEdits, (edits) => {
      const read = readTables(writeTables(edits.stations, survey), survey);
      expect(read.absent).toEqual([]);
      expect(ofStations(read)).toEqual(ofStations(edits));
    }),
  );
});

test('a station that is masked and brought back has the marks of its values again, also from its table', () => {
  const marking = (keys, action) => ({ marks: [{ station: 'A1', keys, action }] });
  const marked = applyChange(UNEDITED, marking([markKey(10, 'xy')], 'mask'), byName);
  const out = applyChange(marked, marking(null, 'mask'), byName);
  const reread = { ...out, ...readTables(writeTables(out.stations, survey), survey) };
  expect(ofStations(applyChange(reread, marking(null, null), byName))).toEqual(ofStations(marked));
});
