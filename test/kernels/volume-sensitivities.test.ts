import { range } from 'd3-array';
import { runnerOn } from '../../src/agents/inversion/volume/threads';
import { openVolumeKernels } from '../../src/agents/inversion/volume/volume-kernels';
import { dot } from '../../src/mt/numerics/matrix';
import { kernelBytesOf } from '../../src/mt/volume/inverse/mesh/demands';
import { GroupSolvers } from '../../src/mt/volume/inverse/sensitivities/group-solvers';
import { layOutVolume } from '../../src/mt/volume/inverse/mesh/layout';
import { VolumeSimulation } from '../../src/mt/volume/inverse/simulation';
import { simulatorOf } from '../../src/mt/volume/inverse/sensitivities/simulator';
import { shapeOf } from '../../src/mt/volume/mesh/volume-mesh';
import { seeded } from '../support/drive.cjs';

const PADDING_M = [900, 2000, 4500, 10_000];
const WIDTHS_M = [...PADDING_M.toReversed(), ...range(9).map(() => 400), ...PADDING_M];
const HEIGHTS_M = range(14).map((k) => 40 * 1.5 ** k);
const CORNER_M = -WIDTHS_M.reduce((sum, widthM) => sum + widthM) / 2;
const COMPONENTS = ['xx', 'xy', 'yx', 'yy', 'tx', 'ty'];

/** A hill that falls to a sea in the east, with one station on its floor. */
function layoutOf() {
  const stations = [[-900, -1100], [300, -150], [-250, 1300]].map(([xM, yM], i) => ({ name: `S${i}`, xM, yM })); // prettier-ignore
  const data = stations.flatMap(({ name }) =>
    [8, 0.5].flatMap((frequency) =>
      COMPONENTS.map((component) => {
        const size = Math.sqrt(250 * frequency);
        return { station: name, frequency, component, observed: [size, size], error: component[0] === 't' ? 1 : size };
      }),
    ),
  );
  const n = WIDTHS_M.length;
  const hillAt = (i, j) => 260 * Math.exp(-((i - 7) ** 2 + (j - 7) ** 2) / 6);
  const elevationsM = range(n * n).map((column) =>
    column % n > 9 ? -100 : hillAt(Math.floor(column / n), column % n),
  );
  const sizes = { xWidthsM: WIDTHS_M, yWidthsM: WIDTHS_M, heightsM: HEIGHTS_M, cornerM: [CORNER_M, CORNER_M] };
  const design = { array: { stations, data }, sizes, elevationsM, sea: { levelM: 0, resistivity: 0.3 } };
  return layOutVolume(design, { freeDistortion: true });
}

function roughProblem(changeTask = (task) => task, tolerances, nThreads = 1) {
  const layout = layoutOf();
  const { mesh, places, water, data } = layout;
  const groups = layout.groups.map((group) => ({ ...group, tasks: group.tasks.map(changeTask) }));
  const { ny, nz, nCells } = shapeOf(mesh);
  const solver = new GroupSolvers(
    openVolumeKernels(kernelBytesOf(mesh, groups)([...groups.keys()]).bytes),
    mesh,
    groups,
    tolerances,
  );
  const runner = runnerOn(
    Array(nThreads).fill(async (method, request) => solver[method](request)),
    groups,
    () => {},
  );
  const simulation = new VolumeSimulation(simulatorOf(runner, groups), places, nCells);
  const random = seeded(11);
  const isWet = (cell) => cell % nz < water[Math.floor(cell / nz)].nLayers;
  /** Smooth in the ground, and nil in the sea and in the outer cells, whose layers fix the boundary's fields. */
  function pattern() {
    const phases = range(3).map(() => 6 * random());
    return Float64Array.from({ length: nCells + 12 }, (_, cell) => {
      if (cell >= nCells) return 0.4 * (random() - 0.5);
      const place = [Math.floor(cell / nz / ny), Math.floor(cell / nz) % ny, cell % nz];
      const isOuter = Math.max(Math.abs(place[0] - 8), Math.abs(place[1] - 8)) > 5 || place[2] > 9;
      return isWet(cell) || isOuter
        ? 0
        : place.reduce((value, index, axis) => value * Math.sin(0.6 * index + phases[axis]), 1);
    });
  }
  const model = pattern().map((value, cell) => (cell >= nCells ? value : isWet(cell) ? -0.5 : 2 + value));
  return { simulation, model, pattern, data, nCells };
}

