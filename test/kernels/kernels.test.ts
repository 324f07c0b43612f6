import { readFileSync } from 'node:fs';
import path from 'node:path';
import { MAX_ROUGH_FIELDS, STENCIL, STENCIL_SIZE } from '../../src/kernels/kernels';
import { wasmKernels } from '../../src/kernels/wasm';
import { expectClose } from '../support/data';
import { ROOT, seeded } from '../support/drive.cjs';
import { plainKernels } from '../support/plain-kernels';

const CAPACITY = 4e6;
const SEEDS = Array.from({ length: 25 }, (_, i) => 1 + i);
const binary = readFileSync(path.join(ROOT, 'dist/section-kernels.wasm'));

/** Runs one piece of work on both kinds of kernel, with the same random numbers. Sizes include odd ones and 1. */
function onBoth(seed, work) {
  return [wasmKernels(binary, CAPACITY), plainKernels(CAPACITY)].map((kernels) => {
    const random = seeded(7919 * seed);
    const upTo = (most) => 1 + Math.floor(most * random());
    const filled = (array) =>
      Object.assign(
        array,
        array.map(() => 2 * random() - 1),
      );
    return work({ kernels, arena: kernels.arena, upTo, filled });
  });
}

function factored({ kernels, arena, upTo, filled }) {
  const [nColumns, nRows] = [1 + upTo(6), upTo(9)];
  const stencils = filled(arena.complex(nColumns * nRows * STENCIL_SIZE));
  for (let node = 0; node < nColumns * nRows; node++) stencils[2 * node * STENCIL_SIZE] += 9;
  const system = { nColumns, nRows, stencils, inverses: arena.complex(nColumns * nRows * nRows) };
  kernels.factor(system);
  return system;
}

/** The matrix times some fields, straight from the stencils. */
function applied({ nColumns, nRows, stencils }, values, nFields) {
  const result = Array.from(values, () => 0);
  const steps = { self: [0, 0], down: [0, 1], rightUp: [1, -1], right: [1, 0], rightDown: [1, 1] };
  function add(to, from, [re, im]) {
    for (let field = 0; field < nFields; field++) {
      const [x, y] = values.subarray(2 * (from * nFields + field));
      result[2 * (to * nFields + field)] += re * x - im * y;
      result[2 * (to * nFields + field) + 1] += re * y + im * x;
    }
  }
  for (let node = 0; node < nColumns * nRows; node++) {
    for (const [kind, [right, down]] of Object.entries(steps)) {
      const [column, row] = [Math.floor(node / nRows) + right, (node % nRows) + down];
      if (column >= nColumns || row < 0 || row >= nRows) continue;
      const entry = stencils.subarray(2 * (node * STENCIL_SIZE + STENCIL[kind]));
      add(node, column * nRows + row, entry);
      if (kind !== 'self') add(column * nRows + row, node, entry);
    }
  }
  return result;
}

test.each(SEEDS)('both kinds solve the system (seed %i)', (seed) => {
  onBoth(seed, (tools) => {
    const system = factored(tools);
    const nFields = tools.upTo(9);
    const values = tools.filled(tools.arena.complex(system.nColumns * system.nRows * nFields));
    const sources = [...values];
    tools.kernels.solve(system, { values, nFields, first: 0, last: system.nColumns - 1 }, 0);
    expectClose(applied(system, values, nFields), sources, 0, 1e-12);
  });
});

test.each(SEEDS)('a rough solve has single precision (seed %i)', (seed) => {
  onBoth(seed, (tools) => {
    const { kernels, arena, upTo, filled } = tools;
    const system = kernels.rounded(factored(tools));
    const { nColumns, nRows } = system;
    const nFields = upTo(MAX_ROUGH_FIELDS);
    const column = upTo(nColumns) - 1;
    const values = arena.complex(nColumns * nRows * nFields);
    filled(values.subarray(2 * column * nRows * nFields, 2 * (column + 1) * nRows * nFields));
    const sources = [...values];
    kernels.solveRoughly(system, { values, nFields, first: 0, last: nColumns - 1 }, [column, column]);
    expectClose(applied(system, values, nFields), sources, 0, 1e-6);
  });
});

test.each(SEEDS)('they agree on fields within a window, and on the sums over its cells (seed %i)', (seed) => {
  const [tuned, plain] = onBoth(seed, (tools) => {
    const { kernels, arena, upTo, filled } = tools;
    const system = factored(tools);
    const { nColumns, nRows } = system;
    const first = upTo(nColumns - 1) - 1;
    const last = first + upTo(nColumns - 1 - first);
    const nFields = upTo(9);
    const values = filled(arena.complex((last - first + 1) * nRows * nFields)).fill(0, 0, 2 * nRows * nFields);
    const fields = { values, nFields, first, last };
    kernels.solve(system, fields, first + 1);

    const firstRow = upTo(nRows) - 1;
    const loads = { values: filled(arena.complex(4 * nColumns * nRows)), nRows, firstRow };
    const firstSums = arena.take(Int32Array, last - first);
    firstSums.set(firstSums.map((_, i) => nRows * Math.floor(i / 2)));
    const sums = arena.complex(nColumns * nRows * nFields);
    kernels.sumOverCells(sums, firstSums, loads, fields);
    return [[...values], [...sums]];
  });
  expectClose(tuned, plain, 0, 1e-12);
});

test.each(SEEDS)('they agree on packed rows and on products with them (seed %i)', (seed) => {
  const [tuned, plain] = onBoth(seed, ({ kernels, arena, upTo, filled }) => {
    const [nRows, length] = [upTo(8), 4 * upTo(20)];
    const rows = { nRows, length, parts: arena.take(Int16Array, 2 * nRows * length), scales: arena.complex(nRows) };
    kernels.packRows(rows, filled(arena.complex(nRows * length)));
    const [vector, total] = [0, 1].map(() => filled(arena.take(Float32Array, length)));
    const [gains, values] = [0, 1].map(() => filled(arena.complex(nRows)));
    kernels.multiplyRows(rows, { vector, gains, values, total });
    return [[...rows.parts], [...values], [...total]];
  });
  expectClose(tuned, plain, 0, 1e-4);
});

test.each(SEEDS)('they agree on orthogonalising (seed %i)', (seed) => {
  const [tuned, plain] = onBoth(seed, ({ kernels, arena, upTo, filled }) => {
    const length = 4 * upTo(10);
    const vector = filled(arena.take(Float64Array, length));
    kernels.orthogonalise(vector, filled(arena.take(Float64Array, length * upTo(3))));
    return [...vector];
  });
  expectClose(tuned, plain, 1e-12);
});
