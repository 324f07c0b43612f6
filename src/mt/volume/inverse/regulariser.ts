/** What makes one volume less likely than another. Its matrix is too large to factorise, so multigrid inverts it. */
import { LINK, RECORD, RECORD_BYTES, type VolumeKernels } from '../../../kernels/volume';
import { DataSpace } from '../../inversion/search/data-space';
import type { KrylovRoom } from '../../inversion/search/krylov';
import type { Penalty, Regulariser } from '../../inversion/regulariser';
import type { Problem } from '../../inversion/problem';
import { dot, multiplied } from '../../numerics/matrix';
import { stepsOf } from '../forward/box';
import { atCentres, Multigrid, multigridBytes } from '../forward/multigrid';
import { shapeOf, type VolumeMesh } from '../mesh/volume-mesh';
import {
  breakAtHorizons,
  cutAround,
  roughnessOf,
  sharpened,
  smoothingTimes,
  stiffenedPulls,
  volumeSmoothing,
  type Smoothed,
  type SmoothingOptions,
  type VolumeSmoothing,
} from './smoothing';
import { CoverBlur } from './cover-blur';
import { distortionPriorAround } from './distortion-prior';

/** So many cycles leave some per cent of the error, which changes the penalty by its square. */
const N_CYCLES = 2;

const planOf = ({ xEdgesM, yEdgesM }: VolumeMesh) => ({ xsM: atCentres(xEdgesM), ysM: atCentres(yEdgesM) });

/** Of the kernels. */
export function regulariserBytes(mesh: VolumeMesh): number {
  const steps = stepsOf(shapeOf(mesh));
  const bytes = RECORD_BYTES * steps.component;
  return 3 * bytes + multigridBytes(planOf(mesh), bytes, RECORD_BYTES * steps.y);
}

/** Solves the equations of a smoothing, nearly. */
class SmoothingSolver {
  private readonly grid: Multigrid;
  private readonly values: Float32Array;
  private readonly sources: Float32Array;
  /** Where each cell's record begins. */
  private readonly records: Int32Array;
  private readonly pushed: Float64Array;

  constructor(
    kernels: VolumeKernels,
    mesh: VolumeMesh,
    private readonly smoothing: VolumeSmoothing,
  ) {
    const { nx, ny, nz, nCells } = shapeOf(mesh);
    const steps = stepsOf({ nx, ny, nz });
    const take = () => kernels.arena.take(Float32Array, RECORD * steps.component);
    this.records = Int32Array.from({ length: nCells }, (_, cell) => {
      const column = Math.floor(cell / nz);
      return RECORD * ((Math.floor(column / ny) + 1) * steps.x + ((column % ny) + 1) * steps.y + (cell % nz) + 1);
    });
    this.pushed = new Float64Array(nCells);
    this.values = take();
    this.sources = take();
    const links = take();
    for (const [cell, record] of this.records.entries()) {
      for (const [axis, { weights }] of smoothing.links.entries()) links[record + axis] = weights[cell]!;
      links[record + LINK.mass] = smoothing.pulls[cell]!;
    }
    this.grid = new Multigrid(kernels, {
      ...planOf(mesh),
      firstRow: 1,
      nRows: nz,
      stepX: RECORD * steps.x,
      stepY: RECORD * steps.y,
      values: this.values,
      sources: this.sources,
      links,
      mass: [1, 0],
    });
  }

  /** Adds to `cells`, which start as zeros. */
  solve(forces: Float64Array, cells: Float64Array): void {
    const { records, sources, values, pushed } = this;
    pushed.fill(0);
    for (let cycle = 0; cycle < N_CYCLES; cycle++) {
      if (cycle > 0) smoothingTimes(this.smoothing, cells, pushed);
      for (let cell = 0; cell < records.length; cell++) sources[records[cell]!] = forces[cell]! - pushed[cell]!;
      this.grid.cycle();
      for (let cell = 0; cell < records.length; cell++) cells[cell]! += values[records[cell]!]!;
    }
  }
}

export interface RegulariserRoom {
  kernels: VolumeKernels;
  /** For vectors of the data. */
  krylov: KrylovRoom;
  /** Hands back what the last penalty took of the kernels' memory. */
  release(): void;
}

export class VolumeRegulariser implements Regulariser {
  private readonly smoothing: VolumeSmoothing;
  private readonly cover: CoverBlur;
  private readonly nCells: number;

  constructor(
    private readonly layout: Smoothed & Pick<Problem, 'parameters' | 'constraints'>,
    private readonly options: SmoothingOptions,
    private readonly room: RegulariserRoom,
  ) {
    this.smoothing = volumeSmoothing(layout, options);
    cutAround(this.smoothing.links, layout.parameters.fixed.keys());
    if (layout.constraints) breakAtHorizons(this.smoothing.links, layout.constraints);
    this.cover = new CoverBlur(layout.mesh, layout.spacingM, [...layout.parameters.fixed.keys()]);
    this.nCells = layout.parameters.reference.length;
  }

  roughness(unknowns: Float64Array): number {
    return roughnessOf(this.smoothing.links, unknowns.subarray(0, this.nCells));
  }

  penaltyAround(unknowns: Float64Array): Penalty {
    const { nCells, room, layout, cover } = this;
    const cellsOf = (vector: Float64Array) => vector.subarray(0, nCells);
    const distortionOf = (vector: Float64Array) => vector.subarray(nCells);
    const { smoothing } = this;
    const penalised = cover.unblurred(cellsOf(unknowns));
    const links = this.options.boundaries === 'sharp' ? sharpened(smoothing.links, penalised) : smoothing.links;
    const pulls = stiffenedPulls(smoothing.pulls, cellsOf(unknowns));
    const prior = distortionPriorAround(distortionOf(unknowns), layout.parameters.distortion);
    room.release();
    const solver = new SmoothingSolver(room.kernels, layout.mesh, { links, pulls });
    function covariance(vector: Float64Array): Float64Array {
      const result = new Float64Array(vector.length);
      const forces = cellsOf(vector).slice();
      cover.blurTransposed(forces);
      solver.solve(forces, cellsOf(result));
      cover.blur(cellsOf(result));
      distortionOf(result).set(prior.covariance(distortionOf(vector)));
      return result;
    }
    const ofCells = (cells: Float64Array) => roughnessOf(links, cells) + dot(cells, multiplied(pulls, cells));
    return {
      of: (at) => ofCells(cover.unblurred(cellsOf(at))) + prior.of(distortionOf(at)),
      spaceFor: (derivative, data) => Promise.resolve(new DataSpace(room.krylov, derivative, covariance, data)),
    };
  }
}
