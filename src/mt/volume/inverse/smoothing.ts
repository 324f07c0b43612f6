/** Which cells of a volume are drawn together, and how hard. The constants are judgements; docs/benchmarks.md says which. */
import { linkShare, type Constraints } from '../../inversion/priors/constraints';
import { sharpening, type Smoothing } from '../../inversion/regulariser';
import { differences, midpoints } from '../../numerics/cells';
import { extent } from '../../numerics/statistics';
import { shapeOf, type Site, type VolumeMesh } from '../mesh/volume-mesh';

export interface SmoothingOptions {
  horizontalWeight: number;
  boundaries: Smoothing['boundaries'];
  priorWeight: number;
}

/** Along one axis, by cell: its link to the next one, which is `step` further on. The last has a weight of 0. */
export interface AxisLinks {
  step: number;
  weights: Float64Array;
  /** Turns their difference into a change over a distance like their depth. */
  perDepths: Float64Array;
}

export interface VolumeSmoothing {
  /** Along x, y and z. */
  links: AxisLinks[];
  /** Each cell's weight on its squared departure from the reference. */
  pulls: Float64Array;
}

/** It makes the smoothing weights that suit a volume the same as those that suit a section. */
export const SCALE = 10;

/** The power of the sideways over the downward scale, and of that over the spacing, by which a layer counts for more. */
const EMPHASIS = { shallow: 0.25, deep: 0.5 };

/** Sideways changes count for more by this power of the same ratio, or a thin cover would come out as a spot under each station. */
const LAYERING = 0.75;

/**
 * Above this share of the spacing, sideways changes cost no more than they do there, and downward ones cost less. Otherwise
 * a thin cover would have to be the same under all stations.
 */
const COVER_SHARE = 1 / 16;

/** The pull to the reference is doubled this far from it, and grows as the fourth power. The data cannot tell 0.1 Ω·m from 1. */
const FAR_LOG10 = 1.5;

/** The mesh and the stations on it. */
export interface Smoothed {
  mesh: VolumeMesh;
  sites: readonly Site[];
  spacingM: number;
}

/** For each cell of an axis: its width over the scale, and how far it counts as ground that the survey is about. */
function againstScale(edgesM: readonly number[], placesM: readonly number[], scaleM: number) {
  const [firstM, lastM] = extent(placesM);
  const beyond = midpoints(edgesM).map((atM) => Math.max(0, firstM - atM, atM - lastM) / scaleM);
  return {
    sizes: differences(edgesM).map((widthM) => Math.min(1, widthM / scaleM)),
    nearness: beyond.map((distance) => 1 / (1 + distance ** 2) ** 2),
  };
}

/**
 * The weights make the sum an integral of |∇m|², in which lengths count against what the data can resolve there: downward
 * the depth, and sideways that and the stations' spacing. Away from the stations only sideways changes count. Otherwise a
 * layer would pay for all the padding, and a lens under the stations would take its place.
 */
