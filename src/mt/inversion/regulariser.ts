/**
 * What makes one model less likely than another: differences between neighbouring cells, departures from the reference,
 * and distortion. The constants are judgements, made on seeded earths; docs/benchmarks.md says which.
 */
import { max } from 'd3-array';
import { BandMatrix } from '../numerics/banded';
import { sum } from '../numerics/statistics';
import type { Derivative } from './data-misfit';
import type { KrylovRoom, KrylovSpace } from './search/krylov';
import { ModelSpace, type Factor } from './search/model-space';
import type { Parameters } from './parameters';
import { shiftPriorAround } from './priors/shift-prior';

/** What a mesh gives the regulariser. */
export interface Smoothing {
  links: readonly Link[];
  /** Each cell's weight on its squared departure from the reference. */
  pulls: readonly number[];
  boundaries: 'smooth' | 'sharp';
}

/** Sharp boundaries: a change of log10 ρ by more than this, over a distance like its depth, costs its size and not its square. */
const SHARP_GRADIENT = 0.2;

/** Two neighbouring cells, the first before the second. */
export interface Link {
  first: number;
  second: number;
  weight: number;
  /** Turns their difference into a change over a distance like their depth. */
  perDepth: number;
}

/** A quadratic form of the unknowns. */
export interface Penalty {
  of(unknowns: Float64Array): number;
  /** For the problem of fitting `data` under this penalty. It ends the use of any earlier one. */
  spaceFor(derivative: Derivative, data: Float64Array): Promise<KrylovSpace>;
}

export interface Regulariser {
  /** The same measure for smooth and for sharp boundaries. */
  roughness(unknowns: Float64Array): number;
  /** The quadratic penalty that stands for the true one near these unknowns (iteratively reweighted least squares). */
  penaltyAround(unknowns: Float64Array): Penalty;
}

/** What total variation multiplies a link's weight by. The gradient is a change of log10 ρ over a distance like its depth. */
export const sharpening = (squaredGradient: number): number => 1 / Math.sqrt(1 + squaredGradient / SHARP_GRADIENT ** 2);

function sumOfSquares(links: readonly Link[], unknowns: Float64Array): number {
  let total = 0;
  for (const { first, second, weight } of links) total += weight * (unknowns[first]! - unknowns[second]!) ** 2;
  return total;
}

/** For a mesh whose links all join cells that are near in its order. */
export class BandedRegulariser implements Regulariser {
  private readonly links: Link[];
  private readonly nCells: number;

  /** Nothing is smoothed across the edge of a cell that is fixed. */
  constructor(
    private readonly smoothing: Smoothing,
    private readonly parameters: Parameters,
    private readonly room: KrylovRoom,
  ) {
    const { reference, fixed } = parameters;
    this.nCells = reference.length;
    this.links = smoothing.links.filter(({ first, second }) => !fixed.has(first) && !fixed.has(second));
  }

  roughness(unknowns: Float64Array): number {
    return sumOfSquares(this.links, unknowns);
  }

  penaltyAround(unknowns: Float64Array): Penalty {
    const links = this.smoothing.boundaries === 'sharp' ? this.sharpenedLinks(unknowns) : this.links;
    const { pulls } = this.smoothing;
    const shiftsOf = (vector: Float64Array) => vector.subarray(this.nCells);
    const shiftPrior = shiftPriorAround(shiftsOf(unknowns), this.parameters.distortion);
    const bandwidth = max(links, ({ first, second }) => second - first) ?? 0;
    const matrix = new BandMatrix(unknowns.length, bandwidth);
    for (const [i, weight] of [...pulls, ...shiftPrior.weights].entries()) matrix.add(i, i, weight);
    for (const { first, second, weight } of links) {
      matrix.add(first, first, weight);
      matrix.add(second, second, weight);
      matrix.add(second, first, -weight);
    }
    matrix.factor();

    function stiffened(vector: Float64Array): Float64Array {
      shiftPrior.stiffen(shiftsOf(vector));
      return vector;
    }
    const factor: Factor = {
      solveLower: (vector) => stiffened(matrix.solveLower(vector)),
      solveUpper: (vector) => matrix.solveUpper(stiffened(vector.slice())),
    };
    return {
      of: (at) => sumOfSquares(links, at) + sum(pulls, (pull, i) => pull * at[i]! ** 2) + shiftPrior.of(shiftsOf(at)),
      spaceFor: ({ inOnePass }, data) => ModelSpace.start(this.room, inOnePass, factor, data),
    };
  }

  /** Total variation. It takes the whole gradient at a cell, so that a dipping boundary costs no more than a level one. */
  private sharpenedLinks(unknowns: Float64Array): Link[] {
    const squaredGradients = new Float64Array(this.nCells);
    for (const { first, second, perDepth } of this.links) {
      const half = (perDepth * (unknowns[first]! - unknowns[second]!)) ** 2 / 2;
      squaredGradients[first]! += half;
      squaredGradients[second]! += half;
    }
    return this.links.map((link) => {
      const squaredGradient = (squaredGradients[link.first]! + squaredGradients[link.second]!) / 2;
      return { ...link, weight: link.weight * sharpening(squaredGradient) };
    });
  }
}
