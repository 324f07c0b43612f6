import { negate } from '../../../src/mt/numerics/complex';
import { editableCopy } from '../../../src/mt/survey/station';
import { impedanceOf, inFirstQuadrant, soundingCurve } from '../../../src/mt/tensor/impedance';
import { strayPhases } from '../../../src/mt/tensor/quadrant';
import { describeField, field, readFolder } from '../../support/data';
import { seeded } from '../../support/drive.cjs';
import { surveyAt } from '../../support/half-space';
import { seaFloorSurvey } from '../../support/sea-floor';
import { check } from '../quality/checked';

const outside = (stations) =>
  stations.flatMap((station) => soundingCurve(station, 'xy')).filter((point) => !inFirstQuadrant(point));

function onLand(phasesDeg) {
  const frequencies = phasesDeg.map((_, i) => 10 ** (-i / 5));
  const [station] = surveyAt([[0, 0, 100]], frequencies);
  station.values.xy = frequencies.map((frequency, i) => impedanceOf(100, phasesDeg[i], frequency));
  return station;
}

test('QC keeps the phases that a coast turns out of their quadrant, and takes none for a reversed wire', () => {
  const survey = seaFloorSurvey();
  const checked = check(survey);
  expect(outside(survey).length).toBeGreaterThan(50);
  expect(outside(checked.map(({ clean }) => clean)).length).toBeGreaterThan(0.95 * outside(survey).length);
  const reasons = new Set(checked.flatMap(({ flags }) => flags.map(({ reason }) => reason)));
  expect(reasons).toContain('anomalous_phase');
  expect(reasons).not.toContain('reversed_polarity');
});

test('a wire that is reversed on land beside that coast is still found', () => {
  const reversed = editableCopy(seaFloorSurvey()[0]);
  reversed.values.xy = reversed.values.xy.map(negate);
  expect(check([reversed])[0].flags).toContainEqual(expect.objectContaining({ reason: 'reversed_polarity' }));
});

test.each([
  ['a smooth way out', [50, 60, 72, 85, 98, 112, 125, 135], []],
  ['a jump', [45, 45, 45, 45, 130, 131, 132, 133], [4, 5, 6, 7]],
  ['two values', [70, 78, 86, 94, 95, 87, 78, 70], [3, 4]],
  ['a whole curve', [-40, -41, -42, -43, -44], [0, 1, 2, 3, 4]],
])('on land, %s has the strays that it should', (_, phasesDeg, strays) => {
  expect([...strayPhases(onLand(phasesDeg), 'xy')]).toEqual(strays);
});

test('random phases hardly ever pass for a smooth way out', () => {
  const random = seeded(11);
  const stations = Array.from({ length: 200 }, () => onLand(Array.from({ length: 20 }, () => 360 * random())));
  const nStrays = stations.reduce((total, station) => total + strayPhases(station, 'xy').size, 0);
  expect(nStrays).toBeGreaterThan(0.999 * outside(stations).length);
});

describeField('real surveys (needs ../shared)', () => {
  test('the phases that man-made noise takes below 0° on willy-l18 are masked, and its suspect bands are marked', async () => {
    const checked = check(await readFolder(field('willy-l18')));
    const flags = checked.flatMap((station) => station.flags);
    expect(flags.filter(({ reason }) => reason === 'phase_out_of_quadrant').length).toBeGreaterThan(300);
    expect(flags.filter(({ reason }) => reason === 'anomalous_phase')).toEqual([]);
    expect(checked.filter(({ clean }) => clean.suspectBands).length).toBeGreaterThan(20);
  });
});
