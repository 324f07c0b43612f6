import { krylovBytes, krylovRoom, KrylovSpace } from '../../../src/mt/inversion/krylov';
import { dot } from '../../../src/mt/numerics/matrix';
import { expectClose } from '../../support/data';
import { seeded } from '../../support/drive.cjs';
import { plainKernels } from '../../support/plain-kernels';

test.each([
  [12, 7],
  [5, 9],
])('for %i data and %i unknowns, one space solves the damped problem for every weight', async (nData, nUnknowns) => {
  const random = seeded(nData);
  const vector = (length) => Float64Array.from({ length }, () => random() - 0.5);
  const rows = Array.from({ length: nData }, () => vector(nUnknowns));
  const b = vector(nData);
  async function operator(v, offset) {
    const u = offset.map((value, i) => value + dot(rows[i], v));
    return {
      u,
      back: v.map((_, j) =>
        dot(
          u,
          rows.map((row) => row[j]),
        ),
      ),
    };
  }
  const space = await KrylovSpace.start(
    krylovRoom(plainKernels(krylovBytes(nUnknowns)), nUnknowns, 1e-12),
    operator,
    b,
  );
  while (space.canGrow) await space.grow();

  for (const weight of [0.01, 1, 100]) {
    const solution = space.solve(weight);
    const x = space.expand(solution);
    const { u, back } = await operator(
      x,
      b.map((value) => -value),
    );
    expectClose([...back], [...x.map((value) => -weight * value)]);
    expect(solution.misfit).toBeCloseTo(dot(u, u), 8);
  }
});
