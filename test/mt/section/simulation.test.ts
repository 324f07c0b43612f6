import { readFileSync } from 'node:fs';
import path from 'node:path';
import { wasmKernels } from '../../../src/kernels/wasm';
import { DataMisfit } from '../../../src/mt/inversion/data-misfit';
import { dot } from '../../../src/mt/numerics/matrix';
import { Simulator } from '../../../src/mt/section/forward/simulator';
import { TaskSolver } from '../../../src/mt/section/forward/task-solver';
import { bytesFor } from '../../../src/mt/section/forward/tasks';
import { layOutSection, sectionProblem } from '../../../src/mt/section/inverse/problem';
import { sectionSimulation } from '../../../src/mt/section/inverse/simulation';
import { expectClose } from '../../support/data';
import { ROOT, seeded } from '../../support/drive.cjs';
import { plainKernels } from '../../support/plain-kernels';

const TYPES = ['te_rho', 'te_phase', 'tm_rho', 'tm_phase', 'tipper_re', 'tipper_im'];
const MESH = { cellsPerSpacing: 2, layerGrowth: 2.5, topography: true };

/** Three stations on a slope, over a rough model that nears its bounds and has a fixed region. At 100 Hz the mesh is cut short. */
function roughProblem(sea, { kernelsOf = plainKernels, frequencies = [100, 8], firstLayerM = 40 } = {}) {
  const stations = [0, 300, 700].map((offsetM, i) => ({ name: `S${i}`, offsetM, elevationM: [60, 10, -50][i] }));
  const data = stations.flatMap(({ name: station }) =>
    frequencies.flatMap((frequency) =>
      TYPES.map((type) => ({
        station,
        frequency,
        component: type,
        observed: 2,
        error: type.endsWith('phase') ? 1 : 0.02,
      })),
    ),
  );
  const layout = layOutSection({ stations, frequencies, data }, { ...MESH, firstLayerM, sea });
  const outline = [
    [200, 100],
    [500, 100],
    [500, 500],
    [200, 500],
  ];
  const options = { fixed: [{ resistivity: 20, outline }], resistivityRange: [1, 150], freeStatics: true };
  const problem = sectionProblem(layout, options);
  const { mesh, groups, parameters, start } = problem;
  // The whole mesh, where an inversion keeps only what is near each station.
  for (const task of groups.flat()) task.reachM = Infinity;
  const solver = new TaskSolver(kernelsOf(bytesFor(mesh, groups)), mesh, groups);
  const random = seeded(5);
  const noise = () => start.map(() => random() - 0.5);
  const unknowns = noise().map((value) => value - 0.4);
  const simulation = sectionSimulation(new Simulator([solver], [groups]), problem);
  return { fit: new DataMisfit(simulation, problem.data, parameters), unknowns, noise };
}

describe.each([
  ['on land', undefined],
  ['on a coast', { levelM: 0, resistivity: 0.3, floor: [] }],
])('%s', (_, sea) => {
  test('the adjoint sensitivities are those of central differences, for every kind of datum', async () => {
    const { fit, unknowns, noise } = roughProblem(sea);
    const direction = noise();
    const step = 1e-3;
    const residualsAt = async (by) =>
      (await fit.evaluate(unknowns.map((value, i) => value + by * direction[i]))).residuals;
    const before = await residualsAt(-step);
    const after = await residualsAt(step);
    await fit.evaluate(unknowns);
    const { u } = await fit.derivative(before.map(() => 1)).inOnePass(
      direction,
      before.map(() => 0),
    );

    for (const type of TYPES) {
      const rows = [...fit.data.keys()].filter((i) => fit.data[i].component === type);
      const differenced = rows.map((i) => (before[i] - after[i]) / (2 * step));
      const errors = rows.map((i, k) => u[i] - differenced[k]);
      expect(Math.hypot(...errors) / Math.hypot(...differenced)).toBeLessThan(1e-3);
    }
  });

  test('single precision spoils no sensitivity, even in thin layers at long periods', async () => {
    const binary = readFileSync(path.join(ROOT, 'dist/section-kernels.wasm'));
    const [exact, rough] = await Promise.all(
      [plainKernels, (bytes) => wasmKernels(binary, bytes)].map(async (kernelsOf) => {
        const { fit, unknowns, noise } = roughProblem(sea, { kernelsOf, frequencies: [1e4, 1e-3], firstLayerM: 0.2 });
        await fit.evaluate(unknowns);
        return [...(await fit.simulation.times(noise()))];
      }),
    );
    expectClose(rough, exact, 0.003);
  });

  test('the transpose is the transpose', async () => {
    const { fit, unknowns, noise } = roughProblem(sea);
    const { residuals } = await fit.evaluate(unknowns);
    const derivative = fit.derivative(residuals.map((_, i) => 1 / (1 + (i % 3)))).inOnePass;
    const direction = noise();
    const { u } = await derivative(
      direction,
      residuals.map(() => 0),
    );
    const { back } = await derivative(
      direction.map(() => 0),
      residuals,
    );
    expect(dot(back, direction) / dot(u, residuals)).toBeCloseTo(1, 4);
    const { times, transposeTimes } = fit.simulation;
    expect(dot(await transposeTimes(residuals), direction) / dot(await times(direction), residuals)).toBeCloseTo(1, 4);
  });
});
