/** The response of an earth at one frequency, on finer and finer meshes until it stands still. */
import type { VolumeKernels } from '../../../kernels/volume';
import { abs, sub, type Complex } from '../../numerics/complex';
import { conductivitiesOf } from '../mesh/cell-conductivities';
import type { VolumeEarth } from '../mesh/earth';
import { forwardMesh, type Position } from '../mesh/forward-mesh';
import { shapeOf } from '../mesh/volume-mesh';
import { filledBox, type Air } from './box';
import { FieldSolver } from './field-solver';
import { planeWaveBytes, responseOf, solvePlaneWaves } from './plane-waves';

export interface ForwardDesign {
  earth: VolumeEarth;
  positionsM: readonly Position[];
}

/** The meshes to try at one frequency. Their refinements rise. */
export interface Rungs {
  frequency: number;
  refinements: readonly number[];
}

/** The usual mesh is checked against the coarser one, which costs little. Each takes three times as long as the last. */
export const REFINEMENTS = [0.7, 1, 1.4, 2];

/** Of the impedance as a share of √|Zxy Zyx|, and of the tipper. */
export const STILL_WITHIN = { impedance: 0.015, tipper: 0.005 };

const TOLERANCE = 1e-3;

const airAt = (refinement: number): Air => ({ firstShare: 0.1, growth: 1 + 1 / refinement });

export interface FrequencyResponse {
  /** For each station, Zxx, Zxy, Zyx, Zyy, Tx and Ty. */
  values: Complex[][];
  nCells: number;
  /** For each station, what the last refinement changed, over what `STILL_WITHIN` allows. Absent if that is not checked. */
  excesses?: number[];
}

export function bytesAt({ earth, positionsM }: ForwardDesign, frequency: number, refinement: number): number {
  return planeWaveBytes(forwardMesh(earth, positionsM, frequency, refinement).mesh, airAt(refinement));
}

function responseAt(
  kernels: VolumeKernels,
  { earth, positionsM }: ForwardDesign,
  frequency: number,
  refinement: number,
) {
  const { mesh, sites } = forwardMesh(earth, positionsM, frequency, refinement);
  return kernels.arena.briefly((): FrequencyResponse => {
    const box = filledBox(kernels.arena, { mesh, air: airAt(refinement), frequency }, conductivitiesOf(earth, mesh));
    const { transfers } = solvePlaneWaves(new FieldSolver(kernels, box), sites, TOLERANCE);
    return { values: transfers.map((transfer) => responseOf(transfer, frequency)), nCells: shapeOf(mesh).nCells };
  });
}

/** √|Zxy Zyx|. */
const sizeOf = (values: readonly Complex[]): number => Math.sqrt(abs(values[1]!) * abs(values[2]!));

function excessOf(before: readonly Complex[], after: readonly Complex[]): number {
  const allowed = (i: number) => (i < 4 ? STILL_WITHIN.impedance * sizeOf(after) : STILL_WITHIN.tipper);
  return Math.max(...after.map((value, i) => abs(sub(value, before[i]!)) / allowed(i)));
}

/** The response is that of the last mesh that was needed. */
export function refinedResponse(
  kernels: VolumeKernels,
  design: ForwardDesign,
  { frequency, refinements: [first, ...finer] }: Rungs,
): FrequencyResponse {
  let found = responseAt(kernels, design, frequency, first!);
  for (const refinement of finer) {
    const before = found.values;
    found = responseAt(kernels, design, frequency, refinement);
    found.excesses = found.values.map((values, station) => excessOf(before[station]!, values));
    if (found.excesses.every((excess) => excess <= 1)) break;
  }
  return found;
}