export function volumeSmoothing({ mesh, sites, spacingM }: Smoothed, options: SmoothingOptions): VolumeSmoothing {
  const { nx, ny, nz, nCells } = shapeOf(mesh);
  const links = [ny * nz, nz, 1].map((step) => ({
    step,
    weights: new Float64Array(nCells),
    perDepths: new Float64Array(nCells),
  }));
  const pulls = new Float64Array(nCells);
  const heightsM = differences(mesh.depthsM);
  for (const [k, middleM] of midpoints(mesh.depthsM).entries()) {
    const downM = middleM + heightsM[0]!;
    const sidewaysM = downM + spacingM;
    const thinness = sidewaysM / downM;
    const cappedThinness = Math.min(thinness, 1 / COVER_SHARE);
    const shallowEmphasis = cappedThinness ** EMPHASIS.shallow * (cappedThinness / thinness) ** LAYERING;
    const emphasis = SCALE * shallowEmphasis * (sidewaysM / spacingM) ** EMPHASIS.deep;
    const stretch = Math.sqrt(options.horizontalWeight * thinness ** LAYERING);
    const stretches = [stretch, stretch, 1];
    const x = againstScale(
      mesh.xEdgesM,
      sites.map(({ xM }) => xM),
      sidewaysM,
    );
    const y = againstScale(
      mesh.yEdgesM,
      sites.map(({ yM }) => yM),
      sidewaysM,
    );
    const sizes = [x.sizes, y.sizes, heightsM.map((heightM) => heightM / downM)];
    for (let column = 0; column < nx * ny; column++) {
      const cell = column * nz + k;
      const i = Math.floor(column / ny);
      const j = column % ny;
      const volume = emphasis * x.sizes[i]! * y.sizes[j]! * sizes[2]![k]!;
      const nearVolume = volume * x.nearness[i]! * y.nearness[j]!;
      pulls[cell] = options.priorWeight * nearVolume;
      for (const [axis, index] of [i, j, k].entries()) {
        const size = sizes[axis]![index]!;
        const nextSize = sizes[axis]![index + 1];
        if (nextSize === undefined) continue;
        const distance = (size + nextSize) / 2;
        const perDepth = stretches[axis]! / distance;
        links[axis]!.perDepths[cell] = perDepth;
        links[axis]!.weights[cell] = ((axis === 2 ? nearVolume : volume) / size) * distance * perDepth ** 2;
      }
    }
  }
  return { links, pulls };
}

/** Nothing is smoothed across the edge of a cell that is fixed. */
export function cutAround(links: readonly AxisLinks[], fixed: Iterable<number>): void {
  for (const cell of fixed) {
    for (const { step, weights, perDepths } of links) {
      for (const first of [cell, cell - step].filter((index) => index >= 0)) weights[first] = perDepths[first] = 0;
    }
  }
}

export function breakAtHorizons(links: readonly AxisLinks[], constraints: Constraints): void {
  for (const { step, weights, perDepths } of links) {
    for (let first = 0; first + step < weights.length; first++) {
      const share = linkShare(constraints, first, first + step);
      weights[first]! *= share;
      perDepths[first]! *= share;
    }
  }
}

/** Total variation. It takes the whole gradient at a cell, so that a dipping boundary costs no more than a level one. */
export function sharpened(links: readonly AxisLinks[], cells: Float64Array): AxisLinks[] {
  const squaredGradients = new Float64Array(cells.length);
  for (const { step, perDepths } of links) {
    for (let first = 0; first + step < cells.length; first++) {
      const half = (perDepths[first]! * (cells[first]! - cells[first + step]!)) ** 2 / 2;
      squaredGradients[first]! += half;
      squaredGradients[first + step]! += half;
    }
  }
  return links.map((axis) => {
    const gradientAt = (first: number) => (squaredGradients[first]! + (squaredGradients[first + axis.step] ?? 0)) / 2;
    return {
      ...axis,
      weights: axis.weights.map((weight, first) => weight * sharpening(gradientAt(first))),
    };
  });
}

export function stiffenedPulls(pulls: Float64Array, cells: Float64Array): Float64Array {
  return pulls.map((pull, cell) => pull * (1 + (cells[cell]! / FAR_LOG10) ** 4));
}

export function roughnessOf(links: readonly AxisLinks[], cells: Float64Array): number {
  let total = 0;
  for (const { step, weights } of links) {
    for (let first = 0; first + step < cells.length; first++) {
      total += weights[first]! * (cells[first]! - cells[first + step]!) ** 2;
    }
  }
  return total;
}

/** The matrix of the links and the pulls, times the cells. */
export function smoothingTimes({ links, pulls }: VolumeSmoothing, cells: Float64Array, product: Float64Array): void {
  for (let cell = 0; cell < cells.length; cell++) product[cell] = pulls[cell]! * cells[cell]!;
  for (const { step, weights } of links) {
    for (let first = 0; first + step < cells.length; first++) {
      const flow = weights[first]! * (cells[first]! - cells[first + step]!);
      product[first]! += flow;
      product[first + step]! -= flow;
    }
  }
}
