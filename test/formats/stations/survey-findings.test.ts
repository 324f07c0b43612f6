import { layoutOf } from '../../../src/mt/geometry/layout';
import { stitch } from '../../../src/mt/layered/stitch';
import { modelSurvey } from '../../../src/mt/model/model-survey';
import { curvesOf } from '../../../src/mt/survey/station';
import { buildArray } from '../../../src/mt/volume/array-data';
import { between, fc } from '../../support/arbitraries';
import { readChecked, expectClose } from '../../support/data';
import { surveyAt } from '../../support/half-space';

const load = (stations, options) => readChecked({ stations }, options);
const lineAt = (elevationsM, spacingM = 1000) =>
  surveyAt(elevationsM.map((elevationM, i) => [0, spacingM * i, elevationM]));
const LINE = lineAt(Array(8).fill(100));
const withChanged = (survey, index, change) => survey.with(index, { ...survey[index], ...change(survey[index]) });

describe('a mistyped position', () => {
  test.each([
    ['the sign of its latitude', ({ latitude }) => ({ latitude: -latitude })],
    ['the sign of its longitude', ({ longitude }) => ({ longitude: -longitude })],
    ['110 km', ({ latitude }) => ({ latitude: latitude - 1 })],
  ])('is named (%s), and the line keeps its length', async (cause, mistype) => {
    const typed = withChanged(LINE, 3, mistype);
    const { stations, warnings, needsReview } = await load(typed);
    expect(needsReview).toBe(true);
    expect(warnings[0].match(/S\d/g)).toEqual(['S3']);
    expect(warnings[0]).toContain(cause);
    expect(stations[3].latitude).toBe(typed[3].latitude);
    expectClose(layoutOf(stations).lengthM, 7000, 1e-4);
  });

  test('is found among three stations, and on a line of 1,400 km', async () => {
    for (const line of [lineAt([9, 9, 9]), lineAt(Array(15).fill(9), 100_000)]) {
      const { stations } = await load(withChanged(line, 0, ({ latitude }) => ({ latitude: -latitude })));
      expect(layoutOf(stations).unplaced.map(({ name }) => name)).toEqual(['S0']);
    }
  });

  test('is not handed on by 1-D models', async () => {
    const { stations } = await load(withChanged(LINE, 3, () => ({ latitude: 30 })));
    const soundings = stations.map((station) => ({ station, curve: [], data: [], predicted: [], log10Rho: [2, 2] }));
    const { section } = stitch(soundings, [0, 100]);
    expectClose(layoutOf(modelSurvey(section)).lengthM, 7000, 1e-4);
    const offsetsM = section.stations.map(({ yM }) => yM - section.stations[0].yM);
    expectClose(offsetsM, [0, 1000, 2000, 4000, 5000, 6000, 7000, 8000], 0, 1);
    expect(section.stations.at(-1).name).toBe('S3');
  });

  test('is used again when it is trusted', async () => {
    const { stations } = await load(withChanged(LINE, 3, () => ({ latitude: 30 })));
    const trusted = await load(stations, { trustPlaces: true });
    expect([layoutOf(trusted.stations).placed.length, trusted.needsReview]).toEqual([8, false]);
  });

  test.each([
    ['a reference 30 km away', [[30_000, 0]]],
    [
      'a second group 300 km away',
      [
        [300_000, 0],
        [300_000, 1000],
      ],
    ],
  ])('is not %s', async (_, far) => {
    const near = Array.from({ length: 12 }, (_, i) => [0, 100 * i]);
    expect((await load(surveyAt([...near, ...far].map((place) => [...place, 100])))).needsReview).toBe(false);
  });

  test('is never found in a scatter of stations, even across the equator and the date line', async () => {
    const offsets = fc.uniqueArray(fc.tuple(between(-0.1, 0.1), between(-0.1, 0.1)), { minLength: 5, maxLength: 8 });
    await fc.assert(
      fc.asyncProperty(offsets, fc.constantFrom(0, 180), async (places, centreDeg) => {
        const survey = places.map(([latitude, eastDeg], i) => {
          const longitude = ((centreDeg + eastDeg + 540) % 360) - 180;
          return { ...LINE[i], latitude, longitude };
        });
        expect((await load(survey)).stations.filter(({ isMisplaced }) => isMisplaced)).toEqual([]);
      }),
    );
  });
});

describe('an elevation', () => {
  test.each([
    ['of -9999 is a blank', [192, -9999, 226], 209],
    ['of -9999 feet is a blank', [192, -3047.7, 226], 209],
    ['of -999 on land is a blank', [192, -999, 226], 209],
    ['of 0 among hills is a blank', [192, 0, 226], 209],
    ['with a digit too many is mistyped', [192, 2100, 226, 240, 230], 209],
    ['of 0 on a coast is believed', [12, 0, 225], null],
    ['of 0 at every station is believed', [0, 0, 0], null],
    ['of -999 at sea is believed', [-600, -999, -1500], null],
    ['of a hill is believed', [192, 700, 226, 240, 230], null],
  ])('%s', async (_, elevationsM, groundM) => {
    const { stations, warnings } = await load(lineAt(elevationsM));
    expect(warnings.some((text) => text.includes('The elevation of S1 ('))).toBe(groundM !== null);
    expect(stations[1].elevation).toBe(groundM === null ? elevationsM[1] : null);
    const { array } = buildArray(stations, {
      rotationDeg: 0,
      components: ['xy'],
      errorFloor: 0.05,
      errorFloorTipper: 0,
    });
    expectClose(array.stations[1].elevationM, groundM ?? elevationsM[1], 1e-4);
  });
});

test('impedances in ohms, with nothing in the file to show it, ask for a review', async () => {
  const inOhms = ({ values }) => ({
    values: curvesOf((key) => values[key].map((value) => value?.map((part) => part * 4e-4 * Math.PI) ?? null)),
  });
  const { warnings, needsReview } = await load(LINE.map((station) => ({ ...station, ...inOhms(station) })));
  expect([needsReview, warnings[0]]).toEqual([true, expect.stringMatching(/of S0, .* ohms/)]);
});
