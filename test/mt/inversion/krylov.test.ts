import { DataSpace } from '../../../src/mt/inversion/search/data-space';
import { krylovBytes, krylovRoom } from '../../../src/mt/inversion/search/krylov';
import { ModelSpace } from '../../../src/mt/inversion/search/model-space';
import { added, dot, multiplied } from '../../../src/mt/numerics/matrix';
import { expectClose } from '../../support/data';
import { seeded } from '../../support/drive.cjs';
import { plainKernels } from '../../support/plain-kernels';

const roomFor = (length) => krylovRoom(plainKernels(krylovBytes(length)), length, 1e-12);

/** The penalty is the sum of the squared unknowns, each over its variance. */
const SPACES = {
  unknowns({ inOnePass }, variances, b) {
    const solve = (vector) => multiplied(vector, variances.map(Math.sqrt));
    return ModelSpace.start(roomFor(variances.length), inOnePass, { solveLower: solve, solveUpper: solve }, b);
  },
  data: (matrix, variances, b) =>
    new DataSpace(roomFor(b.length), matrix, (vector) => multiplied(vector, variances), b),
};

test.each([
  ['unknowns', 12, 7],
  ['unknowns', 5, 9],
  ['data', 12, 7],
  ['data', 5, 9],
])(
  'one space among the %s solves the damped problem for every weight (%i data, %i unknowns)',
  async (kind, nData, nUnknowns) => {
    const random = seeded(nData);
    const vector = (length) => Float64Array.from({ length }, () => random() - 0.5);
    const rows = Array.from({ length: nData }, () => vector(nUnknowns));
    const b = vector(nData);
    const variances = vector(nUnknowns).map((value) => 10 ** value);
    const times = (x) => Float64Array.from(rows, (row) => dot(row, x));
    const transposeTimes = (u) =>
      variances.map((_, k) =>
        dot(
          u,
          rows.map((row) => row[k]),
        ),
      );
    function inOnePass(x, offset) {
      const u = added(times(x), offset);
      return { u, back: transposeTimes(u) };
    }
    const space = await SPACES[kind]({ times, transposeTimes, inOnePass }, variances, b);
    while (space.canGrow) await space.grow();

    for (const weight of [0.01, 1, 100]) {
      const solution = space.solve(weight);
      const x = await space.unknownsOf(solution);
      const { u, back } = inOnePass(
        x,
        b.map((value) => -value),
      );
      const pulls = x.map((value, k) => (weight * value) / variances[k]);
      // At the minimum the objective's gradient is nil.
      expect(Math.hypot(...added(back, pulls))).toBeLessThan(1e-9);
      expectClose([solution.misfit, solution.objective], [dot(u, u), dot(u, u) + dot(pulls, x)], 1e-9);
    }
  },
);
