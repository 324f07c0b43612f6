// The kernels' rates on one core, at the sizes of a line of 24 stations, beside the processor's peak.
import { buildSync } from 'esbuild';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { compileAssembly } from '../../scripts/kernels.mjs';
import { scratch } from '../../test/support/drive.cjs';
import { median, printTable } from '../table.mjs';

const fileAt = (relative) => fileURLToPath(new URL(relative, import.meta.url));

const SIZE = { nColumns: 100, nRows: 48, nFields: 8, nCells: 2800, nReadings: 2000 };
const ROOM_BYTES = 64e6;
const N_TIMINGS = 21;
const PEAK = { nRounds: 5e6, flopsPerRound: 24 };

/** A complex multiplication and addition. */
const COMPLEX_FLOPS = 8;

export function gigaflops(flops, work) {
  const timings = Array.from({ length: N_TIMINGS }, () => {
    const started = performance.now();
    work();
    return performance.now() - started;
  });
  return flops / median(timings) / 1e6;
}

export async function peakRate() {
  const file = path.join(scratch(), 'peak.wasm');
  await compileAssembly(fileAt('peak.ts'), file);
  const memory = new WebAssembly.Memory({ initial: 1 });
  const { instance } = await WebAssembly.instantiate(readFileSync(file), { env: { memory } });
  return gigaflops(PEAK.nRounds * PEAK.flopsPerRound, () => instance.exports.multiplyAndAdd(PEAK.nRounds, 1));
}

/** The package does not export them. */
async function openKernels() {
  const outfile = path.join(scratch(), 'wasm.mjs');
  buildSync({ entryPoints: [fileAt('../../src/kernels/wasm.ts')], bundle: true, format: 'esm', outfile });
  const { wasmKernels } = await import(pathToFileURL(outfile));
  return wasmKernels(readFileSync(fileAt('../../dist/section-kernels.wasm')), ROOM_BYTES);
}

/** The nine-point Laplacian, with an imaginary diagonal. */
function exampleSystem({ arena }) {
  const { nColumns, nRows } = SIZE;
  const node = [8, 0.1, -1, 0, -1, 0, -1, 0, -1, 0];
  const stencils = arena.take(Float64Array, nColumns * nRows * node.length);
  for (let at = 0; at < stencils.length; at += node.length) stencils.set(node, at);
  return { nColumns, nRows, stencils, inverses: arena.complex(nColumns * nRows * nRows) };
}

function solveRate(kernels, system) {
  const { nColumns, nRows, nFields } = SIZE;
  const fields = { values: kernels.arena.complex(nColumns * nRows * nFields), nFields, first: 0, last: nColumns - 1 };
  const flops = COMPLEX_FLOPS * (2 * nColumns - 1) * nFields * nRows * (nRows + 3);
  return gigaflops(flops, () => {
    fields.values.fill(1);
    kernels.solveRoughly(system, fields, [0, 0]);
  });
}

function productRate(kernels) {
  const { arena } = kernels;
  const { nReadings, nCells } = SIZE;
  const parts = arena.take(Int16Array, 2 * nReadings * nCells).fill(1);
  const rows = { parts, scales: arena.complex(nReadings).fill(1e-3), nRows: nReadings, length: nCells };
  const product = {
    vector: arena.take(Float32Array, nCells).fill(1),
    gains: arena.complex(nReadings).fill(1),
    values: arena.complex(nReadings),
    total: arena.take(Float32Array, nCells),
  };
  // Each part is multiplied and added twice: for J, and for its transpose.
  return gigaflops(4 * parts.length, () => kernels.multiplyRows(rows, product));
}

export async function kernelRates() {
  const { nColumns, nRows } = SIZE;
  const peak = await peakRate();
  const kernels = await openKernels();
  const system = exampleSystem(kernels);
  const factorFlops = COMPLEX_FLOPS * nColumns * nRows ** 2 * (nRows / 2 + 5);
  const rows = [
    ['factorising', 64, gigaflops(factorFlops, () => kernels.factor(system)), peak],
    ['adjoint solves', 32, solveRate(kernels, kernels.rounded(system)), 2 * peak],
    ['products with the sensitivities', 32, productRate(kernels), 2 * peak],
  ];
  printTable('Kernels, on one core', ['kernel', 'bits', 'GFLOP/s', 'peak for 128-bit vectors'], rows);
}
