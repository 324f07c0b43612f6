import { writeEdi } from '../../../src/formats/stations/edi/writer';
import { readFieldFiles } from '../../../src/formats/stations/survey';
import { buildLineData } from '../../../src/mt/section/data/build-line-data';
import { curvesOf } from '../../../src/mt/survey/station';
import { buildArray } from '../../../src/mt/volume/array-data';
import { expectClose, readText, sourceOf } from '../../support/data';
import { surveyAt } from '../../support/half-space';
import { expectRefusal, J, WIDE, XML, ZMM } from '../samples';

/** Over 100 ohm·m, with 1 Hz twice. The estimate at `badIndex` is twice too large, with ten times the error. */
function surveyWithRepeat(badIndex) {
  const places = [0, 1000, 2000].map((eastM) => [0, eastM, 0]);
  return surveyAt(places, [10, 1.0002, 1, 0.1]).map((station) => ({
    ...station,
    values: curvesOf((key) => station.values[key].map((z, i) => (z && i === badIndex ? [2 * z[0], 2 * z[1]] : z))),
    errors: curvesOf((key) => station.values[key].map((z, i) => z && (i === badIndex ? 1 : 0.1))),
  }));
}
const resistivityAt1Hz = ([re, im]) => 0.2 * (re ** 2 + im ** 2);

describe.each([1, 2])('the more precise estimate is the one, where the other is at index %i,', (badIndex) => {
  const survey = surveyWithRepeat(badIndex);

  test('that an EDI file gives', async () => {
    const { stations, warnings } = await readFieldFiles([sourceOf('a.edi', writeEdi(survey[0]))]);
    expect(stations[0].frequencies).toHaveLength(3);
    expectClose(resistivityAt1Hz(stations[0].values.xy[1]), 100, 1e-3);
    expect(warnings).toContainEqual(expect.stringContaining('listed twice'));
  });

  test('that 2-D and 3-D take from a stored survey', () => {
    const floors = { errorFloor: 0.05, errorFloorRho: 0.1, errorFloorPhase: 2, errorFloorTipper: 0.03 };
    const { array } = buildArray(survey, { ...floors, rotationDeg: 0, components: ['xy'] });
    expectClose(resistivityAt1Hz(array.data[1].observed), 100, 1e-3);
    const { lineData } = buildLineData(survey, { ...floors, strike: 0, modes: ['te'] });
    const atOneHz = lineData.data.filter(
      ({ station, frequency }) => station === lineData.stations[0].name && frequency === lineData.frequencies[1],
    );
    expectClose(
      atOneHz.map(({ observed }) => observed),
      [2, 45],
      1e-3,
    );
  });
});

test.each([
  ['EMTF XML', XML.replace('<Period value="1"', '<Period value="0.1"').replace('>8.0<', '>9.0<')],
  ['Z', ZMM.replace('period : 1\n', 'period : 0.1\n').replace(' 1.0 0.0\n', ' 2.0 0.0\n')],
  ['J', J.replaceAll('\n 1.0 ', '\n -10.0 ').replace('0.002513274', '0.009')],
])('%s follows the same rule', async (_, text) => {
  const { frequencies, values } = await readText(text);
  expectClose({ frequencies, xy: values.xy }, { frequencies: [10], xy: [[15, 20]] });
});

test('a gap in the better estimate is filled from the other, in its axes', async () => {
  const [station] = surveyWithRepeat(2);
  station.rotation[2] = 90;
  station.values.tx[2] = [0.3, 0.1];
  station.values.ty[2] = [0.2, 0];
  const { values, rotation } = await readText(writeEdi(station));
  expectClose([rotation[1], values.tx[1], values.ty[1]], [0, [-0.2, 0], [0.3, 0.1]]);
  expectClose(resistivityAt1Hz(values.xy[1]), 100, 1e-3);
});

test('in a table, a second value may be a mistyped station, and is refused', async () => {
  await expectRefusal(WIDE.replace('12,1,15', '12,10,15'), /line 3: station A has a second xy value/);
});
