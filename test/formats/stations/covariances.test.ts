/** Errors are held against the scatter of many estimates, each from simulated fields with a known impedance. */
import { randomLcg, randomNormal } from 'd3-random';
import { removeShift } from '../../../src/mt/distortion/remove-shift';
import { add, conj, mul, scale } from '../../../src/mt/numerics/complex';
import { resample } from '../../../src/mt/processing/decimation';
import { COMPONENTS, keepFrequencies } from '../../../src/mt/survey/station';
import { rotateTo } from '../../../src/mt/tensor/rotation';
import { between, fc } from '../../support/arbitraries';
import { expectClose, readText } from '../../support/data';
import { XML, ZMM } from '../samples';

const N_AVERAGES = 60;
const N_ESTIMATES = 600;

/** Hx, Hy, Hz, Ex and Ey. The source is polarised, and so is the electric noise. */
function fieldsFrom(normal) {
  const random = () => [normal(), normal()];
  const mix = (a, weightA, b, weightB) => add(mul(a, weightA), mul(b, weightB));
  const hx = random();
  const hy = mix(hx, [0.8, 0.3], random(), [0.4, 0]);
  const noiseX = random();
  const noiseY = mix(noiseX, [-1.2, 0.5], random(), [0.6, 0]);
  const hz = add(mix(hx, [0.2, 0.1], hy, [-0.1, 0]), scale(random(), 0.05));
  return [hx, hy, hz, add(mix(hx, [3, 1], hy, [30, 40]), noiseX), add(mix(hx, [-20, -15], hy, [1, 2]), noiseY)];
}

function spectraBlock(frequency, normal) {
  const windows = Array.from({ length: N_AVERAGES }, () => fieldsFrom(normal));
  const cross = (a, b) => windows.reduce((total, fields) => add(total, mul(fields[a], conj(fields[b]))), [0, 0]);
  const rows = [0, 1, 2, 3, 4];
  const numbers = rows.flatMap((i) => rows.map((j) => (i >= j ? cross(i, j)[0] : cross(j, i)[1]) / N_AVERAGES));
  return `>SPECTRA FREQ=${frequency} ROTSPEC=0 AVGT=${N_AVERAGES} //25\n${numbers.join(' ')}`;
}

function spectraFile() {
  const normal = randomNormal.source(randomLcg(0.26))();
  const channels = ['HX', 'HY', 'HZ', 'EX', 'EY'].map((type, i) => `>${type[0]}MEAS ID=${i + 1} CHTYPE=${type}`);
  const blocks = Array.from({ length: N_ESTIMATES }, (_, i) => spectraBlock(1.01 ** i, normal));
  return ['>HEAD', '>=DEFINEMEAS', ...channels, '>=SPECTRASECT', '//5', '1 2 3 4 5', ...blocks, '>END'].join('\n');
}

const mean = (values) => values.reduce((total, value) => total + value) / values.length;

/** For each component, the scatter of its real part over its error. */
function scatterOverError({ values, errors }) {
  return COMPONENTS.map((component) => {
    const parts = values[component].map(([re]) => re);
    const centre = mean(parts);
    return Math.sqrt(
      mean(parts.map((part) => (part - centre) ** 2)) / mean(errors[component].map((error) => error ** 2)),
    );
  });
}

describe("the errors of spectra are the estimates' scatter", () => {
  const reading = readText(spectraFile());

  test.each([
    ['as measured', (station) => station],
    ['turned by 40°', (station) => rotateTo(station, 40)],
    ['turned twice', (station) => rotateTo(rotateTo(station, 40), -35)],
    ['with a static shift removed', (station) => removeShift(station, { xy: 4, yx: 0.5, axes: 30 }, 'test')],
  ])('%s', async (_, step) => {
    expectClose(scatterOverError(step(await reading)), Array(6).fill(1), 0.1);
  });

  test('which they are not, once turned, without the correlations', async () => {
    const ratios = scatterOverError(rotateTo({ ...(await reading), correlations: undefined }, 40));
    expect(Math.min(...ratios)).toBeLessThan(0.5);
  });

  test('turning there and back restores every error', async () => {
    const station = keepFrequencies(await reading, [3, 300]);
    fc.assert(
      fc.property(between(-180, 180), (angleDeg) => {
        expectClose(rotateTo(rotateTo(station, angleDeg), 0).errors, station.errors);
      }),
    );
  });

  test('decimation keeps the correlations of the frequencies that it picks', async () => {
    const station = await reading;
    const picked = resample(station, [station.frequencies[300]], { method: 'nearest', nPerDecade: 1, snrThreshold: 0 });
    expectClose(rotateTo(picked, 40).errors.xy[0], rotateTo(station, 40).errors.xy[300]);
  });
});

/** S = [9 6; 6 8] and N = [1 −1; −1 3]. At 45°, S has the diagonal 14.5 and 2.5, and N has 1 and 3. */
const TURNED_VARIANCES = { xx: 14.5 / 2, xy: 2.5 / 2, yx: (3 * 14.5) / 2, yy: (3 * 2.5) / 2 };

function xmlWithCovariances(varianceFactor) {
  const values = (contents, outputs, inputs) =>
    contents
      .map((text, k) => `<value output="${outputs}${'xxyy'[k]}" input="${inputs}${'xyxy'[k]}">${text}</value>`)
      .join('');
  const variances = [9, 8, 27, 24].map((variance) => variance * varianceFactor);
  const period = `<Period value="0.1"><Z>${values(['0 0', '30 40', '-30 -40', '0 0'], 'E', 'H')}</Z>
<Z.VAR>${values(variances, 'E', 'H')}</Z.VAR>
<Z.INVSIGCOV>${values(['9 0', '6 1', '6 -1', '8 0'], 'H', 'H')}</Z.INVSIGCOV>
<Z.RESIDCOV>${values(['1 0', '-1 1', '-1 -1', '3 0'], 'E', 'E')}</Z.RESIDCOV></Period>`;
  return XML.replace(/<Period.*<\/Period>/s, period);
}

test.each([
  ['a Z file', ZMM.replace(' 0.0 0.0 8.0', ' 6.0 1.0 8.0').replace(' 0.0 0.0 3.0', ' -1.0 1.0 3.0')],
  ['EMTF XML', xmlWithCovariances(1)],
  ['early EMTF XML, whose variances are of each part,', xmlWithCovariances(0.5)],
])('%s turns with the errors of its turned covariances', async (_, text) => {
  const { errors } = rotateTo(await readText(text), 12 + 45);
  const variances = Object.keys(TURNED_VARIANCES).map((component) => errors[component][0] ** 2);
  expectClose(variances, Object.values(TURNED_VARIANCES));
});
