import { curveData, floorsOfImpedance } from '../../../src/mt/inversion/data';
import { layeredSimulation } from '../../../src/mt/layered/simulation';
import { dot } from '../../../src/mt/numerics/matrix';
import { seeded } from '../../support/drive.cjs';

const curve = [300, 10, 0.3, 0.01].map((frequency) => ({ frequency, resistivity: 100, phaseDeg: 45 }));
const data = curveData('S', 'det', curve, floorsOfImpedance(0.02));
const random = seeded(4);
const noise = (length) => Float64Array.from({ length }, () => random() - 0.5);
const simulation = layeredSimulation(data, [50, 200, 900, 4000]);
const model = noise(5).map((value) => 2 + 2 * value);

test('a half-space gives its own resistivity and 45°', async () => {
  const predicted = await simulation.predict(new Float64Array(5).fill(2));
  expect([...predicted]).toEqual(data.map(({ observed }) => expect.closeTo(observed, 10)));
});

test('what the sensitivities leave of a change falls with its square', async () => {
  const direction = noise(5);
  const before = await simulation.predict(model);
  const slopes = await simulation.times(direction);
  async function remainder(step) {
    const after = await simulation.predict(model.map((value, i) => value + step * direction[i]));
    return Math.hypot(...after.map((value, i) => value - before[i] - step * slopes[i]));
  }
  expect(Math.log10((await remainder(1e-2)) / (await remainder(1e-3)))).toBeCloseTo(2, 1);
});

test('the transpose is the transpose', async () => {
  const [change, values] = [noise(5), noise(data.length)];
  await simulation.predict(model);
  expect(dot(await simulation.transposeTimes(values), change)).toBeCloseTo(
    dot(await simulation.times(change), values),
    10,
  );
});