/** For each component, the error of J·v over the size of the finite difference. */
async function errorsOf({ simulation, model, data }, direction) {
  const step = 0.01;
  const predictAt = (share) => simulation.predict(model.map((value, i) => value + share * direction[i]));
  const [before, after] = [await predictAt(-step), await predictAt(step)];
  await simulation.predict(model);
  const product = await simulation.times(direction);
  return ['xx', 'xy', 'yx', 'yy', 'tipperx', 'tippery'].map((mode) => {
    const rows = [...data.keys()].filter((i) => data[i].component.startsWith(`${mode}_`));
    const differenced = rows.map((i) => (after[i] - before[i]) / (2 * step) / data[i].error);
    return Math.hypot(...rows.map((i, k) => product[i] / data[i].error - differenced[k])) / Math.hypot(...differenced);
  });
}

const ofCells = (direction, nCells) => direction.map((value, i) => (i < nCells ? value : 0));

test('on the whole mesh the adjoint sensitivities are the finite differences, with relief, sea and distortion', async () => {
  const whole = (task) => ({ ...task, coarseness: 0, reachM: Infinity });
  const problem = roughProblem(whole, { forward: 1e-5, adjoint: 1e-5 });
  const direction = problem.pattern();
  expect(Math.max(...(await errorsOf(problem, direction)))).toBeLessThan(0.02);
  expect(Math.max(...(await errorsOf(problem, ofCells(direction, problem.nCells))))).toBeLessThan(0.02);
});

test("on the stations' own coarser meshes they are near them", async () => {
  const problem = roughProblem();
  expect(Math.max(...(await errorsOf(problem, ofCells(problem.pattern(), problem.nCells))))).toBeLessThan(0.2);
});

test('the transpose is the transpose', async () => {
  const { simulation, model, pattern, data } = roughProblem();
  await simulation.predict(model);
  const direction = pattern();
  const values = Float64Array.from(data, ({ error }, i) => Math.sin(i) / error);
  const forth = dot(await simulation.times(direction), values);
  expect(dot(await simulation.transposeTimes(values), direction) / forth).toBeCloseTo(1, 4);
});

test.each([1e-12, 1, 1e12])('its parts are rounded to add up exactly, for data of size %d', async (size) => {
  const { simulation, model, pattern, data, nCells } = roughProblem(undefined, undefined, 2);
  await simulation.predict(model);
  const values = Float64Array.from(data, ({ error }, i) => (size * Math.sin(i)) / error);
  const cells = (await simulation.transposeTimes(values)).subarray(0, nCells);
  const largest = Math.max(...cells.map(Math.abs));
  const quantum = 2 ** (Math.ceil(Math.log2(largest)) - 50);
  expect(cells.every((value) => Number.isInteger(value / quantum))).toBe(true);
  const direction = ofCells(pattern(), nCells);
  expect(dot(cells, direction.subarray(0, nCells)) / dot(await simulation.times(direction), values)).toBeCloseTo(1, 4);
});

test('fields that do not converge are an error, in the response and in the sensitivities', async () => {
  const unreachable = roughProblem(undefined, { forward: -1, adjoint: 0.01 });
  await expect(unreachable.simulation.predict(unreachable.model)).rejects.toThrow(/Hz did not converge/);
  const { simulation, model } = roughProblem(undefined, { forward: 0.01, adjoint: NaN });
  await simulation.predict(model);
  await expect(simulation.times(model)).rejects.toThrow(/Hz did not converge/);
});
