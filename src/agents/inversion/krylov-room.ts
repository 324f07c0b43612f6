import { wasmKernels } from '../../kernels/wasm';
import { krylovBytes, krylovRoom, type KrylovRoom } from '../../mt/inversion/search/krylov';
import { readKernels } from './threads/kernel-file';

export function openKrylovRoom(length: number, precision: number): KrylovRoom {
  return krylovRoom(wasmKernels(readKernels('section-kernels.wasm'), krylovBytes(length)), length, precision);
}
