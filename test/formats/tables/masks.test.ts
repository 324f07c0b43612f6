import { readMasks } from '../../../src/formats/tables/masks/masks';
import { applyMasks } from '../../../src/mt/quality/flag';
import { userMasks } from '../../../src/mt/quality/user-masks';
import { lineOf } from '../../support/quality.cjs';

const FREQUENCIES = [1000, 100, 10, 1, 0.1];
const NAMES = ['A01', 'A02', 'B[1]', 'line/7'];
const survey = lineOf(
  NAMES.map(() => () => [1, 1]),
  FREQUENCIES,
  {},
).map((station, i) => ({ ...station, name: NAMES[i] }));

const read = (text) => readMasks({ name: 'masks.csv', text }, survey);

/** For each station that loses any, the frequencies at which xy is masked. */
function maskedBy(text) {
  const lost = [...read(text)].map(([station, rules]) => {
    const { flags, kept } = userMasks(station, rules);
    const { values } = applyMasks(station, flags, kept);
    return [station.name, FREQUENCIES.filter((_, index) => !values.xy[index])];
  });
  return Object.fromEntries(lost.filter(([, frequencies]) => frequencies.length > 0));
}

test.each([
  ['a frequency to within 1 %', 'station,frequency\nA01,99.5', [100]],
  ['a period', 'station,period\nA01,10', [0.1]],
  ['a period beside an empty frequency', 'station,frequency,period\nA01,,0.1', [10]],
  ['a range of frequencies', 'station,frequency_min,frequency_max\nA01,1,100', [100, 10, 1]],
  ['a range in kHz', 'station,fmin (kHz),fmax (kHz)\nA01,0.1,1', [1000, 100]],
  ['a range of periods', 'station,period_min,period_max\nA01,0.01,0.1', [100, 10]],
  ['a range of periods in ms', 'station,period_min_ms,period_max_ms\nA01,1,10', [1000, 100]],
  ['a period in ms with no mark before the unit', 'station,periodMs\nA01,10', [100]],
  ['units that are spelt out', 'station,fmin [Hertz],period_min (msec)\nA01,10,10', [100, 10]],
  ['a row of units', 'station,fmin,period_min\n,(kHz),ms\nA01,0.01,10', [100, 10]],
  ['what limits of frequency and of period share', 'station,frequency_min,period_min\nA01,1,0.01', [100, 10, 1]],
  ['a frequency with its period', 'station,frequency,period\nA01,99.5,0.01', [100]],
  ['a band with a note', 'station,frequency,note,comment on period\nA01,10,xy,keep 50 Hz in mind', [10]],
  ['a band with labels', 'station,frequency,component,band,mode,max_error\nA01,10,xy,low,TE,0.5', [10]],
  ['a row of evidence.csv', 'station,frequency,reason,outcome,evidence\nA01,10,off_curve,kept,xy', [10]],
  ['an open range', 'station,period_min,period_max\nA01,1,', [1, 0.1]],
  ['a range from zero', 'station,frequency_min,frequency_max\nA01,0,1', [1, 0.1]],
  ['a whole station', 'station,frequency,component\nA01,,', FREQUENCIES],
  ['a row of flags.csv', 'station,frequency,component,reason\nA01,10,xy,outlier\nA01,1,yx,outlier', [10]],
])('masks %s', (_, text, frequencies) => {
  expect(maskedBy(text)).toEqual({ A01: frequencies });
});

test.each([
  ['*', NAMES],
  ['a*', ['A01', 'A02']],
  ['A0[2-9]', ['A02']],
  ['"{A01,line*}"', ['A01', 'line/7']],
  ['B[1]', ['B[1]']],
])('the station %s means %j', (pattern, names) => {
  expect(Object.keys(maskedBy(`station,frequency\n${pattern},10`))).toEqual(names);
});

test.each([
  ['action', 'mask', 'Keep'],
  ['keep', 'FALSE', 'yes'],
  ['reason', 'outlier', 'keep'],
])('the last row that names a value holds, by the column %s', (column, mask, keep) => {
  const header = `station,frequency,${column}\n`;
  expect(maskedBy(`${header}A0*,10,${mask}\nA02,,${keep}`)).toEqual({ A01: [10] });
  expect(maskedBy(`${header}A02,,${keep}\nA02,10,${mask}`)).toEqual({ A02: [10] });
});

describe.each(['frequency', 'period', 'frequency_min', 'period_max'])('in the column %s', (column) => {
  test.each(['NaN', 'n/a', '#N/A', 'inf', '-Infinity', 'null', '1e999', '-5'])('%s is refused', (cell) => {
    expect(() => read(`station,${column}\nA01,1\nA02,${cell}`)).toThrow(
      expect.objectContaining({
        message: `masks.csv, line 3: '${cell}' in column '${column}' is not a frequency or a period.`,
        hint: expect.stringContaining('leave the cell empty'),
      }),
    );
  });
});

test.each([
  ['a glob that matches nothing', 'station\nC*', "there is no station 'C*'"],
  ['a row with no station', 'station,frequency\n,10', "there is no station ''"],
  ['a frequency that was not measured', 'station,frequency\nA01,50', 'no measured frequency'],
  ['a period of zero', 'station,period\nA01,0', 'no measured frequency'],
  ['a range with its ends swapped', 'station,period_min,period_max\nA01,10,1', 'the band is empty'],
  ['a band under an unknown heading', 'station,freq_from,freq_to\nA01,1,10', "the column 'freq_from' is not known"],
  [
    'a band under the second of two unknown headings',
    'station,freq_from,freq_to\nA01,,10',
    "the column 'freq_to' is not known",
  ],
  ['a frequency and the period of another', 'station,frequency,period\nA01,10,10', 'the band is empty'],
  ['limits of frequency and period that share nothing', 'station,fmin,period_min\nA01,10,1', 'the band is empty'],
  ['an unknown action', 'station,action\nA01,kepe', "'kepe' in column 'action' is not known"],
])('refuses %s', (_, text, problem) => {
  expect(() => read(text)).toThrow(`masks.csv, line 2: ${problem}`);
});

test.each([
  ['fmaxx', '100'],
  ['period_minutes', '1'],
  ['frequency_max_mhz', '100'],
  ['frq_to', '100'],
  ['upper', '100'],
  ['f2', '100'],
  ['limit (Hz)', '100'],
  ['status', 'Keep'],
  ['use', 'yes'],
  ['mask', 'no'],
  ['mode', 'xy'],
  ['mode', 'TE'],
  ['elements', 'Zxx Zyy'],
])('refuses to pass over the column %s when it holds %s', (heading, cell) => {
  expect(() => read(`station,frequency_min,${heading}\nA01,1,${cell}`)).toThrow(`the column '${heading}' is not known`);
});

test('refuses two columns of one limit that disagree', () => {
  expect(() => read('station,frequency_min,fmin\nA01,1,10')).toThrow("'frequency_min' and 'fmin' mean the same");
});

test.each(['frequency_max (mHz)', 'period_min (min)', 'period [µs]', 'period (Hz)', 'frequency_khz (Hz)'])(
  'refuses the unit of %s',
  (heading) => {
    expect(() => read(`station,${heading}\nA01,1`)).toThrow(/the unit of the column .* is not known/);
  },
);
