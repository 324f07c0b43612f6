/** The kernels of `assembly/section`, which the build compiles to WebAssembly with 128-bit vectors. */
import { instantiate } from './instance';
import { CORNERS, MAX_ROUGH_FIELDS, type Fields, type GridSystem, type Kernels } from './kernels';

type Exported = 'factor' | 'solve' | 'round' | 'sumOverCells' | 'packRow' | 'multiplyRows' | 'orthogonalise';

/** `factor` needs room for a block, or for three panels of four columns if that is more. */
const MIN_WORK_COLUMNS = 12;

/** The address of the rounded inverses, for a solve in full precision. */
const NOT_ROUNDED = 0;

const at = (array: ArrayBufferView): number => array.byteOffset;

export function wasmKernels(binary: Uint8Array, capacityBytes: number): Kernels {
  const { wasm, arena } = instantiate<Exported>(binary, capacityBytes);

  function sweep(system: GridSystem, roundedAt: number, fields: Fields, sources: readonly [number, number]): void {
    const { stencils, inverses, nRows } = system;
    const { values, nFields, first, last } = fields;
    arena.briefly(() => {
      const work = arena.complex(nRows * nFields + (nRows + 2) * MAX_ROUGH_FIELDS);
      wasm.solve(at(stencils), at(inverses), roundedAt, nRows, at(values), nFields, first, ...sources, last, at(work));
    });
  }

  return {
    arena,

    factor({ stencils, inverses, nColumns, nRows }) {
      arena.briefly(() => {
        const work = arena.complex(nRows * Math.max(nRows, MIN_WORK_COLUMNS));
        wasm.factor(at(stencils), at(inverses), nColumns, nRows, at(work));
      });
    },

    solve: (system, fields, firstSource) => sweep(system, NOT_ROUNDED, fields, [firstSource, fields.last]),

    rounded(system) {
      const roundedInverses = arena.take(Float32Array, system.inverses.length);
      wasm.round(at(roundedInverses), at(system.inverses), system.inverses.length / 2);
      return { ...system, roundedInverses };
    },

    solveRoughly: (system, fields, sources) => sweep(system, at(system.roundedInverses), fields, sources),

    sumOverCells(sums, firstSums, loads, { values, nFields, first, last }) {
      const { nRows, firstRow } = loads;
      const firstLoad = loads.values.subarray(2 * CORNERS * first * (nRows - 1 - firstRow));
      wasm.sumOverCells(at(sums), at(firstSums), last - first, at(firstLoad), at(values), nFields, nRows, firstRow);
    },

    packRows({ parts, scales, nRows, length }, sums) {
      for (let i = 0; i < nRows; i++) {
        const row = parts.subarray(2 * i * length);
        wasm.packRow(at(row), length, at(scales.subarray(2 * i)), at(sums.subarray(2 * i)), nRows);
      }
    },

    multiplyRows({ parts, scales, nRows, length }, { vector, gains, values, total }) {
      wasm.multiplyRows(at(parts), nRows, length, at(scales), at(vector), at(gains), at(values), at(total));
    },

    orthogonalise(vector, basis) {
      wasm.orthogonalise(at(vector), vector.length, at(basis), basis.length / vector.length);
    },
  };
}
