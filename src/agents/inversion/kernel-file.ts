import { readFileSync } from 'node:fs';
import type { Kernels } from '../../kernels/kernels';
import { wasmKernels } from '../../kernels/wasm';
import { packageFile } from '../../store/locations';

export function openKernels(capacityBytes: number): Kernels {
  return wasmKernels(readFileSync(packageFile('dist', 'kernels.wasm')), capacityBytes);
}
